"""The input that a system gets for a reference Doc."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import WSDError
from ..pipeline.anchoring import realign
from ..pipeline.regrouping import mended_targets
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


def gold_targets(reference: Doc, spans_key: str = SENSES_KEY) -> list[Target]:
    """The targets with their senses: those under `spans_key`, or else under the default key."""
    key = spans_key if spans_key in reference.spans else SENSES_KEY
    mended_targets(reference, key)
    return tagged_targets(reference.spans.get(key, ()))


def reference_targets(
    reference: Doc, targets_key: str = TARGETS_KEY, spans_key: str = SENSES_KEY
) -> list[Target]:
    for key in (targets_key, TARGETS_KEY):
        if key in reference.spans:
            realign(reference.spans[key])
            return marked_targets(reference.spans[key])
    return gold_targets(reference, spans_key)


def marked_copy(
    reference: Doc, vocab: Vocab, key: str = TARGETS_KEY, spans_key: str = SENSES_KEY
) -> Doc:
    """The input of the standard protocol: gold tokens, sentences and lexelts, but no senses.

    `key` and `spans_key` are the component's `targets_key` and `spans_key`.
    """
    doc = bare_copy(reference, vocab)
    targets = reference_targets(reference, key, spans_key)
    if unlabelled := [target for target in targets if not target.lexelt]:
        word = reference[unlabelled[0].tokens[0]]
        raise WSDError(f"The gold span at {word.text!r} has no lexelt. Set its kb_id to lemma.pos.")
    mark_targets(doc, targets, key)
    return doc
