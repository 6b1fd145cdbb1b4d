"""The encoder in torch, with adapters that gradients reach."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from torch.nn import Linear, Module, ModuleList

from ..errors import WSDError
from ..layers.block import Array
from .adapters import Adapters
from .encoder import Encoder
from .passage import Passage
from .runtimes import set_torch_threads


def _add_change(
    down: torch.Tensor, up: torch.Tensor, linear: Module, inputs: tuple, output: torch.Tensor
) -> torch.Tensor:
    return output + inputs[0] @ down.T @ up.T


class TunedEncoder:
    """It reads the adapters anew at each call, so it follows training step by step."""

    def __init__(self, encoder: Encoder, adapters: Adapters):
        self._encoder, self._adapters = encoder, adapters

    def __reduce__(self) -> tuple[type, tuple[Encoder, Adapters]]:
        return TunedEncoder, (self._encoder, self._adapters)

    @cached_property
    def _model(self) -> Module:
        set_torch_threads()
        model = self._encoder.checkpoint.load_torch().to(self._encoder.device)
        return model.requires_grad_(False)

    @cached_property
    def _stack(self) -> tuple[str, ModuleList]:
        """The list of the transformer's layers, and its name."""
        count = self._encoder.checkpoint.config.num_hidden_layers
        for name, module in self._model.named_modules():
            if isinstance(module, ModuleList) and len(module) == count:
                return name, module
        raise WSDError(f"{self._encoder.name} has no plain stack of layers. Tune another encoder.")

    @cached_property
    def _linears(self) -> dict[str, Linear]:
        name, stack = self._stack
        return {
            path: module
            for i in range(self._adapters.frozen_layers(len(stack)), len(stack))
            for path, module in stack[i].named_modules(prefix=f"{name}.{i}")
            if isinstance(module, Linear)
        }

    def fit(self) -> None:
        """Give the adapters their shapes, and values that change nothing."""
        self._adapters.fit({name: linear.weight.shape for name, linear in self._linears.items()})

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        width = self._encoder.checkpoint.config.hidden_size
        for index, doc in enumerate(docs):
            for window in self._encoder.windows(doc):
                lengths = numpy.array(window.lengths)
                rows = numpy.where(lengths > 0, numpy.arange(len(lengths)), -1)
                summary = numpy.zeros((len(rows), width), "float32")
                layers = numpy.empty((len(rows), 0, width), "float32")
                below = Passage(window.start, summary, layers, rows, self._encoder.identity)
                ids = numpy.array(window.ids)
                places = numpy.arange(len(ids))[window.own]
                yield index, self.finish(below, ids, places, lengths, None, is_train)

    def finish(
        self,
        below: Passage,
        ids: Array,
        places: Array,
        lengths: Array,
        inputs: Array | None,
        is_train: bool,
    ) -> Passage:
        """Run the layers that a window's passage still lacks.

        below (Passage): The lower layers, and their part of the summary.
        places (Array): Those in `ids` of the tokens' pieces, end to end.
        inputs (Array | None): (pieces, width): the output of the last of those, if there are any.
        """
        factors, backprop_factors = self._adapters(None, is_train)
        leaves = {name: self._tensor(x).requires_grad_(is_train) for name, x in factors.items()}
        # (tokens, pieces): a token's row averages its pieces.
        pooling = numpy.zeros((len(lengths), len(ids)), "float32")
        owners = numpy.repeat(numpy.arange(len(lengths)), lengths)
        pooling[owners, places] = 1 / lengths[owners]
        depth, total = below.layers.shape[1], len(self._stack[1])
        with torch.set_grad_enabled(is_train):
            states = self._run(ids, inputs, depth, leaves)
            pooled = (self._tensor(pooling) @ states).transpose(0, 1)  # (tokens, layers, width)
        top = pooled.detach().cpu().numpy()
        (tokens,) = numpy.nonzero(below.rows >= 0)
        rows = below.rows[tokens]
        layers = numpy.zeros((len(below.layers), total, top.shape[2]), "float32")
        layers[:, :depth], layers[rows, depth:] = below.layers, top[tokens]
        summary = top.sum(axis=1) / total
        if below.summary.size:  # A cache for a model with no suggester has none.
            summary += below.summary

        def backprop(d_summary: Array, d_layers: Array) -> None:
            d_top = numpy.repeat(d_summary[:, None] / total, top.shape[1], axis=1)
            d_top[tokens] += d_layers[rows, depth:]
            gradients = torch.autograd.grad(pooled, list(leaves.values()), self._tensor(d_top))
            backprop_factors({k: d.cpu().numpy() for k, d in zip(leaves, gradients, strict=True)})

        learn = backprop if is_train else None
        return Passage(below.start, summary, layers, below.rows, below.encoder, learn)

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self._encoder.device)

    def _run(
        self, ids: Array, inputs: Array | None, depth: int, leaves: dict[str, torch.Tensor]
    ) -> torch.Tensor:
        """(layers, pieces, width): the outputs of the layers above `depth`.

        The model's own forward pass runs, on a shortened stack. So its masks and position biases
        are made as its architecture makes them.
        """
        name, stack = self._stack
        states: list[torch.Tensor] = []

        def keep(layer: Module, args: tuple, output: Any) -> None:
            states.append(output[0] if isinstance(output, tuple) else output)

        with ExitStack() as undo:
            for path, linear in self._linears.items():
                hook: Callable = partial(_add_change, leaves[f"{path}.down"], leaves[f"{path}.up"])
                undo.enter_context(linear.register_forward_hook(hook))
            for layer in stack[depth:]:
                undo.enter_context(layer.register_forward_hook(keep))
            if inputs is not None and depth:
                given = self._tensor(inputs)[None]
                feed = stack[depth].register_forward_pre_hook(lambda _, args: (given, *args[1:]))
                undo.enter_context(feed)
                self._model.set_submodule(name, stack[depth:])
                undo.callback(self._model.set_submodule, name, stack)
            pieces = torch.tensor(ids[None], dtype=torch.int64, device=self._encoder.device)
            last = self._model(input_ids=pieces).last_hidden_state  # After any final norm.
        return torch.cat([*states[:-1], last])
