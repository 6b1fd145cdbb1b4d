"""An encoder's layers in torch, with adapters that gradients reach."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import Linear, Module, ModuleList
from torch.nn.functional import gelu, linear

from .passage import Unfinished

_PIECES_IN_A_CALL = 1400
_MOST_PADDING = 150  # Pieces. A call of their own would cost about as much.
# torch compiles a bfloat16 product for each new shape, so sizes are rounded up to these.
_WINDOW_STEP, _BATCH_STEP = 4, 32

Factors = Mapping[str, Tensor]


class States(NamedTuple):
    layers: list[Tensor]  # (pieces, width) in float32: the output of each layer that ran.
    starts: Sequence[int]  # Each window's first row in those. Padding may lie between windows.


class Stack:
    """For any architecture. The model's own forward pass runs, on a shortened list of layers, so
    its masks and position biases are made as its architecture makes them.
    """

    def __init__(self, model: Any, name: str, frozen: int, dtype: torch.dtype):
        """
        name (str): That of the model's list of layers.
        dtype: That of the tuned products. All that is summed from layer to layer stays float32.
        """
        self._model, self._name, self.dtype = model, name, dtype
        self._layers: Any = model.get_submodule(name)
        self.linears = {
            path: module.to(dtype)
            for i in range(frozen, len(self._layers))
            for path, module in self._layers[i].named_modules(prefix=f"{name}.{i}")
            if isinstance(module, Linear)
        }

    def _tensor(self, array: Any, dtype: torch.dtype) -> Tensor:
        return torch.tensor(array, dtype=dtype, device=self._model.device)

    def __call__(self, windows: Sequence[Unfinished], factors: Factors) -> States:
        """Run the layers that the windows still lack."""
        calls, starts, end = [], [0] * len(windows), 0
        for places in _alike([len(window.ids) for window in windows]):
            calls.append(self._run([windows[i] for i in places], factors))
            for i in places:
                starts[i], end = end, end + len(windows[places[0]].ids)
        layers = zip(*calls, strict=True)
        return States([torch.cat([x.flatten(0, 1) for x in xs]).float() for xs in layers], starts)

    def _padded(self, arrays: Iterator[Any], dtype: torch.dtype) -> Tensor:
        tensors = [self._tensor(array, dtype) for array in arrays]
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True)

    def _run(self, windows: Sequence[Unfinished], factors: Factors) -> list[Tensor]:
        depth, layers = windows[0].depth, self._layers
        states: list[Tensor] = []

        def keep(layer: Module, args: tuple, output: Any) -> None:
            states.append(output[0] if isinstance(output, tuple) else output)

        with ExitStack() as undo:
            undo.enter_context(torch.autocast("cpu", enabled=self.dtype == torch.bfloat16))
            for path, module in self.linears.items():
                hook: Callable = partial(
                    _add_change, factors[f"{path}.down"], factors[f"{path}.up"]
                )
                undo.enter_context(module.register_forward_pre_hook(_cast_input))
                undo.enter_context(module.register_forward_hook(hook))
            for layer in layers[depth:]:
                undo.enter_context(layer.register_forward_hook(keep))
            if depth:
                given = self._padded((window.inputs for window in windows), torch.float32)
                feed = layers[depth].register_forward_pre_hook(lambda _, args: (given, *args[1:]))
                undo.enter_context(feed)
                self._model.set_submodule(self._name, layers[depth:])
                undo.callback(self._model.set_submodule, self._name, layers)
            ids = self._padded((window.ids for window in windows), torch.int64)
            mask = self._padded(([1] * len(window.ids) for window in windows), torch.int64)
            # After any final norm.
            last = self._model(input_ids=ids, attention_mask=mask).last_hidden_state
        return [*states[:-1], last]


def find_layers(model: Module, count: int) -> str | None:
    """The name of the list of a transformer's layers."""
    lists = ((name, x) for name, x in model.named_modules() if isinstance(x, ModuleList))
    return next((name for name, layers in lists if len(layers) == count), None)


def _cast_input(module: Any, inputs: tuple) -> tuple:
    return (inputs[0].to(module.weight.dtype),)


def _add_change(down: Tensor, up: Tensor, module: Module, inputs: tuple, output: Tensor) -> Tensor:
    narrow = inputs[0].flatten(0, -2) @ down.T
    return torch.addmm(output.flatten(0, -2), narrow, up.T).view(output.shape)


