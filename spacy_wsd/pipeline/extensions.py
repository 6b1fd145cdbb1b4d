"""`._.sense` and its relatives, on tokens and spans: getters that follow the Doc's span groups."""

from collections.abc import Callable
from typing import TypeVar

import numpy
from spacy.tokens import Span, Token

from ..errors import WSDError
from ..targets.target import CONCEPTS_KEY
from .anchoring import Mention
from .annotations import sense_keys
from .meanings import Meaning
from .readings import NO_READING, Reading, SenseView
from .views import View

Value = TypeVar("Value")
_NO_MEANING = Meaning()


def _token_reading(token: Token) -> tuple[SenseView | None, Reading]:
    for key in sense_keys(token.doc):
        view = SenseView.at(token, key)
        if reading := view.by_token.get(token.i):
            return view, reading
    return None, NO_READING


def _place_in(view: View, span: Span) -> int | None:
    """Where a span stands in a group, if it is one of that group's own."""
    wanted = Mention.of(span)[:5]
    return next(
        (p for p in view.places.get(span.start, ()) if view.mentions[p][:5] == wanted), None
    )


def _span_readings(span: Span) -> list[tuple[SenseView | None, Reading]]:
    """A span of a group speaks for itself, even where its tokens follow another."""
    for key in sense_keys(span.doc) if span.label and len(span) else ():
        view = SenseView.at(span[0], key)
        if (place := _place_in(view, span)) is not None:
            return [(view, view.by_place[place])]
    return [_token_reading(token) for token in span]


def _shared(values: list[Value], nothing: Value) -> Value:
    return values[0] if values and values.count(values[0]) == len(values) else nothing


def _of_reading(words: Token | Span, get: Callable[[Reading], Value]) -> Value:
    if isinstance(words, Token):
        return get(_token_reading(words)[1])
    return _shared([get(reading) for _, reading in _span_readings(words)], get(NO_READING))


def _of_meaning(words: Token | Span, get: Callable[[Meaning], Value]) -> Value:
    if isinstance(words, Token):
        view, reading = _token_reading(words)
        return get(view.meaning(reading.sense) if view else _NO_MEANING)
    meanings = (v.meaning(r.sense) if v else _NO_MEANING for v, r in _span_readings(words))
    return _shared(list(map(get, meanings)), get(_NO_MEANING))


def sense(words: Token | Span) -> str:
    return _of_reading(words, lambda reading: reading.sense)


def sense_score(words: Token | Span) -> float | None:
    return _of_reading(words, lambda reading: reading.score)


def sense_confidence(words: Token | Span) -> float | None:
    return _of_reading(words, lambda reading: reading.confidence)


def sense_candidates(words: Token | Span) -> list[tuple[str, float]]:
    return _of_reading(words, lambda reading: [(name, p) for name, p in reading.candidates])


def synset(words: Token | Span) -> str:
    return _of_meaning(words, lambda meaning: meaning.synset)


def supersense(words: Token | Span) -> str:
    return _of_meaning(words, lambda meaning: meaning.supersense)


def gloss(words: Token | Span) -> str:
    return _of_meaning(words, lambda meaning: meaning.gloss)


def synonyms(words: Token | Span) -> list[str]:
    return _of_meaning(words, lambda meaning: list(meaning.synonyms))


def concept(words: Token | Span) -> str:
    if CONCEPTS_KEY not in words.doc.spans.data or not len(words):
        return ""
    if isinstance(words, Span):
        if _place_in(View.at(words[0], CONCEPTS_KEY), words) is not None:
            return words.kb_id_
        return _shared([concept(token) for token in words], "")
    view = View.at(words, CONCEPTS_KEY)
    place = view.place_at(words.i)
    return "" if place is None else words.vocab.strings[view.mentions[place].kb_id]


def concept_vector(words: Token | Span) -> numpy.ndarray | None:
    name = concept(words)
    stored = words.doc.spans[CONCEPTS_KEY].attrs.get("vectors", {}).get(name) if name else None
    return None if stored is None else numpy.frombuffer(stored, "<f4").copy()


Getter = Callable[[Token | Span], object]
_SENSE_GETTERS = (sense, sense_score, sense_candidates, synset, supersense, gloss)
_GETTERS: dict[str, tuple[Getter, ...]] = {
    "bert_wsd": (*_SENSE_GETTERS, sense_confidence, synonyms),
    "sew_embed": (concept, concept_vector),
}
# Other code may keep the remaining names, since programs that had taken them must still run.
_REQUIRED: dict[str, list[tuple[type[Token] | type[Span], Getter]]] = {
    "bert_wsd": [(Span, sense), *((Token, getter) for getter in _SENSE_GETTERS)],
    "sew_embed": [(Token, concept), (Token, concept_vector)],
}


def install_extensions(component: str) -> None:
    """Register the names that are free. This runs on import, so it must not raise."""
    for getter in _GETTERS[component]:
        for owner in (Token, Span):
            if not owner.has_extension(getter.__name__):
                owner.set_extension(getter.__name__, getter=getter)


def require_extensions(component: str) -> None:
    install_extensions(component)
    for owner, getter in _REQUIRED[component]:
        name = getter.__name__
        if owner.get_extension(name)[2] is not getter:
            raise WSDError(
                f"Other code has registered {owner.__name__}._.{name}, which {component} needs. "
                f"Call {owner.__name__}.remove_extension({name!r}) first."
            )
