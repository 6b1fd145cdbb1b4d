"""The paper's nearest-neighbour baseline."""

from collections.abc import Callable, Iterable

import numpy

from ..lexicon.inventory import Inventory
from .block import Array, Choices, Head
from .softmax import group_sums


class NearestNeighbour(Head):
    """Equation 6: a sense scores the cosine of its nearest training instance, times `scale`.

    It has no parameters: initialization stores the instances.
    """

    def __init__(self, scale: float):
        super().__init__("NearestNeighbour", {"scale": scale}, _forward)

    def fit(self, inventory: Inventory, batches: Iterable[Choices]) -> None:
        senses, instances = [], []
        for batch in batches:
            vectors = batch.vectors[batch.owners[batch.gold]]
            senses.append(batch.senses[batch.gold])
            instances.append((vectors / _norms(vectors)).astype("float16"))
        all_senses = numpy.concatenate(senses)
        order = numpy.argsort(all_senses, kind="stable")
        self.arrays["senses"] = all_senses[order]
        self.arrays["instances"] = numpy.concatenate(instances)[order]


def _norms(vectors: Array) -> Array:
    return numpy.linalg.norm(vectors, axis=1, keepdims=True)


def _forward(model: NearestNeighbour, choices: Choices, is_train: bool) -> tuple[Array, Callable]:
    scale, stored = model.config["scale"], model.arrays["senses"]
    norms = _norms(choices.vectors)
    units = choices.vectors / norms
    starts, ends = stored.searchsorted(choices.senses), stored.searchsorted(choices.senses, "right")
    scores = numpy.full(len(choices.senses), -numpy.inf, "float32")
    nearest = numpy.zeros((len(scores), units.shape[1]), "float32")
    owners = choices.owners
    for i in numpy.flatnonzero(ends > starts):
        instances = model.arrays["instances"][starts[i] : ends[i]].astype("float32")
        cosines = numpy.einsum("iw,w->i", instances, units[owners[i]])
        scores[i], nearest[i] = scale * cosines.max(), instances[cosines.argmax()]

    def backprop(d_scores: Array) -> Array:
        d_units = group_sums(scale * d_scores[:, None] * nearest, choices.lengths)
        return (d_units - units * (d_units * units).sum(axis=1, keepdims=True)) / norms

    return scores, backprop


def build_nearest_neighbour(scale: float = 20.0) -> Head:
    return NearestNeighbour(scale)