def _alike(sizes: Sequence[int]) -> Iterator[list[int]]:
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


def _round_up(size: int, step: int) -> int:
    return size + -size % step


class BertStack(Stack):
    """The same for BERT's family, and faster. A batch's windows lie end to end, so each product
    with the weights is one large one, and only attention goes by windows.
    """

    def __init__(self, model: Any, name: str, frozen: int, dtype: torch.dtype):
        super().__init__(model, name, frozen, dtype)
        self._joined: dict[tuple[str, ...], tuple[Tensor, Tensor]] = {}

    def __call__(self, windows: Sequence[Unfinished], factors: Factors) -> States:
        order = sorted(range(len(windows)), key=lambda i: len(windows[i].ids))
        sizes = [_round_up(len(windows[i].ids), _WINDOW_STEP) for i in order]
        starts = dict(zip(order, accumulate(sizes, initial=0), strict=False))
        shape = _round_up(sum(sizes), _BATCH_STEP), self._model.config.hidden_size
        x = torch.zeros(shape, device=self._model.device)
        hidden = torch.full((sum(sizes),), -torch.inf, device=x.device)
        for i, window in enumerate(windows):
            own = slice(starts[i], starts[i] + len(window.ids))
            x[own], hidden[own] = self._input(window), 0
        groups = [(len(list(alike)), size) for size, alike in groupby(sizes)]
        parts = hidden.split([count * size for count, size in groups])
        masks = [part.view(n, 1, 1, size) for part, (n, size) in zip(parts, groups, strict=True)]
        layers = []
        for number in range(windows[0].depth, len(self._layers)):
            layers.append(x := self._layer(number, x, masks, factors))
        return States(layers, [starts[i] for i in range(len(windows))])

    def _input(self, window: Unfinished) -> Tensor:
        if window.depth:
            return self._tensor(window.inputs, torch.float32)
        return self._model.embeddings(input_ids=self._tensor(window.ids, torch.int64)[None])[0]

    def _layer(self, number: int, x: Tensor, masks: Sequence[Tensor], factors: Factors) -> Tensor:
        layer = self._layers[number]

        def product(x: Tensor, *names: str) -> Tensor:
            return self._product(x, tuple(f"{self._name}.{number}.{n}" for n in names), factors)

        heard = product(x, *(f"attention.self.{part}" for part in ("query", "key", "value")))
        heard = _attend(heard, masks, self._model.config.num_attention_heads)
        x = layer.attention.output.LayerNorm(x + product(heard, "attention.output.dense"))
        change = product(gelu(product(x, "intermediate.dense")), "output.dense")
        return layer.output.LayerNorm(x + change)

    def _product(self, x: Tensor, names: tuple[str, ...], factors: Factors) -> Tensor:
        """The outputs of these linear maps, side by side."""
        if names not in self._joined:
            maps = [self._model.get_submodule(name) for name in names]
            weights, biases = [m.weight for m in maps], [m.bias for m in maps]
            self._joined[names] = _join(weights), _join(biases)
        weight, bias = self._joined[names]
        x = x.to(weight.dtype)
        output = linear(x, weight, bias)
        if names[0] in self.linears:
            down = _join([factors[f"{name}.down"] for name in names])
            up = torch.block_diag(*(factors[f"{name}.up"] for name in names))
            output.addmm_(x @ down.T, up.T)
        return output


def _join(tensors: list[Tensor]) -> Tensor:
    return torch.cat(tensors) if len(tensors) > 1 else tensors[0]


def _attend(joined: Tensor, masks: Sequence[Tensor], heads: int) -> Tensor:
    """From queries, keys and values side by side. A mask is (windows, 1, 1, pieces).

    On a CPU, the fused attention's backward pass is several times as slow as this.
    """
    sizes = [mask.numel() for mask in masks]
    *groups, padding = joined.split([*sizes, len(joined) - sum(sizes)])
    heard = []
    for group, mask in zip(groups, masks, strict=True):
        parts = group.view(len(mask), mask.shape[-1], 3, heads, -1).permute(2, 0, 3, 1, 4)
        queries, keys, values = parts.contiguous().unbind()
        scores = queries @ keys.mT
        scores = torch.add(mask.to(scores.dtype), scores, alpha=keys.shape[-1] ** -0.5)
        heard.append((scores.softmax(-1) @ values).transpose(1, 2).reshape(len(group), -1))
    return torch.cat([*heard, padding.new_zeros(len(padding), joined.shape[1] // 3)])
