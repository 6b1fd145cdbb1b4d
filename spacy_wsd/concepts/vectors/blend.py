"""The `blended` method: it joins what Wikipedia, WordNet and a sentence encoder know."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy

from ...encoding.definitions import embed_texts
from ...encoding.encoder import Encoder
from ...layers.block import Array
from ...pretrained import shipped_inventory
from ..store.reader import Concept, Store, unit
from ..wikipedia.titles import describe
from .candidates import from_wikipedia, from_wordnets

_KEPT_TEXTS = 50_000
_HALF_TRUST_PAGES = 5  # A concept's vector counts for less if it has few pages.


@dataclass(frozen=True)
class Recipe:
    """benchmarks/blend.py compares recipes on development data. A definition has weight 1."""

    word: float = 0.5
    name: float = 0.3  # The concept's own name.
    wikipedia: float = 0.25
    taxonomy: float = 0.2  # The share of the score that comes from WordNet's hypernyms.
    synsets: int = 6  # How many candidates come from wordnets.
    titles: int = 2  # And how many from Wikipedia.


@lru_cache(maxsize=50_000)
def _ancestors(synset: str) -> frozenset[int]:
    inventory = shipped_inventory()
    return frozenset(inventory.above(inventory.synset_numbers[synset]))


class Blender:
    def __init__(self, store: Store, recipe: Recipe):
        self._store, self.recipe = store, recipe
        self._texts: dict[str, Array] = {}

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(**self._store.description["encoder"])

    def embed(self, texts: Iterable[str]) -> dict[str, Array]:
        """Asking for many texts at once uses every core. Recent ones are remembered."""
        wanted = dict.fromkeys(texts)
        known = self._texts if len(self._texts) < _KEPT_TEXTS else {}
        if new := [text for text in wanted if text not in known]:
            vectors = embed_texts(self._encoder, new, alone=True).astype("float32")
            known.update(zip(new, vectors, strict=True))
        self._texts = known
        return {text: known[text] for text in wanted}

    def candidates(self, word: str, lang: str) -> list[Concept]:
        namings = self._store.namings(word, lang)
        synsets = from_wordnets(namings, self.recipe.synsets)
        titled = [naming for naming in namings if naming.links or naming.titles]
        titles = from_wikipedia(self._store, titled, self.recipe.titles)
        return list(dict.fromkeys([*synsets, *titles]))

    def texts(self, concept: Concept | None, word: str = "") -> dict[str, float]:
        """What the encoder must read, with each text's weight."""
        texts = defaultdict(float, {word: self.recipe.word} if word else {})
        if concept:
            name = concept.gloss.partition(":")[0].partition(",")[0] or concept.name
            texts[concept.gloss or describe(concept.name, concept.lead)] += 1
            texts[name] += self.recipe.name
        return texts

    def vector(self, concept: Concept | None, word: str = "") -> Array:
        """Of a concept, of a word, or of a word that means a concept."""
        store, weights = self._store, self.texts(concept, word)
        text = sum(weights[text] * vector for text, vector in self.embed(weights).items())
        pages = numpy.zeros(store.pages.shape[1], "float32")
        if concept and store.lengths[concept.id]:
            size = store.size(concept.id)
            weight = self.recipe.wikipedia * size / (size + _HALF_TRUST_PAGES)
            pages = weight * unit(store.embedded(concept.id) - store.mean)
        # Other embeddings than the encoder's are not in its space, so they stand beside it.
        one_space = store.description["embedding"] == "sentences"
        return unit(text + pages if one_space else numpy.hstack([text, pages]))

    def score(self, cosine: float, first: Concept | None, second: Concept | None) -> float:
        """The cosine, moved towards the share of ancestors that two synsets have in common."""
        if not (first and second and first.synset and second.synset):
            return cosine
        a, b = _ancestors(first.synset), _ancestors(second.synset)
        return cosine + self.recipe.taxonomy * (2 * len(a & b) / (len(a) + len(b)) - cosine)
