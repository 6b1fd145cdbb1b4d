"""The input that a system gets for a reference Doc."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import WSDError
from ..targets.target import SENSES_KEY, TARGETS_KEY, Target, marked_targets, tagged_targets


def mark_targets(doc: Doc, targets: Iterable[Target], key: str = TARGETS_KEY) -> None:
    doc.spans[key] = [
        Span(doc, start, end, target.lexelt, span_id=target.id or f"t{target.tokens[0]}")
        for target in targets
        for start, end in target.parts
    ]


def bare_copy(text: Doc | Span, vocab: Vocab) -> Doc:
    """The tokens and sentence starts alone."""
    tokens = list(text)
    return Doc(
        vocab,
        words=[token.text for token in tokens],
        spaces=[bool(token.whitespace_) for token in tokens],
        sent_starts=[token.is_sent_start for token in tokens],
    )


def reference_targets(reference: Doc) -> list[Target]:
    if TARGETS_KEY in reference.spans:
        return marked_targets(reference.spans[TARGETS_KEY])
    return tagged_targets(reference.spans.get(SENSES_KEY, ()))


def marked_copy(reference: Doc, vocab: Vocab, key: str = TARGETS_KEY) -> Doc:
    """The input of the standard protocol: gold tokens, sentences and lexelts, but no senses."""
    doc = bare_copy(reference, vocab)
    targets = reference_targets(reference)
    if unlabelled := [target for target in targets if not target.lexelt]:
        word = reference[unlabelled[0].tokens[0]]
        raise WSDError(f"The gold span at {word.text!r} has no lexelt. Set its kb_id to lemma.pos.")
    mark_targets(doc, targets, key)
    return doc
