"""Runtimes: piece ids (batch, pieces) in, one array (batch, pieces, width) per layer out."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy
from safetensors.numpy import save_file
from thinc.api import get_torch_default_device

from ..cache import cached
from ..errors import WSDError
from ..files import digest, user_cache
from .adapters import Factors, merge
from .checkpoint import Checkpoint

RUNTIMES = ("auto", "int8", "torch")
_GRAPH_VERSION = 1  # If the graph's vectors change, the feature cache's version must too.


class Runtime(Protocol):
    parallel_calls: int

    def __call__(self, ids: numpy.ndarray) -> list[numpy.ndarray]: ...


def thread_count() -> int:
    """How many threads the encoder may use: SPACY_WSD_THREADS, or as many as torch would."""
    import torch

    value = os.environ.get("SPACY_WSD_THREADS") or str(torch.get_num_threads())
    if not value.isdecimal() or int(value) < 1:
        raise WSDError(f"SPACY_WSD_THREADS is {value!r}. Set it to a whole number from 1.")
    return int(value)


def current_device() -> str:
    return str(get_torch_default_device())


def precision(runtime: str, device: str) -> str:
    """The arithmetic that a `runtime` setting means on a device."""
    if runtime == "int8" or (runtime == "auto" and device == "cpu"):
        return "int8"
    return "float32" if device == "cpu" else "float16"


def _prepare_graph(checkpoint: Checkpoint, changes: Factors, path: Path) -> None:
    print(f"Preparing {checkpoint.name} for the CPU, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        save_file(changes, adapters := Path(scratch, "adapters.safetensors"))
        command = [sys.executable, "-m", f"{__package__}.quantize"]
        result = subprocess.run(
            [*command, checkpoint.folder, adapters, path], capture_output=True, text=True
        )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise WSDError(
            f"Cannot prepare {checkpoint.name} for int8: {cause}. "
            'Set the encoder\'s runtime = "torch".'
        )


def _open_graph(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Calls run side by side. That beats threads within a call, and it survives a fork.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(
        path,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # Slower than the two steps that it fuses.
    )


class Int8Runtime:
    """ONNX Runtime, on a graph that is prepared once per encoder and adapters, and then cached."""

    def __init__(self, checkpoint: Checkpoint, changes: Factors):
        name = digest(checkpoint.digest, changes) if changes else checkpoint.digest
        graph = user_cache("int8", f"{name}.v{_GRAPH_VERSION}.onnx")
        self.parallel_calls = thread_count()
        prepare = partial(_prepare_graph, checkpoint, changes)
        self._session = cached(graph, prepare, _open_graph, exclusive=True)

    def __call__(self, ids: numpy.ndarray) -> list[numpy.ndarray]:
        return self._session.run(None, {"ids": ids})


def set_torch_threads() -> None:
    import torch

    torch.set_num_threads(thread_count())
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class TorchRuntime:
    """The reference: float32 on a CPU, and half precision on a GPU."""

    parallel_calls = 1

    def __init__(self, checkpoint: Checkpoint, changes: Factors, device: str):
        import torch

        set_torch_threads()
        self._device = device
        model = merge(checkpoint.load_torch(), changes)
        self._model = model.to(device, getattr(torch, precision("torch", device)))

    def __call__(self, ids: numpy.ndarray) -> list[numpy.ndarray]:
        import torch

        with torch.inference_mode():
            inputs = torch.from_numpy(ids).to(self._device)
            layers = self._model(input_ids=inputs, output_hidden_states=True).hidden_states[1:]
            return list(torch.stack(layers).float().cpu().numpy())
