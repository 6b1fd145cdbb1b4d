"""The paper's per-lexelt heads."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
from thinc.api import Optimizer

from ..lexicon.inventory import Inventory
from .block import Array, Choices, Head, find_rows
from .softmax import group_sums


class LexeltSoftmax(Head):
    """Equation 7: the scores W_lexelt h + b_lexelt, with a row for each sense seen in training.

    All lexelts share one matrix, whose last column is the bias. An update is Adam on just the
    rows that its batch scored: thinc's would visit every row, and keep moving the idle ones.
    """

    def __init__(self) -> None:
        super().__init__("LexeltSoftmax", {}, _forward)
        self.gradients: list[tuple[Array, Array]] = []  # Rows, and the gradient of each.
        self._adam: tuple[Array, Array, Array] | None = None

    def fit(self, inventory: Inventory, batches: Iterable[Choices]) -> None:
        seen: set[int] = set()
        for batch in batches:
            seen.update(batch.senses[batch.gold].tolist())
            width = batch.vectors.shape[1]
        self.arrays["senses"] = numpy.array(sorted(seen), "int32")
        self.arrays["rows"] = numpy.zeros((len(seen), width + 1), "float32")
        self._adam = None

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self.gradients:
            return
        weights = self.arrays["rows"]
        if self._adam is None:
            steps = numpy.zeros((len(weights), 1), "float32")
            self._adam = numpy.zeros_like(weights), numpy.zeros_like(weights), steps
        first, second, steps = self._adam
        scored, gradients = map(numpy.concatenate, zip(*self.gradients, strict=True))
        self.gradients = []
        rows, inverse = numpy.unique(scored, return_inverse=True)
        gradient: Any = numpy.zeros((len(rows), weights.shape[1]), "float32")
        self.ops.scatter_add(gradient, inverse.astype("int32"), gradients)  # type: ignore[arg-type]
        b1, b2, rate, eps = optimizer.b1, optimizer.b2, optimizer.learn_rate, optimizer.eps
        steps[rows] += 1
        first[rows] = b1 * first[rows] + (1 - b1) * gradient
        second[rows] = b2 * second[rows] + (1 - b2) * gradient**2
        size = numpy.sqrt(second[rows] / (1 - b2 ** steps[rows])) + eps
        weights[rows] -= rate * first[rows] / (1 - b1 ** steps[rows]) / size


def _forward(model: LexeltSoftmax, choices: Choices, is_train: bool) -> tuple[Array, Callable]:
    rows = find_rows(model.arrays["senses"], choices.senses)
    known = rows >= 0
    inputs = numpy.pad(choices.vectors, ((0, 0), (0, 1)), constant_values=1)[choices.owners]
    weights = model.arrays["rows"][rows]
    scores = numpy.where(known, numpy.einsum("cw,cw->c", inputs, weights), -numpy.inf)

    def backprop(d_scores: Array) -> Array:
        d_scores = (d_scores * known)[:, None]
        model.gradients.append((rows[known], (d_scores * inputs)[known]))
        return group_sums(d_scores * weights[:, :-1], choices.lengths)

    return scores, backprop


def build_lexelt_softmax() -> Head:
    return LexeltSoftmax()
