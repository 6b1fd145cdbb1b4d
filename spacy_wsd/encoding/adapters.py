"""Low-rank changes to an encoder's weights (LoRA: Hu et al. 2021), as thinc parameters."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy

from ..errors import WSDError
from ..layers.block import Array, Block

if TYPE_CHECKING:
    import torch

# `NAME.down` (rank, inputs) and `NAME.up` (outputs, rank), for the torch Linear called NAME.
Factors = dict[str, Array]


class Adapters(Block):
    """Each linear map W of the top layers becomes W + scale * up @ down.

    It only holds the parameters, so that thinc's optimizer trains them and the bundle saves them.
    """

    def __init__(self, settings: dict[str, Any]):
        super().__init__("Adapters", settings, _forward)

    def frozen_layers(self, total: int) -> int:
        """How many of an encoder's layers lie below the tuned ones."""
        tuned = self.config["layers"] or total
        if tuned > total:
            raise WSDError(f"The encoder has {total} layers, not {tuned}. Give adapters to fewer.")
        return total - tuned

    def fit(self, shapes: Mapping[str, tuple[int, int]]) -> None:
        """Start as no change to the maps of these names and (outputs, inputs)."""
        rank = self.config["rank"]
        for name, (outputs, inputs) in shapes.items():
            down = numpy.random.normal(0, inputs**-0.5, (rank, inputs))
            self.load_state({f"{name}.down": down, f"{name}.up": numpy.zeros((outputs, rank))})

    def load_state(self, state: dict[str, Array]) -> None:
        for name, array in state.items():
            values: Any = array.astype("float32")
            self.set_param(name, values)

    def factors(self) -> Factors:
        """The parameters, with the scale folded in."""
        scale = numpy.float32(self.config["scale"])
        parameters = sorted(self.parameters().items())
        return {name: x * scale if name.endswith(".up") else x for name, x in parameters}


def _forward(model: Adapters, X: Any, is_train: bool) -> tuple[Factors, Callable]:
    def backprop(d_factors: Factors) -> None:
        scale = numpy.float32(model.config["scale"])
        for name, gradient in d_factors.items():
            scaled: Any = gradient * scale if name.endswith(".up") else gradient
            model.inc_grad(name, scaled)

    return model.factors(), backprop


def merge(model: "torch.nn.Module", factors: Factors) -> "torch.nn.Module":
    """Add the changes to the weights, after which they cost nothing."""
    import torch

    for name in (key.removesuffix(".up") for key in factors if key.endswith(".up")):
        change = torch.from_numpy(factors[f"{name}.up"] @ factors[f"{name}.down"])
        weight = model.get_submodule(name).weight
        weight.data = weight.data + change
    return model


def build_adapters(layers: int | None = None, rank: int = 8, scale: float = 1.0) -> Block:
    """
    layers (int | None): How many of the encoder's top layers are tuned. None is all.
    rank (int): The rank of each change.
    scale (float): A factor on the changes, and so on how fast they learn beside the other layers.
    """
    if rank < 1 or (layers is not None and layers < 1):
        raise WSDError(
            f"Adapters with layers = {layers} and rank = {rank} are empty. Use 1 or more."
        )
    return Adapters({"layers": layers, "rank": rank, "scale": scale})
