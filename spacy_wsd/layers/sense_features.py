"""What the gloss head knows of a synset: its definition, its neighbours' and its supersense."""

from dataclasses import dataclass
from pathlib import Path

import numpy

from ..encoding.definitions import embed_definitions
from ..encoding.encoder import Encoder
from ..lexicon.inventory import Inventory
from .block import Array, find_rows

SUPERSENSES = (
    "adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute "
    "noun.body noun.cognition noun.communication noun.event noun.feeling noun.food noun.group "
    "noun.location noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession "
    "noun.process noun.quantity noun.relation noun.shape noun.state noun.substance noun.time "
    "verb.body verb.change verb.cognition verb.communication verb.competition verb.consumption "
    "verb.contact verb.creation verb.emotion verb.motion verb.perception verb.possession "
    "verb.social verb.stative verb.weather adj.ppl"
).split()


def _unit(vectors: Array) -> Array:
    return vectors / numpy.maximum(numpy.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


@dataclass(frozen=True)
class SenseFeatures:
    own: Array  # (synsets, width)
    around: Array  # (synsets, width): the neighbours' mean, or `own` again if there are none.
    supersenses: Array  # (synsets, supersenses): one-hot, or zeros.
    centre: Array  # (width,)

    @classmethod
    def compute(
        cls,
        inventory: Inventory,
        synsets: Array,
        encoder: Encoder,
        cache: Path,
        centre: Array | None = None,
    ) -> "SenseFeatures":
        """Describe the sorted `synsets`. Only those count as each other's neighbours.

        A synset that has no neighbour, as in a glossary, gets its examples in their place.
        """
        vectors = embed_definitions(encoder, [inventory.definition(i) for i in synsets], cache)
        centre = vectors.mean(axis=0) if centre is None else centre
        own = _unit(vectors - centre)
        around = own.copy()
        supersenses = numpy.zeros((len(synsets), len(SUPERSENSES)), "float32")
        for row, synset in enumerate(synsets):
            related = inventory.linked("related", synset)
            neighbours = find_rows(synsets, numpy.array(related, "int32"))
            if (neighbours >= 0).any():
                around[row] = _unit(own[neighbours[neighbours >= 0]].mean(axis=0))
            if inventory.supersenses[synset] in SUPERSENSES:
                supersenses[row, SUPERSENSES.index(inventory.supersenses[synset])] = 1
            elif not related and (examples := inventory.synset_row(synset).examples):
                shown = _unit(embed_definitions(encoder, examples, cache) - centre)
                around[row] = _unit(own[row] + shown.mean(axis=0))
        return cls(own, around, supersenses, centre)

    @property
    def width(self) -> int:
        return 2 * self.own.shape[1] + len(SUPERSENSES)

    def take(self, rows: Array, bare: Array) -> Array:
        """(rows, features), about unit variance. A `bare` row is described as a glossary would."""
        own, around, supersenses = self.own[rows], self.around[rows], self.supersenses[rows]
        around[bare], supersenses[bare] = own[bare], 0
        features = numpy.hstack([own, around, supersenses / 2])
        features *= own.shape[1] ** 0.5
        return features
