"""`token._.sense` and its relatives: getters that follow the Doc's span groups."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy
from spacy.tokens import Doc, Span, SpanGroup, Token

from ..errors import WSDError
from ..targets.target import CONCEPTS_KEY
from .annotations import Reading, meaning, readings, sense_group


@dataclass(frozen=True)
class _Index:
    group: SpanGroup
    sizes: tuple[int, int]
    positions: dict[int, int]  # From a token to its span's place in the group.
    readings: dict[int, Reading]


_INDEXES: WeakKeyDictionary[Doc, dict[str, _Index]] = WeakKeyDictionary()


def _tokens(doc: Doc, start_char: int, end_char: int) -> range:
    # Characters, unlike a stored span's token indices, survive retokenization.
    span = doc.char_span(start_char, end_char, alignment_mode="expand")
    return range(0) if span is None else range(span.start, span.end)


def _index(doc: Doc, group: SpanGroup | None) -> _Index | None:
    if group is None:
        return None
    indexes = _INDEXES.setdefault(doc, {})
    index, sizes = indexes.get(group.name), (len(doc), len(group))
    if index is None or index.group is not group or index.sizes != sizes:
        index = indexes[group.name] = _Index(group, sizes, {}, {})
        for position, span in enumerate(group):
            for i in _tokens(doc, span.start_char, span.end_char):
                index.positions.setdefault(i, position)
        for reading in readings(doc) if "readings" in group.attrs else ():
            for start, end in reading.parts:
                for i in _tokens(doc, start, end):
                    index.readings.setdefault(i, reading)
    return index


def token_sense(token: Token) -> str:
    index = _index(token.doc, sense_group(token.doc))
    if index is None or token.i not in index.positions:
        return ""
    return index.group[index.positions[token.i]].label_


def span_sense(span: Span) -> str:
    """The sense that all of the span's tokens have."""
    senses = {token_sense(token) for token in span}
    return senses.pop() if len(senses) == 1 else ""


def _reading(token: Token) -> Reading | None:
    index = _index(token.doc, sense_group(token.doc))
    return None if index is None else index.readings.get(token.i)


def sense_score(token: Token) -> float | None:
    reading = _reading(token)
    return reading.score if reading and reading.sense == token_sense(token) else None


def sense_confidence(token: Token) -> float | None:
    reading = _reading(token)
    return reading.confidence if reading and reading.sense == token_sense(token) else None


def sense_candidates(token: Token) -> list[tuple[str, float]]:
    reading = _reading(token)
    return [(sense, score) for sense, score in reading.candidates] if reading else []


def synset(token: Token) -> str:
    return meaning(token.doc, token_sense(token)).synset


def supersense(token: Token) -> str:
    return meaning(token.doc, token_sense(token)).supersense


def gloss(token: Token) -> str:
    return meaning(token.doc, token_sense(token)).gloss


def concept(token: Token) -> str:
    index = _index(token.doc, token.doc.spans.get(CONCEPTS_KEY))
    if index is None or token.i not in index.positions:
        return ""
    return index.group[index.positions[token.i]].kb_id_


def concept_vector(token: Token) -> numpy.ndarray | None:
    name = concept(token)
    stored = token.doc.spans[CONCEPTS_KEY].attrs.get("vectors", {}).get(name) if name else None
    return None if stored is None else numpy.frombuffer(stored, "<f4").copy()


_GETTERS: dict[str, list[tuple[Any, str, Callable]]] = {
    "bert_wsd": [
        (Token, "sense", token_sense),
        (Span, "sense", span_sense),
        *(
            (Token, f.__name__, f)
            for f in (sense_score, sense_confidence, sense_candidates, synset, supersense, gloss)
        ),
    ],
    "sew_embed": [(Token, f.__name__, f) for f in (concept, concept_vector)],
}


def install_extensions(component: str) -> None:
    """Register the names that are free. This runs on import, so it must not raise."""
    for owner, name, getter in _GETTERS[component]:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)


def require_extensions(component: str) -> None:
    install_extensions(component)
    for owner, name, getter in _GETTERS[component]:
        if owner.get_extension(name)[2] is not getter:
            raise WSDError(
                f"Other code has registered {owner.__name__}._.{name}, which {component} needs. "
                f"Call {owner.__name__}.remove_extension({name!r}) first."
            )
