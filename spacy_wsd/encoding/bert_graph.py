"""The int8 ONNX graph of an encoder of BERT's family, written straight from its weights.

That takes seconds, and no export through torch. Other architectures go through quantize.py.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from tqdm import trange

from .adapters import Factors
from .checkpoint import Checkpoint

Array = numpy.ndarray

_FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
_CONTRIBUTED = "com.microsoft"
_WEIGHT_PEAK = 63  # Full-range weights overflow on processors without VNNI.
_ROWS_AT_ONCE = 8192


def has_bert_layout(config: Any) -> bool:
    return (
        config.model_type in _FIRST_POSITIONS
        and config.hidden_act == "gelu"
        and not getattr(config, "is_decoder", False)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


class _Weights:
    """A checkpoint's tensors by their names in the bare model, with the adapters merged in."""

    def __init__(self, checkpoint: Checkpoint, changes: Factors):
        self._changes, self._places = changes, {}
        for path in checkpoint.folder.glob("model*.safetensors"):
            for key in safe_open(path, "pt").offset_keys():
                name = key.removeprefix("bert.").removeprefix("roberta.")
                name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
                self._places[name] = path, key

    def __call__(self, name: str, rows: slice = slice(None)) -> Array:
        """The file is opened anew, since all that was read of an open one stays in memory."""
        path, key = self._places[name]
        with safe_open(path, "pt") as file:  # NumPy has no bfloat16.
            return file.get_slice(key)[rows].float().numpy().copy()

    def linear(self, *names: str) -> tuple[Array, Array]:
        """(inputs, outputs) and (outputs,): several maps side by side."""
        weights = [self(f"{name}.weight") for name in names]
        for i, name in enumerate(names):
            if f"{name}.up" in self._changes:
                weights[i] = (
                    weights[i] + self._changes[f"{name}.up"] @ self._changes[f"{name}.down"]
                )
        biases = [self(f"{name}.bias") for name in names]
        return numpy.concatenate(weights).T, numpy.concatenate(biases)


def _to_int8(columns: Array, peak: int = _WEIGHT_PEAK) -> tuple[Array, Array]:
    scales = numpy.maximum(numpy.abs(columns).max(axis=0), 1e-8) / numpy.float32(peak)
    return numpy.rint(columns / scales).astype("int8"), scales


class _Graph:
    def __init__(self, source: str, kind: int):
        self._model = helper.make_model(
            helper.make_graph(
                [], "encoder", [helper.make_tensor_value_info(source, kind, None)], []
            ),
            ir_version=9,
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIBUTED, 1)],
        )

    def _name(self, value: str | Array) -> str:
        if isinstance(value, str):
            return value
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(numpy.asarray(value), f"c{len(constants)}"))
        return constants[-1].name

    def several(self, count: int, op: str, *inputs: Any, **settings: Any) -> list[str]:
        nodes = self._model.graph.node
        outputs = [f"n{len(nodes)}.{i}" for i in range(count)]
        nodes.append(helper.make_node(op, list(map(self._name, inputs)), outputs, **settings))
        return outputs

    def __call__(self, op: str, *inputs: Any, **settings: Any) -> str:
        return self.several(1, op, *inputs, **settings)[0]

    def product(self, x: str, weight: Array, bias: Array | str = "") -> str:
        return self("DynamicQuantizeMatMul", x, *_to_int8(weight), "", bias, domain=_CONTRIBUTED)

    def finish(self, outputs: Sequence[str]) -> bytes:
        infos = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs)
        self._model.graph.output.extend(infos)
        return self._model.SerializeToString()

    def run(self, outputs: Sequence[str], **inputs: Array) -> list[Array]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self.finish(outputs), options).run(None, inputs)


