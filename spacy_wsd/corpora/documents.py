"""Reference Docs from pre-split corpora, spaced and tokenized as running text would be."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..lexicon.languages.blank import blank_pipeline
from ..targets.target import NON_TARGETS_KEY, SENSES_KEY, SPANS_VERSION, Target
from .marking import mark_targets

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_OPENING = frozenset("( [ { $ `".split())
_CLOSING = frozenset(", . ; : ? ! ) ] } % ' n't 's 're 've 'm 'd 'll".split())


@dataclass
class Word:
    """A corpus's unit of annotation. The parts of a split target share an `id`."""

    text: str
    id: str = ""
    lexelt: str = ""
    senses: Sequence[str] = ()
    non_target: str = ""  # The label of a word that is known to have no sense.
    glued: bool = False  # Whether no space comes before it, whatever it is.


blank = cache(blank_pipeline)  # One for all who only need its tokenizer or its vocabulary.


@lru_cache(maxsize=100_000)
def _tokenize(text: str) -> list[tuple[str, bool]]:
    if text.lower() in _CLOSING:
        return [(text, False)]
    return [(token.text, bool(token.whitespace_)) for token in blank("en").make_doc(text)]


def _spaced(sentence: Sequence[Word]) -> Iterator[tuple[Word, str, bool, bool]]:
    """Each word, its printed text, and whether it is glued to the left and to the right."""
    quoting = False
    for word in sentence:
        text = " ".join(_BRACKETS.get(word.text, word.text).split())
        if text in ("``", "''", '"'):
            quoting = text != "''" and not quoting and word is not sentence[-1]
            yield word, '"', not quoting, quoting
        elif text:
            yield word, text, word.glued or text.lower() in _CLOSING, text in _OPENING


def make_doc(sentences: Iterable[Sequence[Word]], inventory: str) -> Doc:
    texts: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    extents = []
    for sentence in sentences:
        first = len(texts)
        for word, text, glued_left, glued_right in _spaced(sentence):
            if glued_left and len(texts) > first:
                spaces[-1] = False
            start = len(texts)
            for token, space in _tokenize(text):
                starts.append(len(texts) == first)
                texts.append(token)
                spaces.append(space)
            spaces[-1] = not glued_right
            extents.append((word, start, len(texts)))
    doc = Doc(blank("en").vocab, words=texts, spaces=spaces, sent_starts=starts)
    targets = [Target(tuple(range(i, j)), w.lexelt, w.id, tuple(w.senses)) for w, i, j in extents]
    set_gold(doc, [target for target in targets if target.lexelt], inventory)
    if non_targets := [Span(doc, i, j, w.non_target) for w, i, j in extents if w.non_target]:
        doc.spans[NON_TARGETS_KEY] = non_targets
    return doc


def set_gold(doc: Doc, targets: Sequence[Target], inventory: str, **attrs: Any) -> None:
    """Store gold senses. Targets without any, as in a benchmark with no key, are only marked."""
    spans = [
        Span(doc, start, end, sense, kb_id=target.lexelt, span_id=target.id)
        for target in targets
        for sense in target.senses
        for start, end in target.parts
    ]
    attrs = {"version": SPANS_VERSION, "inventory": inventory, **attrs}
    doc.spans[SENSES_KEY] = SpanGroup(doc, name=SENSES_KEY, spans=spans, attrs=attrs)
    if not all(target.senses for target in targets):
        mark_targets(doc, targets)


def require_senses(senses: Iterable[str], inventory: Inventory, place: str) -> None:
    for sense in senses:
        if sense not in inventory:
            raise WSDError(
                f"{place}: the sense {sense!r} is not in {inventory.name}. If it comes from "
                f"another inventory or version, map it to {inventory.name} first."
            )


def parse_xml(path: Path) -> ElementTree.Element:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return ElementTree.parse(file).getroot()
    except OSError as error:
        raise WSDError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ElementTree.ParseError, EOFError) as error:
        raise WSDError(f"{path} is not whole XML ({error}). Mend it or fetch it again.") from error
