"""A sentence encoder's vectors of words and definitions, and what all of those have in common."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy

from ...cache import cached
from ...encoding.definitions import embed_texts
from ...encoding.encoder import Encoder
from ...files import digest, user_cache
from ...layers.block import Array
from ...pretrained import shipped_inventory

_KEPT_TEXTS = 50_000
_SAMPLE = 200


def _common_nouns() -> list[int]:
    """An even sample of the noun synsets that SemCor tags."""
    inventory = shipped_inventory()
    tagged = numpy.unique(inventory.sense_synsets[inventory.frequencies > 0]).tolist()
    nouns = [i for i in tagged if inventory.supersenses[i].startswith("noun")]
    return nouns[:: len(nouns) // _SAMPLE]


class TextVectors:
    def __init__(self, name: str, revision: str | None):
        self._encoder = Encoder(name, revision)
        self._known: dict[str, Array] = {}

    def __call__(self, texts: Iterable[str]) -> dict[str, Array]:
        """Asking for many texts at once uses every core. Recent ones are remembered."""
        wanted = dict.fromkeys(texts)
        known = self._known if len(self._known) < _KEPT_TEXTS else {}
        if new := [text for text in wanted if text not in known]:
            vectors = embed_texts(self._encoder, new, alone=True).astype("float32")
            known.update(zip(new, vectors, strict=True))
        self._known = known
        return {text: known[text] for text in wanted}

    @cached_property
    def means(self) -> Array:
        """(2, width): of a word, and of a definition. They are kept in the user's cache."""
        inventory, synsets = shipped_inventory(), _common_nouns()
        words = [inventory.lemmas(i)[0].replace("_", " ") for i in synsets]
        samples = words, [inventory.definition(i) for i in synsets]

        def write(path: Path) -> None:
            means = [embed_texts(self._encoder, x).mean(axis=0, dtype="float32") for x in samples]
            with path.open("wb") as file:
                numpy.save(file, means)

        path = user_cache("means", f"{digest(self._encoder.fingerprint, samples)}.npy")
        return cached(path, write, numpy.load)


@lru_cache(maxsize=2)
def text_vectors(name: str, revision: str | None) -> TextVectors:
    """Stores that have one encoder share it."""
    return TextVectors(name, revision)
