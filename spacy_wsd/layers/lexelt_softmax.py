"""The paper's per-lexelt heads."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
from scipy.sparse import csr_array
from thinc.api import Optimizer

from ..lexicon.inventory import Inventory
from .block import Array, Choices, Head, find_rows


class LexeltSoftmax(Head):
    """Equation 7: the scores W_lexelt h + b_lexelt, with a row for each sense seen in training.

    All lexelts share one matrix, whose last column is the bias. An update gives thinc's Adam
    kernel just the rows that its batch scored. As one thinc parameter, every row would be visited
    at every step, and the idle ones would keep moving.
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
        (rows, gradient), *more = self.gradients
        self.gradients = []
        if more:
            scored, gradients = map(numpy.concatenate, zip((rows, gradient), *more, strict=True))
            rows, inverse = numpy.unique(scored, return_inverse=True)
            gradient = numpy.zeros((len(rows), weights.shape[1]), "float32")
            numpy.add.at(gradient, inverse, gradients)
        b1, b2 = optimizer.b1, optimizer.b2
        steps[rows] += 1
        mean, square = first[rows], second[rows]
        move = numpy.zeros_like(mean)
        ops: Any = self.ops  # thinc's array types are not NumPy's.
        flat = (array.ravel() for array in (move, gradient, mean, square))
        ops.adam(*flat, b1, b2, optimizer.eps, optimizer.learn_rate)
        first[rows], second[rows] = mean, square
        move *= numpy.sqrt(1 - b2 ** steps[rows]) / (1 - b1 ** steps[rows])
        weights[rows] += move


def _forward(model: LexeltSoftmax, choices: Choices, is_train: bool) -> tuple[Array, Callable]:
    rows = find_rows(model.arrays["senses"], choices.senses)
    known = rows >= 0
    used, places = numpy.unique(rows[known], return_inverse=True)
    owners = choices.owners[known]
    inputs = numpy.pad(choices.vectors, ((0, 0), (0, 1)), constant_values=1)
    weights = model.arrays["rows"][used]
    scores = numpy.full(len(rows), -numpy.inf, "float32")
    scores[known] = numpy.einsum("cw,cw->c", inputs[owners], weights[places])

    def backprop(d_scores: Array) -> Array:
        d_products = csr_array((d_scores[known], (owners, places)), (len(inputs), len(used)))
        if not model.frozen:
            model.gradients.append((used, (d_products.T @ inputs).astype("float32", copy=False)))
        return (d_products @ weights)[:, :-1]

    return scores, backprop


def build_lexelt_softmax() -> Head:
    return LexeltSoftmax()
