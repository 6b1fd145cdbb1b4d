"""Export any encoder as an int8 ONNX graph: `python -m ...quantize FOLDER LAYERS ADAPTERS OUTPUT`.

This runs in a process of its own, which takes the exporter's memory and logging away with it.
"""

import sys
import tempfile
from pathlib import Path

import numpy
import onnx
import onnxruntime
import torch
from onnx.helper import make_node
from onnx.numpy_helper import from_array
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file

from .adapters import merge
from .checkpoint import Checkpoint

_LEAST_COSINE = 0.9


class _HiddenLayers(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module):
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.encoder(input_ids=ids, output_hidden_states=True).hidden_states[1:])


def _scale_rows(graph: onnx.GraphProto) -> None:
    """Divide each piece by its own peak before the second feed-forward product, and undo it after.

    A few pieces have huge activations there. Left alone, they set the one int8 scale of the
    whole window, and the other pieces lose most of their precision.
    """
    shapes = {weight.name: weight.dims for weight in graph.initializer}
    graph.initializer.append(from_array(numpy.array([-1], "int64"), "last_axis"))
    graph.initializer.append(from_array(numpy.array(1, "float32"), "least_peak"))
    nodes = []
    for node in graph.node:
        shape = shapes.get(node.input[1], []) if node.op_type == "MatMul" else []
        if len(shape) != 2 or shape[0] <= shape[1]:
            nodes.append(node)
            continue
        (x, weight), (y,) = node.input, node.output
        nodes += [
            make_node("ReduceMax", [x, "last_axis"], [f"{y}.max"]),
            make_node("Max", [f"{y}.max", "least_peak"], [f"{y}.peak"]),
            make_node("Reciprocal", [f"{y}.peak"], [f"{y}.inverse"]),
            make_node("Mul", [x, f"{y}.inverse"], [f"{y}.in"]),
            make_node("MatMul", [f"{y}.in", weight], [f"{y}.out"], name=node.name),
            make_node("Mul", [f"{y}.out", f"{y}.peak"], [y]),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)


def quantize(folder: Path, layers: int, adapters: Path, output: Path) -> None:
    checkpoint = Checkpoint(folder.name, None, folder, layers)
    eager = checkpoint.load_torch(attn_implementation="eager")
    model = _HiddenLayers(merge(eager, load_file(adapters))).eval()
    del eager
    ids = torch.arange(24)[None] * 97 % (checkpoint.config.vocab_size - 5) + 5
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        exported = str(Path(scratch, "float32.onnx"))
        torch.onnx.export(
            model,
            (ids[:, :11],),
            exported,
            input_names=["ids"],
            dynamic_axes={"ids": {0: "batch", 1: "pieces"}},
            opset_version=20,
            dynamo=False,
        )
        expected = model(ids)[-1]
        del model
        exported_model = onnx.load(exported)
    _scale_rows(exported_model.graph)
    quantize_dynamic(
        exported_model,
        output,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,  # Full-range weights overflow on processors without VNNI.
        weight_type=QuantType.QInt8,
    )
    # Tracing can bake the example's length into the graph, so the check uses another length.
    actual = onnxruntime.InferenceSession(output).run(None, {"ids": ids.numpy()})[-1]
    cosine = float(torch.cosine_similarity(expected, torch.from_numpy(actual), dim=-1).mean())
    if cosine < _LEAST_COSINE:
        sys.exit(f"its vectors differ from float32, at cosine {cosine:.2f}")


if __name__ == "__main__":
    quantize(Path(sys.argv[1]), int(sys.argv[2]), *map(Path, sys.argv[3:]))
