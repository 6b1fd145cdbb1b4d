"""The encoder in torch, with adapters that gradients reach."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from typing import Any

import numpy
import torch
from scipy.sparse import csr_array
from spacy.tokens import Doc
from torch.nn import Linear, Module, ModuleList
from torch.nn.utils.rnn import pad_sequence

from ..errors import WSDError
from ..layers.block import Array
from .adapters import Adapters
from .encoder import Encoder
from .passage import Passage, Unfinished
from .runtimes import set_torch_threads

_PIECES_IN_A_CALL = 1400
_MOST_PADDING = 150  # Pieces. A call of their own would cost about as much.
_NARROWEST_FOR_BFLOAT16 = 256

Leaves = dict[str, torch.Tensor]


def _cast_input(linear: Any, inputs: tuple) -> tuple:
    return (inputs[0].to(linear.weight.dtype),)


def _add_change(
    down: torch.Tensor, up: torch.Tensor, linear: Module, inputs: tuple, output: torch.Tensor
) -> torch.Tensor:
    narrow = inputs[0].flatten(0, -2) @ down.T
    return torch.addmm(output.flatten(0, -2), narrow, up.T).view(output.shape)


def _calls(sizes: Sequence[int]) -> Iterator[list[int]]:
    """The places of windows that are alike enough in size to run together, longest first."""
    call: list[int] = []
    for i in sorted(range(len(sizes)), key=lambda i: -sizes[i]):
        padded = (len(call) + 1) * sizes[call[0]] if call else 0
        if padded > min(_PIECES_IN_A_CALL, sum(sizes[j] for j in [*call, i]) + _MOST_PADDING):
            yield call
            call = []
        call.append(i)
    if call:
        yield call


def _pooling(window: Unfinished, pieces: int) -> csr_array:
    """(tokens, pieces): a token's row averages its pieces."""
    owners = numpy.repeat(numpy.arange(len(window.lengths)), window.lengths)
    shares = (1 / window.lengths[owners]).astype("float32")
    return csr_array((shares, (owners, window.places)), (len(window.lengths), pieces))


def _has_bfloat16_units() -> bool:
    """They make training several times as fast. An older torch cannot tell."""
    capabilities: Callable = getattr(torch.cpu, "get_capabilities", dict)
    return bool(capabilities().get("avx512_bf16"))


