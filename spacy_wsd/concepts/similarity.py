"""Word similarity (equation 2), and a concept's neighbours."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.util import LANG_ALIASES, minibatch

from ..errors import WSDError, require_choice
from ..layers.block import Array
from .blend import Blender, Recipe
from .candidates import from_wikipedia
from .specificity import weighted_overlap
from .spelling import language_code, lookup_key
from .store import Concept, Store, unit

METHODS = ("blended", "embedded", "explicit")
UNKNOWN = 0.5  # The task's rule for a pair that a system cannot score.

_CANDIDATES = 3
_BATCH_PAIRS = 500
_SHORTLIST = 200


class Match(NamedTuple):
    """A score, and the concepts that gave it. A word that has none has ""."""

    score: float
    first: str
    second: str


def _name(concept: Concept | None) -> str:
    return concept.name if concept else ""


class Concepts:
    """The store that `spacy-wsd concepts build` wrote to a folder.

    A concept is named by its title, as in "Bank", or by its synset, as in "bank.n.01".
    """

    def __init__(self, folder: str | Path):
        self._store = Store(Path(folder))
        self._blender = Blender(self._store, Recipe())

    def similarity(
        self, first: str, second: str, langs: str | None = None, method: str = "blended"
    ) -> float:
        """How alike two words are. `langs` is "en" or "en-es", and by default the dump's language."""
        return next(self.compare([(first, second)], langs, method)).score

    def compare(
        self, pairs: Iterable[tuple[str, str]], langs: str | None = None, method: str = "blended"
    ) -> Iterator[Match]:
        """For each pair of words, the likest pair of their concepts."""
        require_choice("method", method, METHODS)
        languages = self._languages(langs)
        return (
            match
            for batch in minibatch(pairs, _BATCH_PAIRS)
            for match in self._compare(batch, languages, method)
        )

    def candidates(self, word: str, lang: str | None = None, method: str = "blended") -> list[str]:
        """The concepts that a method considers for a word."""
        require_choice("method", method, METHODS)
        return [c.name for c in self._candidates(word, self._languages(lang)[0], method)]

    def vector(self, concept: str, method: str = "blended") -> Array | None:
        """None if the method is `embedded` and the dump says too little about the concept."""
        require_choice("method for a vector", method, METHODS[:2])
        found = self._find(concept)
        if method == "blended":
            return self._blender.vector(found)
        return self._store.embedded(found.id) if self._store.lengths[found.id] else None

    def neighbours(
        self, concept: str, count: int = 10, method: str = "blended"
    ) -> list[tuple[str, float]]:
        """The likest concepts that have a vector, with their scores.

        `blended` and `explicit` rank a shortlist: the nearest by the embedded vectors' cosine.
        """
        require_choice("method", method, METHODS)
        store, found = self._store, self._find(concept)
        if store.lengths[found.id]:
            cosines = store.cosines(store.embedded(found.id))
        elif method == "blended" and store.description["embedding"] == "sentences":
            cosines = store.cosines(self._blender.vector(found) - store.mean)
        else:
            return []
        cosines[found.id] = -numpy.inf
        nearest = numpy.argsort(-cosines, kind="stable")[: count + _SHORTLIST]
        shortlist = [store.concept(i) for i in nearest if cosines[i] > -numpy.inf]
        if method == "blended":
            self._blender.embed(text for other in shortlist for text in self._blender.texts(other))
        scores = [
            (other.name, self._score(method, (found, ""), (other, ""))) for other in shortlist
        ]
        return sorted(scores, key=lambda pair: -pair[1])[: max(count, 0)]

    def _find(self, name: str) -> Concept:
        if found := self._store.find(name):
            return found
        raise WSDError(f"{name!r} is no concept of {self._store.folder}. Use a title or a synset.")

    def _languages(self, langs: str | None) -> tuple[str, str]:
        known = self._store.description["languages"]
        langs = (langs or self._store.description["lang"]).strip().lower()
        parts = [langs] if langs in known else langs.replace(",", "-").split("-")
        codes = [language_code(part) for part in parts]
        if len(codes) > 2 or not all(code in known or code in LANG_ALIASES for code in codes):
            raise WSDError(f"Unknown languages {langs!r}. Give one code or two, as in en or en-es.")
        return codes[0], codes[-1]

    def _candidates(self, word: str, lang: str, method: str) -> list[Concept]:
        if method == "blended":
            return self._blender.candidates(word, lang)
        return from_wikipedia(self._store, self._store.namings(word, lang), _CANDIDATES)

    def _score(self, method: str, *sides: tuple[Concept | None, str]) -> float:
        (first, _), (second, _) = sides
        if method == "blended":
            a, b = (self._blender.vector(*side) for side in sides)
            return self._blender.score(float(numpy.einsum("w,w", a, b)), first, second)
        assert first and second
        if method == "explicit":
            return weighted_overlap(*(self._store.explicit.row(c.id) for c in (first, second)))
        a, b = (unit(self._store.embedded(c.id)) for c in (first, second))
        return float(numpy.einsum("w,w", a, b))

    def _compare(
        self, pairs: list[tuple[str, str]], langs: tuple[str, str], method: str
    ) -> Iterator[Match]:
        words = [tuple(" ".join(word.replace("_", " ").split()) for word in pair) for pair in pairs]
        if not all(lookup_key(word) for pair in words for word in pair):
            raise WSDError("A word to compare is empty. Give two words.")
        named = {side for pair in words for side in zip(pair, langs, strict=True)}
        found = {side: self._candidates(*side, method) for side in named}
        if method == "blended":
            texts = (
                text
                for concepts in found.values()
                for c in concepts
                for text in self._blender.texts(c)
            )
            self._blender.embed([*texts, *(word for word, _ in found)])
        for first, second in words:
            sides = found[first, langs[0]], found[second, langs[1]]
            if method != "blended" and not all(sides):
                yield Match(UNKNOWN, *(_name(side[0] if side else None) for side in sides))
                continue
            matches = (
                Match(self._score(method, (a, first), (b, second)), _name(a), _name(b))
                for a, b in product(*(side or [None] for side in sides))
            )
            yield max(matches, key=lambda match: match.score)
