"""The encoder that training tunes: passages whose gradients reach the adapters."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate

import numpy
import torch
from scipy.sparse import csr_array
from spacy.tokens import Doc

from ..errors import WSDError
from ..layers.block import Array
from .adapters import Adapters
from .bert_graph import has_bert_layout
from .encoder import Encoder
from .passage import Passage, Unfinished
from .runtimes import set_torch_threads
from .stacks import BertStack, Stack, find_layers

_NARROWEST_FOR_BFLOAT16 = 256

Leaves = dict[str, torch.Tensor]


def _pooling(windows: Sequence[Unfinished], starts: Sequence[int], pieces: int) -> csr_array:
    """(tokens, pieces): a token's row averages its pieces. The windows' tokens lie end to end."""
    lengths = numpy.concatenate([window.lengths for window in windows])
    places = numpy.concatenate([w.places + start for w, start in zip(windows, starts, strict=True)])
    owners = numpy.repeat(numpy.arange(len(lengths)), lengths)
    shares = (1 / lengths[owners]).astype("float32")
    return csr_array((shares, (owners, places)), (len(lengths), pieces))


def _slices(sizes: Sequence[int]) -> list[slice]:
    return [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]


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
    def _stack(self) -> Stack:
        set_torch_threads()
        checkpoint, device = self._encoder.checkpoint, self._encoder.device
        # On a CPU, the fused attention's backward pass is the slower one.
        options = {"attn_implementation": "eager"} if device == "cpu" else {}
        model = checkpoint.load_torch(**options).to(device).requires_grad_(False)
        config = checkpoint.config
        if (name := find_layers(model, config.num_hidden_layers)) is None:
            raise WSDError(
                f"{self._encoder.name} has no plain stack of layers. Tune another encoder."
            )
        is_wide = config.hidden_size >= _NARROWEST_FOR_BFLOAT16
        is_quick = is_wide and device == "cpu" and _has_bfloat16_units()
        frozen = self._adapters.frozen_layers(config.num_hidden_layers)
        kind = BertStack if has_bert_layout(config) else Stack
        return kind(model, name, frozen, torch.bfloat16 if is_quick else torch.float32)

    def fit(self) -> None:
        """Give the adapters their shapes, and values that change nothing."""
        self._adapters.fit({name: x.weight.shape for name, x in self._stack.linears.items()})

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
        """Run the layers that the windows still lack. In training, they share a call."""
        if not is_train:
            leaves = self._leaves(False)[0]
            for index, window in windows:
                yield index, self._call([window], leaves, None)[0]
        elif batch := list(windows):
            indices, unfinished = zip(*batch, strict=True)
            yield from zip(indices, self._call(unfinished, *self._leaves(True)), strict=True)

    def _leaves(self, is_train: bool) -> tuple[Leaves, Callable]:
        factors, backprop = self._adapters(None, is_train)
        place = self._encoder.device, self._stack.dtype
        leaves = {name: torch.from_numpy(x).to(*place, copy=True) for name, x in factors.items()}
        return {name: leaf.requires_grad_(is_train) for name, leaf in leaves.items()}, backprop

    def _call(
        self, windows: Sequence[Unfinished], leaves: Leaves, backprop_factors: Callable | None
    ) -> list[Passage]:
        """The backward pass runs once every one of these passages has got its gradients."""
        with torch.set_grad_enabled(backprop_factors is not None):
            states, starts = self._stack(windows, leaves)
        values = [state.detach().cpu().numpy() for state in states]
        depth, belows = windows[0].depth, [window.below for window in windows]
        total, pooling = depth + len(values), _pooling(windows, starts, len(values[0]))
        tokens, rows = (
            _slices([len(b.rows) for b in belows]),
            _slices([len(b.layers) for b in belows]),
        )
        owners = numpy.zeros(rows[-1].stop, int)  # Each row's token.
        for below, own_tokens, own_rows in zip(belows, tokens, rows, strict=True):
            (have,) = numpy.nonzero(below.rows >= 0)
            owners[own_rows.start + below.rows[have]] = own_tokens.start + have
        gathering = pooling[owners]
        layers = numpy.empty((len(owners), total, values[0].shape[1]), "float32")
        for number, value in enumerate(values, depth):
            layers[:, number] = gathering @ value
        summary = pooling @ sum(values) / total
        d_summary, d_layers = numpy.empty_like(summary), numpy.empty_like(layers[:, depth:])
        waiting = set(range(len(windows)))

        def backprop(i: int, d_own_summary: Array, d_own_layers: Array) -> None:
            d_summary[tokens[i]], d_layers[rows[i]] = d_own_summary, d_own_layers[:, depth:]
            waiting.remove(i)
            if not waiting and backprop_factors:
                d_mean = pooling.T @ d_summary / total
                d_values = (gathering.T @ d + d_mean for d in d_layers.transpose(1, 0, 2))
                given = [torch.from_numpy(d).to(self._encoder.device) for d in d_values]
                # A layer below the adapters has no gradient.
                tuned = [pair for pair in zip(states, given, strict=True) if pair[0].requires_grad]
                outputs, gradients = zip(*tuned, strict=True)
                found = torch.autograd.grad(outputs, list(leaves.values()), gradients)
                d_factors = (gradient.float().cpu().numpy() for gradient in found)
                backprop_factors(dict(zip(leaves, d_factors, strict=True)))

        def finish(i: int, below: Passage) -> Passage:
            own_summary, own_layers = summary[tokens[i]], layers[rows[i]]
            # torch widens float16 several times as fast as NumPy.
            own_layers[:, :depth] = torch.from_numpy(below.layers).float().numpy()
            if below.summary.size:  # A cache for a model with no suggester has none.
                own_summary += below.summary
            learn = partial(backprop, i) if backprop_factors else None
            return Passage(below.start, own_summary, own_layers, below.rows, below.encoder, learn)

        return [finish(i, below) for i, below in enumerate(belows)]
