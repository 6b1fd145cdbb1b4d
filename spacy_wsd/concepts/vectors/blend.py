"""The `blended` method: it joins what Wikipedia, WordNet and a sentence encoder know."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy

from ...layers.block import Array
from ...pretrained import shipped_inventory
from ..settings import SENTENCE_ENCODER, SENTENCE_REVISION
from ..store.reader import Concept, Naming, Store, unit
from ..wikipedia.titles import describe
from .candidates import from_wikipedia, from_wordnets
from .texts import text_vectors

_DEFAULT_ENCODER = {"name": SENTENCE_ENCODER, "revision": SENTENCE_REVISION}
_HALF_TRUST_PAGES = 5  # A concept's vector counts for less if it has few pages.
_SHARPNESS = 5  # How much a sense's share of a word grows with its cosine with the word.


@dataclass(frozen=True)
class Recipe:
    """benchmarks/blend.py compares recipes on development data. A definition has weight 1."""

    word: float = 0.5
    name: float = 0.3  # The concept's own name.
    hypernym: float = 0.4  # The name of what it is a kind of.
    wikipedia: float = 0.25
    centring: float = 0.75  # How much of the mean word or definition is taken from each.
    taxonomy: float = 0.2  # The share of two synsets' score that comes from their ancestors.
    all_senses: float = 0.3  # The share of two words' score that comes from their mean senses.
    # The best of many pairs scores higher than one, so a word with no concept gets this much of
    # the way to 1.
    allowance: float = 0.18
    synsets: int = 6  # How many candidates come from wordnets.
    titles: int = 2  # And how many from Wikipedia.


# Vectors that are handed out get stored, so they stay comparable with those of earlier releases.
FOR_VECTORS = replace(Recipe(), hypernym=0.0, centring=0.0)


class Word(NamedTuple):
    concepts: Sequence[Concept | None]  # None alone, if it has none.
    vectors: Array  # (concepts, width)
    mean: Array  # (width,)


class _Text(NamedTuple):
    text: str
    weight: float
    is_definition: bool = False


@lru_cache(maxsize=50_000)
def _ancestors(synset: str) -> frozenset[int]:
    inventory = shipped_inventory()
    return frozenset(inventory.above(inventory.synset_numbers[synset]))


def _hypernym(synset: str) -> str:
    inventory = shipped_inventory()
    above = inventory.linked("hypernyms", inventory.synset_numbers[synset]) if synset else ()
    return inventory.lemmas(above[0])[0].replace("_", " ") if above else ""


class Blender:
    def __init__(self, store: Store | None, recipe: Recipe):
        self._store, self._recipe = store, recipe
        encoder = store.description["encoder"] if store else _DEFAULT_ENCODER
        self._embed = text_vectors(encoder["name"], encoder["revision"])

    def candidates(self, namings: list[Naming]) -> list[Concept]:
        found = from_wordnets(namings, self._recipe.synsets)
        if self._store:
            titled = [naming for naming in namings if naming.links or naming.titles]
            found += from_wikipedia(self._store, titled, self._recipe.titles)
        return list(dict.fromkeys(found))

    def _texts(self, concept: Concept | None, word: str) -> list[_Text]:
        recipe = self._recipe
        texts = [_Text(word, recipe.word)]
        if concept:
            name = concept.gloss.partition(":")[0].partition(",")[0] or concept.name
            described = bool(concept.gloss or concept.lead)
            texts += [
                _Text(concept.gloss or describe(concept.name, concept.lead), 1, described),
                _Text(name, recipe.name),
                _Text(_hypernym(concept.synset) or name, recipe.hypernym),
            ]
        return [text for text in texts if text.text and text.weight]

    def read_ahead(self, senses: Iterable[tuple[Concept | None, str]]) -> None:
        self._embed(part.text for sense in senses for part in self._texts(*sense))

    def _centred(self, part: _Text) -> Array:
        vector, centring = self._embed([part.text])[part.text], self._recipe.centring
        if not centring:
            return vector
        return unit(vector - centring * self._embed.means[int(part.is_definition)])

    def vector(self, concept: Concept | None, word: str = "") -> Array:
        """Of a concept, of a word, or of a word that means a concept."""
        parts, store = self._texts(concept, word), self._store
        text = numpy.sum([part.weight * self._centred(part) for part in parts], axis=0)
        if not store:
            return unit(text)
        pages = numpy.zeros(store.pages.shape[1], "float32")
        if concept and store.lengths[concept.id] and self._recipe.wikipedia:
            size = store.size(concept.id)
            weight = self._recipe.wikipedia * size / (size + _HALF_TRUST_PAGES)
            pages = weight * unit(store.embedded(concept.id) - store.mean)
        # Other embeddings than the encoder's are not in its space, so they stand beside it.
        one_space = store.description["embedding"] == "sentences"
        return unit(text + pages if one_space else numpy.hstack([text, pages]))

    def word(self, word: str, namings: list[Naming], concepts: Sequence[Concept]) -> Word:
        """In its mean, a sense weighs more if wordnets rank it high and if it is near the word."""
        alone = self.vector(None, word)
        if not concepts:
            return Word([None], alone[None], alone)
        vectors = numpy.array([self.vector(concept, word) for concept in concepts])
        ranks = {naming.concept: naming.wordnets for naming in namings}
        shares = [ranks[concept] or 1.0 for concept in concepts]
        return Word(
            concepts, vectors, unit(shares * numpy.exp(_SHARPNESS * vectors @ alone) @ vectors)
        )

    def score(self, cosine: float, first: Concept | None, second: Concept | None) -> float:
        """The cosine, moved towards the share of ancestors that two synsets have in common."""
        if not (first and second):
            return cosine + self._recipe.allowance * (1 - cosine)
        if not (first.synset and second.synset):
            return cosine
        a, b = _ancestors(first.synset), _ancestors(second.synset)
        return cosine + self._recipe.taxonomy * (2 * len(a & b) / (len(a) + len(b)) - cosine)

    def compare(self, first: Word, second: Word) -> tuple[float, Concept | None, Concept | None]:
        """A score, and the likest pair of concepts."""
        cosines = (first.vectors @ second.vectors.T).tolist()
        pairs = (
            (self.score(cosine, a, b), a, b)
            for a, row in zip(first.concepts, cosines, strict=True)
            for b, cosine in zip(second.concepts, row, strict=True)
        )
        best, a, b = max(pairs, key=lambda pair: pair[0])
        means = float(first.mean @ second.mean)
        means = means if a and b else self.score(means, a, b)
        return min(best + self._recipe.all_senses * (means - best), 1.0), a, b
