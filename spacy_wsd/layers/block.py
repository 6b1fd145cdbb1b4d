"""What the layers that a config can name have in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy
from thinc.api import Model

from ..lexicon.inventory import Inventory
from .ops import PREDICTION_OPS, TRAINING_OPS

Array = numpy.ndarray


class Block(Model):
    """A thinc layer that can be rebuilt from `config` and the arrays of `state()`.

    A sublayer that has parameters must be among its `refs`, since that is their name on disk.

    Blocks always run on the CPU. They are a small share of the work, and that way a GPU changes
    nothing but the encoder.
    """

    frozen = False  # Training leaves its parameters as they are.
    input_learns = False  # The encoder is being tuned, and needs the gradient of the input.

    def __init__(
        self,
        registered_name: str,
        settings: dict[str, Any],
        forward: Callable,
        *,
        version: int = 1,
        **kwargs: Any,
    ):
        super().__init__(registered_name, forward, **kwargs)
        self.config = {"@layers": f"spacy-wsd.{registered_name}.v{version}", **settings}
        self.arrays: dict[str, Array] = {}  # State that no gradient changes.
        for node in self.walk():
            node.ops = PREDICTION_OPS

    def __call__(self, X: Any, is_train: bool) -> tuple[Any, Callable]:
        self.choose_ops(is_train)
        return super().__call__(X, is_train)

    def choose_ops(self, is_train: bool) -> None:
        if self.ops is not (ops := TRAINING_OPS if is_train else PREDICTION_OPS):
            for node in self.walk():
                node.ops = ops

    def _parameter_places(self) -> dict[str, tuple[Model, str]]:
        nodes = {"": self} | {f"{ref}.": self.get_ref(ref) for ref in self.ref_names}
        return {
            prefix + name: (node, name)
            for prefix, node in nodes.items()
            for name in node.param_names
        }

    def parameters(self) -> dict[str, Array]:
        """By name: its own, such as `prior`, and its sublayers', such as `hidden.W`."""
        places = self._parameter_places().items()
        return {
            key: numpy.asarray(node.get_param(name))
            for key, (node, name) in places
            if node.has_param(name)
        }

    def state(self) -> dict[str, Array]:
        return self.parameters() | self.arrays

    def load_state(self, state: dict[str, Array]) -> None:
        places = self._parameter_places()
        for key, array in state.items():
            if key in places:
                node, name = places[key]
                node.set_param(name, PREDICTION_OPS.asarray(array.astype("float32")))
            else:
                self.arrays[key] = array

    def start_from(self, other: "Block") -> bool:
        """Take over a trained layer's state if it fits this one's settings, and say if it did."""
        sizes = [key for key in self.config if key == "@layers" or key.endswith("width")]
        if fits := all(self.config[key] == other.config.get(key) for key in sizes):
            self.load_state(other.state())
        return fits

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
    soft: Array | None = None  # (candidates,): a teacher's probabilities, or zeros for none.
    notes: dict[str, Array] = field(default_factory=dict)  # What a head found besides its scores.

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
