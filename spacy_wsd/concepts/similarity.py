"""Word similarity (equation 2), and a concept's neighbours."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.util import LANG_ALIASES, minibatch

from ..errors import WSDError, require_choice
from ..layers.block import Array
from .spelling import language_code, lookup_key
from .store.dictionary import Dictionary
from .store.reader import Concept, Store, unit
from .vectors.blend import FOR_VECTORS, Blender, Recipe
from .vectors.candidates import Candidate, from_wikipedia, stand_ins, trust
from .vectors.lookup import look_up, look_up_head
from .vectors.specificity import weighted_overlap

METHODS = ("blended", "embedded", "explicit")
UNKNOWN = 0.5  # The task's rule for a pair that a system cannot score.

_CANDIDATES = 5
_BATCH_PAIRS = 500
_SHORTLIST = 200

Side = tuple[str, str]  # A word and its language.


class Match(NamedTuple):
    """A score, and the concepts that gave it. A word that has none has ""."""

    score: float
    first: str
    second: str


def _match(score: float, *concepts: Concept | None) -> Match:
    return Match(score, *(concept.name if concept else "" for concept in concepts))


class Concepts:
    """WordNet's synsets, and with a folder from `spacy-wsd concepts build`, Wikipedia's concepts.

    A concept is named by its title, as in "Bank", or by its synset, as in "bank.n.01".
    """

    def __init__(self, folder: str | Path | None = None):
        self._wikipedia = None if folder is None else Store(Path(folder))
        self._names = self._wikipedia or Dictionary()
        self._blender = Blender(self._wikipedia, Recipe())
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
        side = word, self._languages(lang)[0]
        if method == "blended":
            return [c.name for c in self._blender.candidates(look_up(self._names, *side))]
        return list(dict.fromkeys(found.concept.name for found in self._with_vectors(side)))

    def vector(self, concept: str, method: str = "blended") -> Array | None:
        """None if the method is `embedded` and the dump says too little about the concept."""
        require_choice("method for a vector", method, METHODS[:2])
        found = self._find(concept)
        if method == "blended":
            return Blender(self._wikipedia, FOR_VECTORS).vector(found)
        return self._store.embedded(found.id) if self._store.lengths[found.id] else None

    def neighbours(
        self, concept: str, count: int = 10, method: str = "blended"
    ) -> list[tuple[str, float]]:
        """The likest concepts that have a vector, with their scores.

        `blended` and `explicit` rank a shortlist: the nearest by the embedded vectors' cosine.
        """
        require_choice("method", method, METHODS)
        store, blender, found = self._store, self._blender, self._find(concept)
        if store.lengths[found.id]:
            vector = store.embedded(found.id)
        elif method == "blended" and store.description["embedding"] == "sentences":
            vector = Blender(store, FOR_VECTORS).vector(found)
        else:
            return []
        nearest = store.nearest(vector, max(count, 0) + _SHORTLIST)
        others = [store.concept(i) for i in nearest if i != found.id]
        if method == "blended":
            blender.read_ahead((other, "") for other in others)
            own = blender.vector(found)
            scores = [blender.score(float(own @ blender.vector(c)), found, c) for c in others]
        else:
            scores = self._scores(method, [found], others)
        named = [(c.name, min(score, 1.0)) for c, score in zip(others, scores, strict=True)]
        return sorted(named, key=lambda pair: -pair[1])[: max(count, 0)]

    @property
    def _store(self) -> Store:
        if self._wikipedia:
            return self._wikipedia
        raise WSDError(
            "Neighbours and the methods embedded and explicit need Wikipedia's concepts. "
            "Give a folder that `spacy-wsd concepts build` wrote."
        )

    def _find(self, name: str) -> Concept:
        if found := self._names.find(name):
            return found
        if self._wikipedia:
            raise WSDError(
                f"{name!r} is no concept of {self._store.folder}. Use a title or a synset."
            )
        raise WSDError(f"{name!r} is no synset of WordNet. Write one as in bank.n.01.")

    def _languages(self, langs: str | None) -> tuple[str, str]:
        store = self._wikipedia
        langs = (langs or (store.description["lang"] if store else "en")).strip().lower()
        whole = store and langs in store.languages
        codes = [*map(language_code, [langs] if whole else langs.replace(",", "-").split("-"))]
        if len(codes) > 2 or not all(
            c in LANG_ALIASES or c in self._names.languages for c in codes
        ):
            raise WSDError(f"Unknown languages {langs!r}. Give one code or two, as in en or en-es.")
        return codes[0], codes[-1]

    def _with_vectors(self, side: Side) -> list[Candidate]:
        """A word's candidates for the paper's two methods."""
        store = self._store
        namings = look_up(store, *side)
        if self._stand_ins:
            namings = namings or look_up_head(store, *side)
        own = [Candidate(c, c) for c in from_wikipedia(store, namings, _CANDIDATES)]
        return list(dict.fromkeys([*own, *stand_ins(store, namings)])) if self._stand_ins else own

    def _scores(self, method: str, first: list[Concept], second: list[Concept]) -> list[float]:
        """Of every pair, by one of the paper's two methods."""
        store = self._store
        if method == "explicit":
            rows = ([store.explicit.row(c.id) for c in side] for side in (first, second))
            return [weighted_overlap(*pair) ** 0.5 for pair in product(*rows)]
        vectors = ([unit(store.embedded(c.id)) for c in side] for side in (first, second))
        return [min(float(numpy.einsum("w,w", *pair)), 1.0) for pair in product(*vectors)]

    def _compare_blended(self, pairs: list[list[Side]]) -> Iterator[Match]:
        blender, sides = self._blender, {side for pair in pairs for side in pair}
        namings = {side: look_up(self._names, *side) for side in sides}
        found = {side: blender.candidates(namings[side]) for side in sides}
        blender.read_ahead((c, side[0]) for side in sides for c in [None, *found[side]])
        words = {side: blender.word(side[0], namings[side], found[side]) for side in sides}
        return (_match(*blender.compare(words[a], words[b])) for a, b in pairs)

    def _compare(
        self, pairs: list[tuple[str, str]], langs: tuple[str, str], method: str
    ) -> Iterator[Match]:
        words = [[" ".join(word.replace("_", " ").split()) for word in pair] for pair in pairs]
        if not all(lookup_key(word) for pair in words for word in pair):
            raise WSDError("A word to compare is empty. Give two words.")
        sides = [list(zip(pair, langs, strict=True)) for pair in words]
        if method == "blended":
            yield from self._compare_blended(sides)
            return
        found = {side: self._with_vectors(side) for side in {x for pair in sides for x in pair}}
        for first, second in ((found[a], found[b]) for a, b in sides):
            concepts = [[candidate.concept for candidate in side] for side in (first, second)]
            likeness = zip(self._scores(method, *concepts), product(first, second), strict=True)
            matches = (_match(s * trust(a, b), a.concept, b.concept) for s, (a, b) in likeness)
            unknown = _match(UNKNOWN, *(next(iter(side), None) for side in concepts))
            yield max(matches, key=lambda match: match.score, default=unknown)