class TunedEncoder:
    """It reads the adapters anew at each call, so it follows training step by step."""

    def __init__(self, encoder: Encoder, adapters: Adapters):
        self._encoder, self._adapters = encoder, adapters

    def __reduce__(self) -> tuple[type, tuple[Encoder, Adapters]]:
        return TunedEncoder, (self._encoder, self._adapters)

    @cached_property
    def _model(self) -> Module:
        set_torch_threads()
        # On a CPU, the fused attention's backward pass is the slower one.
        options = {"attn_implementation": "eager"} if self._encoder.device == "cpu" else {}
        model = self._encoder.checkpoint.load_torch(**options).to(self._encoder.device)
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

    @cached_property
    def _dtype(self) -> torch.dtype:
        """That of the tuned products. All that is summed from layer to layer stays float32."""
        is_wide = self._encoder.checkpoint.config.hidden_size >= _NARROWEST_FOR_BFLOAT16
        is_quick = is_wide and self._encoder.device == "cpu" and _has_bfloat16_units()
        dtype = torch.bfloat16 if is_quick else torch.float32
        for linear in self._linears.values():
            linear.to(dtype)
        return dtype

    def fit(self) -> None:
        """Give the adapters their shapes, and values that change nothing."""
        self._adapters.fit({name: linear.weight.shape for name, linear in self._linears.items()})

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        return self.finish(self._windows(docs), is_train)

    def _windows(self, docs: Sequence[Doc]) -> Iterator[tuple[int, Unfinished]]:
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
                yield index, Unfinished(below, ids, places, lengths, None)

    def finish(
        self, windows: Iterator[tuple[int, Unfinished]], is_train: bool
    ) -> Iterator[tuple[int, Passage]]:
        """Run the layers that the windows still lack. In training, they share calls."""
        if not is_train:
            leaves = self._leaves(False)[0]
            for index, window in windows:
                yield index, self._call([window], leaves, None)[0]
        elif batch := list(windows):
            leaves, backprop = self._leaves(True)
            passages: dict[int, Passage] = {}
            for places in _calls([len(window.ids) for _, window in batch]):
                finished = self._call([batch[i][1] for i in places], leaves, backprop)
                passages.update(zip(places, finished, strict=True))
            yield from ((index, passages[i]) for i, (index, _) in enumerate(batch))

    def _leaves(self, is_train: bool) -> tuple[Leaves, Callable]:
        factors, backprop = self._adapters(None, is_train)
        leaves = {name: self._tensor(x).to(self._dtype) for name, x in factors.items()}
        return {name: leaf.requires_grad_(is_train) for name, leaf in leaves.items()}, backprop

    def _call(
        self, windows: Sequence[Unfinished], leaves: Leaves, backprop_factors: Callable | None
    ) -> list[Passage]:
        """The backward pass runs once every one of these passages has got its gradients."""
        depth, total = windows[0].below.layers.shape[1], len(self._stack[1])
        with torch.set_grad_enabled(backprop_factors is not None):
            states = self._run(windows, depth, leaves)
        values = [state.detach().cpu().numpy() for state in states]
        d_states = numpy.zeros((len(values), *values[0].shape), "float32")
        waiting = set(range(len(windows)))

        def finish(i: int, window: Unfinished) -> Passage:
            below, pooling = window.below, _pooling(window, values[0].shape[1])
            (tokens,) = numpy.nonzero(below.rows >= 0)
            rows, gathering = below.rows[tokens], pooling[tokens]
            layers = numpy.zeros((len(below.layers), total, values[0].shape[2]), "float32")
            layers[:, :depth] = below.layers
            for number, value in enumerate(values, depth):
                layers[rows, number] = gathering @ value[i]
            summary = pooling @ sum(value[i] for value in values) / total
            if below.summary.size:  # A cache for a model with no suggester has none.
                summary += below.summary

            def backprop(d_summary: Array, d_layers: Array) -> None:
                spreading, d_mean = gathering.T, pooling.T @ d_summary / total
                for number, d_state in enumerate(d_states, depth):
                    d_state[i] = spreading @ d_layers[rows, number] + d_mean
                waiting.remove(i)
                if not waiting and backprop_factors:
                    given = list(torch.from_numpy(d_states).to(self._encoder.device))
                    found = torch.autograd.grad(states, list(leaves.values()), given)
                    d_factors = (gradient.float().cpu().numpy() for gradient in found)
                    backprop_factors(dict(zip(leaves, d_factors, strict=True)))

            learn = backprop if backprop_factors else None
            return Passage(below.start, summary, layers, below.rows, below.encoder, learn)

        return [finish(i, window) for i, window in enumerate(windows)]

    def _tensor(self, array: Array, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        return torch.tensor(array, dtype=dtype, device=self._encoder.device)

    def _padded(self, arrays: Iterator[Any], dtype: torch.dtype) -> torch.Tensor:
        return pad_sequence([self._tensor(array, dtype) for array in arrays], batch_first=True)

    def _run(self, windows: Sequence[Unfinished], depth: int, leaves: Leaves) -> list[torch.Tensor]:
        """(windows, pieces, width) for each layer above `depth`: its output.

        The model's own forward pass runs, on a shortened stack. So its masks and position biases
        are made as its architecture makes them.
        """
        name, stack = self._stack
        states: list[torch.Tensor] = []

        def keep(layer: Module, args: tuple, output: Any) -> None:
            states.append(output[0] if isinstance(output, tuple) else output)

        with ExitStack() as undo:
            undo.enter_context(torch.autocast("cpu", enabled=self._dtype == torch.bfloat16))
            for path, linear in self._linears.items():
                hook: Callable = partial(_add_change, leaves[f"{path}.down"], leaves[f"{path}.up"])
                undo.enter_context(linear.register_forward_pre_hook(_cast_input))
                undo.enter_context(linear.register_forward_hook(hook))
            for layer in stack[depth:]:
                undo.enter_context(layer.register_forward_hook(keep))
            if depth:
                given = self._padded((window.inputs for window in windows), torch.float32)
                feed = stack[depth].register_forward_pre_hook(lambda _, args: (given, *args[1:]))
                undo.enter_context(feed)
                self._model.set_submodule(name, stack[depth:])
                undo.callback(self._model.set_submodule, name, stack)
            ids = self._padded((window.ids for window in windows), torch.int64)
            mask = self._padded((numpy.ones(len(window.ids)) for window in windows), torch.int64)
            # After any final norm.
            last = self._model(input_ids=ids, attention_mask=mask).last_hidden_state
        return [state.float() for state in (*states[:-1], last)]
