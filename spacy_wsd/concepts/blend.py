"""The `blended` method: what Wikipedia, WordNet and a sentence encoder know of a concept, joined."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy

from ..encoding.definitions import embed_texts
from ..encoding.encoder import Encoder
from ..layers.block import Array
from ..pretrained import shipped_inventory
from .candidates import from_wikipedia, from_wordnets
from .store import Concept, Store, unit
from .titles import describe

_KEPT_TEXTS = 50_000


@dataclass(frozen=True)
class Recipe:
    """benchmarks/blend.py compares recipes on development data. A definition has weight 1."""

    word: float = 1.0
    wikipedia: float = 0.5
    lemma: float = 0.0
    lead: float = 0.0
    centre: float = 0.0
    taxonomy: float = 0.0  # The share of the score that comes from WordNet's hypernyms.
    synsets: int = 4  # How many candidates come from wordnets.
    titles: int = 2  # And how many from Wikipedia.


@lru_cache(maxsize=50_000)
def ancestors(synset: str) -> frozenset[int]:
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
        titles = from_wikipedia(
            self._store, [n for n in namings if n.links or n.titles], self.recipe.titles
        )
        return list(dict.fromkeys([*synsets, *titles]))

    def texts(self, concept: Concept) -> dict[str, float]:
        r = self.recipe
        texts = {concept.gloss or describe(concept.name, concept.lead): 1.0}
        if r.lead and concept.gloss and concept.lead:
            texts[describe(concept.name, concept.lead)] = r.lead
        if r.lemma:
            name = concept.gloss.partition(":")[0].partition(",")[0] or concept.name
            texts[name] = texts.get(name, 0) + r.lemma
        return texts

    def vector(self, concept: Concept | None, word: str = "") -> Array:
        """Of a concept, of a word, or of a word that means a concept."""
        weights = self.texts(concept) if concept else {}
        if word:
            weights[word] = weights.get(word, 0) + self.recipe.word
        mean = self._store.mean * self.recipe.centre
        text = sum(
            weights[text] * unit(vector - mean) for text, vector in self.embed(weights).items()
        )
        pages = numpy.zeros(self._store.pages.shape[1], "float32")
        if concept:
            pages = self.recipe.wikipedia * unit(self._store.embedded(concept.id))
        # Other embeddings than the encoder's are not in its space, so they stand beside it.
        one_space = self._store.description["embedding"] == "sentences"
        return unit(text + pages if one_space else numpy.hstack([text, pages]))

    def score(self, cosine: float, first: Concept | None, second: Concept | None) -> float:
        if not (first and second and first.synset and second.synset):
            return cosine
        a, b = ancestors(first.synset), ancestors(second.synset)
        return cosine + self.recipe.taxonomy * (2 * len(a & b) / (len(a) + len(b)) - cosine)
