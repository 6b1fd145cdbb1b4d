"""What the layers that a config can name have in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy
from thinc.api import Model, NumpyOps

from ..lexicon.inventory import Inventory

Array = numpy.ndarray

_TRAINING_OPS = NumpyOps(use_blis=False)
_PREDICTION_OPS = NumpyOps()


class Block(Model):
    """A thinc layer that can be rebuilt from `config` and the arrays of `state()`.

    Blocks always run on the CPU. They are a small share of the work, and that way a GPU changes
    nothing but the encoder.
    """

    def __init__(self, registered_name: str, settings: dict[str, Any], forward: Callable, **kwargs):  # type: ignore[no-untyped-def]
        super().__init__(registered_name, forward, **kwargs)
        self.config = {"@layers": f"spacy-wsd.{registered_name}.v1", **settings}
        self.arrays: dict[str, Array] = {}  # State that no gradient changes.
        for node in self.walk():
            node.ops = _PREDICTION_OPS

    def __call__(self, X: Any, is_train: bool) -> tuple[Any, Callable]:
        # NumPy's matrix products are the faster. Blis's run on one thread, so at prediction they
        # do not fight the encoder for cores, and they round alike in every process.
        for node in self.walk():
            node.ops = _TRAINING_OPS if is_train else _PREDICTION_OPS
        return super().__call__(X, is_train)

    def state(self) -> dict[str, Array]:
        params = {
            f"{i}.{name}": node.get_param(name)
            for i, node in enumerate(self.walk())
            for name in node.param_names
            if node.has_param(name)
        }
        return {**params, **self.arrays}  # type: ignore[dict-item]

    def load_state(self, state: dict[str, Array]) -> None:
        nodes = list(self.walk())
        for key, array in state.items():
            index, dot, name = key.partition(".")
            if dot:
                nodes[int(index)].set_param(name, _PREDICTION_OPS.asarray(array, dtype="float32"))
            else:
                self.arrays[key] = array

    def learn_scaling(self, sample: Array) -> None:
        self.arrays["mean"] = sample.mean(axis=0, dtype="float32")
        self.arrays["spread"] = sample.std(axis=0, dtype="float32") + numpy.float32(1e-3)

    def standardize(self, vectors: Array) -> Array:
        return (vectors - self.arrays["mean"]) / self.arrays["spread"]


@dataclass(frozen=True)
class Choices:
    """Targets and their candidate senses. The candidates of all targets lie end to end."""

    inventory: Inventory
    vectors: Array  # (targets, layers, width) from the encoder; (targets, width) once mixed.
    senses: Array  # (candidates,): sense numbers.
    lengths: Array  # (targets,): how many candidates each has.
    gold: Array | None = None  # (candidates,): whether each is right. Only in training.
    running_text: Array | None = None  # (targets,): False for a dictionary's examples.

    @property
    def owners(self) -> Array:
        """(candidates,): the target of each candidate."""
        return numpy.repeat(numpy.arange(len(self.lengths)), self.lengths)

    def with_vectors(self, vectors: Array) -> "Choices":
        return replace(self, vectors=vectors)


class Head(Block):
    """Model[Choices, Floats1d]: a score per candidate, or -inf for one that it cannot score."""

    def fit(self, inventory: Inventory, batches: Iterable[Choices]) -> None:
        """Prepare for training. `batches` is the training data, to be read as far as needed."""
        raise NotImplementedError


def find_rows(keys: Array, wanted: Array) -> Array:
    """The place of each wanted value in the sorted `keys`, or -1."""
    if not len(keys):
        return numpy.full(len(wanted), -1)
    rows = numpy.minimum(keys.searchsorted(wanted.astype(keys.dtype)), len(keys) - 1)
    return numpy.where(keys[rows] == wanted, rows, -1)