class _Builder:
    def __init__(self, checkpoint: Checkpoint, changes: Factors):
        self._config, self._weights = checkpoint.config, _Weights(checkpoint, changes)

    def _norm(self, graph: _Graph, x: str, name: str) -> str:
        gain, bias = self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
        return graph("LayerNormalization", x, gain, bias, epsilon=self._config.layer_norm_eps)

    def embeddings(self, graph: _Graph, ids: str, only: Sequence[int] | None = None) -> str:
        """only (Sequence[int] | None): The pieces that `ids` numbers. By default, all."""
        weights, name = self._weights, "embeddings.word_embeddings.weight"
        step = _ROWS_AT_ONCE if only is None else 1
        starts = range(0, self._config.vocab_size, step) if only is None else only
        parts = [_to_int8(weights(name, slice(i, i + step)).T, 127) for i in starts]
        table = numpy.concatenate([rows.T for rows, _ in parts])
        scales = numpy.concatenate([scales for _, scales in parts])[:, None]
        rows = graph("Cast", graph("Gather", table, ids), to=TensorProto.FLOAT)
        words = graph("Mul", rows, graph("Gather", scales, ids))
        positions = weights("embeddings.position_embeddings.weight")
        positions = positions + weights("embeddings.token_type_embeddings.weight")[0]
        positions = positions[_FIRST_POSITIONS[self._config.model_type] :]
        used = graph("Slice", positions, numpy.zeros(1, "int64"), graph("Shape", ids, start=1))
        return self._norm(graph, graph("Add", words, used), "embeddings.LayerNorm")

    def attention(self, graph: _Graph, x: str, layer: str, evening: Array) -> str:
        names = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        weight, bias = self._weights.linear(*names)
        whole, scales = _to_int8(weight * evening[:, None])
        rounded, scale, zero = graph.several(
            3, "DynamicQuantizeLinear", graph("Mul", x, 1 / evening)
        )
        heard = graph(
            "QAttention",
            *(rounded, whole, bias, scale, scales, "", zero, numpy.zeros(len(scales), "int8")),
            num_heads=self._config.num_attention_heads,
            domain=_CONTRIBUTED,
        )
        change = graph.product(heard, *self._weights.linear(f"{layer}.attention.output.dense"))
        return self._norm(graph, graph("Add", change, x), f"{layer}.attention.output.LayerNorm")

    def feed_forward(self, graph: _Graph, x: str, layer: str, evening: Array) -> str:
        weight, bias = self._weights.linear(f"{layer}.intermediate.dense")
        evened = graph("Mul", x, 1 / evening)
        hidden = graph("Gelu", graph.product(evened, weight * evening[:, None], bias))
        # A few pieces have huge activations here, so each is divided by its own peak.
        peak = graph("Max", graph("ReduceMax", hidden, numpy.array([-1])), numpy.float32(1))
        weight, bias = self._weights.linear(f"{layer}.output.dense")
        scaled = graph.product(graph("Mul", hidden, graph("Reciprocal", peak)), weight)
        change = graph("Add", graph("Mul", scaled, peak), bias)
        return self._norm(graph, graph("Add", change, x), f"{layer}.output.LayerNorm")


def _evening(vectors: Array) -> Array:
    """(width,): divisors that pass half of the large dimensions' size on to the weights.

    Left alone, those few would set the one int8 scale of all (Xiao et al. 2023, SmoothQuant).
    """
    peaks = numpy.abs(vectors[0]).max(axis=0)
    return numpy.sqrt(numpy.maximum(peaks / numpy.median(peaks), 1))


def write_graph(checkpoint: Checkpoint, changes: Factors, sample: list[int], path: Path) -> None:
    """sample (list[int]): The pieces of some text, which shows each layer's large dimensions."""
    build, graph = _Builder(checkpoint, changes), _Graph("ids", TensorProto.INT64)
    trial = _Graph("ids", TensorProto.INT64)
    places = numpy.arange(len(sample), dtype="int64")[None]
    (vectors,) = trial.run([build.embeddings(trial, "ids", sample)], ids=places)
    x, outputs = build.embeddings(graph, "ids"), []
    title = f"Preparing {checkpoint.name} for the CPU, once"
    for number in trange(checkpoint.config.num_hidden_layers, desc=title, unit="layer", delay=1):
        for half in (build.attention, build.feed_forward):
            settings = f"encoder.layer.{number}", _evening(vectors)
            x = half(graph, x, *settings)
            trial = _Graph("x", TensorProto.FLOAT)
            (vectors,) = trial.run([half(trial, "x", *settings)], x=vectors)
        outputs.append(x)
    path.write_bytes(graph.finish(outputs))
