"""Word similarity (equation 2), and a concept's neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from spacy.util import LANG_ALIASES, minibatch

from ..errors import WSDError, require_choice
from ..layers.block import Array
from .spelling import language_code, lookup_key
from .store.reader import Concept, Store, unit
from .vectors.blend import Blender, Recipe
from .vectors.candidates import from_wikipedia, with_stand_ins
from .vectors.specificity import weighted_overlap

METHODS = ("blended", "embedded", "explicit")
UNKNOWN = 0.5  # The task's rule for a pair that a system cannot score.

_CANDIDATES = 5
_BATCH_PAIRS = 500
_SHORTLIST = 200

Reading = tuple[Concept | None, Any]  # With its vector by some method.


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
        self._stand_ins = True  # The evaluation also scores the paper's rule, which has none.

    def similarity(
        self, first: str, second: str, langs: str | None = None, method: str = "blended"
    ) -> float:
        """How alike two words are. `langs` is like "en" or "en-es"; the default is the dump's."""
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
            vector = store.embedded(found.id)
        elif method == "blended" and store.description["embedding"] == "sentences":
            vector = self._blender.vector(found)
        else:
            return []
        nearest = store.nearest(vector, max(count, 0) + _SHORTLIST)
        shortlist = [store.concept(i) for i in nearest if i != found.id]
        if method == "blended":
            self._blender.embed(text for other in shortlist for text in self._blender.texts(other))
        own = found, self._vector(method, found)
        scores = [
            (c.name, self._score(method, own, (c, self._vector(method, c)))) for c in shortlist
        ]
        return sorted(scores, key=lambda pair: -pair[1])[: max(count, 0)]

    def _find(self, name: str) -> Concept:
        if found := self._store.find(name):
            return found
        raise WSDError(f"{name!r} is no concept of {self._store.folder}. Use a title or a synset.")

    def _languages(self, langs: str | None) -> tuple[str, str]:
        known = self._store.languages
        langs = (langs or self._store.description["lang"]).strip().lower()
        parts = [langs] if langs in known else langs.replace(",", "-").split("-")
        codes = [language_code(part) for part in parts]
        if len(codes) > 2 or not all(code in known or code in LANG_ALIASES for code in codes):
            raise WSDError(f"Unknown languages {langs!r}. Give one code or two, as in en or en-es.")
        return codes[0], codes[-1]

    def _candidates(self, word: str, lang: str, method: str) -> list[Concept]:
        if method == "blended":
            return self._blender.candidates(word, lang)
        namings = self._store.namings(word, lang)
        found = from_wikipedia(self._store, namings, _CANDIDATES)
        return with_stand_ins(self._store, namings, found) if self._stand_ins else found

    def _vector(self, method: str, concept: Concept | None, word: str = "") -> Any:
        if method == "blended" or concept is None:
            return self._blender.vector(concept, word)
        if method == "explicit":
            return self._store.explicit.row(concept.id)
        return unit(self._store.embedded(concept.id))

    def _score(self, method: str, first: Reading, second: Reading) -> float:
        if method == "explicit":
            return weighted_overlap(first[1], second[1]) ** 0.5
        cosine = min(float(numpy.einsum("w,w", first[1], second[1])), 1.0)
        return self._blender.score(cosine, first[0], second[0]) if method == "blended" else cosine

    def _compare(
        self, pairs: list[tuple[str, str]], langs: tuple[str, str], method: str
    ) -> Iterator[Match]:
        words = [tuple(" ".join(word.replace("_", " ").split()) for word in pair) for pair in pairs]
        if not all(lookup_key(word) for pair in words for word in pair):
            raise WSDError("A word to compare is empty. Give two words.")
        named = {side for pair in words for side in zip(pair, langs, strict=True)}
        found: dict[tuple[str, str], Sequence[Concept | None]]
        found = {side: self._candidates(*side, method) for side in named}
        if method == "blended":
            found = {side: concepts or [None] for side, concepts in found.items()}
            texts = (self._blender.texts(c, side[0]) for side in found for c in found[side])
            self._blender.embed(chain.from_iterable(texts))
        readings = {
            side: [(concept, self._vector(method, concept, side[0])) for concept in concepts]
            for side, concepts in found.items()
        }
        for pair in words:
            sides = [readings[side] for side in zip(pair, langs, strict=True)]
            matches = (
                Match(self._score(method, a, b), _name(a[0]), _name(b[0]))
                for a, b in product(*sides)
            )
            unknown = Match(UNKNOWN, *(_name(side[0][0] if side else None) for side in sides))
            yield max(matches, key=lambda match: match.score, default=unknown)
