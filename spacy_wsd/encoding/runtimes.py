"""Runtimes: piece ids (batch, pieces) in, one array (batch, pieces, width) per layer out."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy
from safetensors.numpy import save_file
from thinc.api import get_torch_default_device

from ..cache import cached
from ..errors import WSDError
from ..files import digest, user_cache
from .adapters import Factors, merge
from .checkpoint import Checkpoint
from .pieces import PieceTokenizer

RUNTIMES = ("auto", "int8", "torch")
GRAPH_VERSION = 2  # It changes whenever the graph's vectors do.
_MOST_THREADS_IN_A_CALL = 4  # One window is too little work for more.
_CALLS_BEFORE_CLOSING = 100  # Opening a session again takes as long as about five.
_SAMPLE = (
    "The old mill stood by the river, and in 1890 it employed 40 people. Nobody knows why it "
    'closed! "We were told to go home," Mary Smith wrote; she left for London the next day.'
)


class Runtime(Protocol):
    parallel_calls: int

    def __call__(self, ids: numpy.ndarray, alone: bool = False) -> list[numpy.ndarray]:
        """alone (bool): No other call is under way, so this one may take all threads."""
        ...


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
    from .bert_graph import has_bert_layout, write_graph

    if has_bert_layout(checkpoint.config):
        write_graph(checkpoint, changes, PieceTokenizer(checkpoint).framed(_SAMPLE), path)
    else:
        _export_graph(checkpoint, changes, path)


def _export_graph(checkpoint: Checkpoint, changes: Factors, path: Path) -> None:
    print(f"Preparing {checkpoint.name} for the CPU, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        save_file(changes, adapters := Path(scratch, "adapters.safetensors"))
        command = [sys.executable, "-m", f"{__package__}.quantize"]
        layers = str(checkpoint.config.num_hidden_layers)
        result = subprocess.run(
            [*command, checkpoint.folder, layers, adapters, path], capture_output=True, text=True
        )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise WSDError(
            f"Cannot prepare {checkpoint.name} for int8: {cause}. "
            'Set the encoder\'s runtime = "torch".'
        )


def _open_graph(threads: int, path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(
        path,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # Slower than the two steps that it fuses.
    )


class Int8Runtime:
    """ONNX Runtime, on a graph that is prepared once per encoder and adapters, and then cached.

    Calls run side by side, on a thread each, which beats threads within a call. A call that is
    alone gets a second session that has all threads. Both give the same numbers. Each holds all
    weights, so one that has long been idle is closed.
    """

    def __init__(self, checkpoint: Checkpoint, changes: Factors):
        name = digest(checkpoint.digest, changes) if changes else checkpoint.digest
        self._graph = user_cache("int8", f"{name}.v{GRAPH_VERSION}.onnx")
        self._prepare = partial(_prepare_graph, checkpoint, changes)
        self._sessions: dict[int, Any] = {}
        self._streak = 0, 0  # The threads of the last call, and how many in a row have had them.
        self._opening, self._process = Lock(), os.getpid()
        self.parallel_calls = thread_count()

    def _session(self, threads: int) -> Any:
        last, calls = self._streak
        self._streak = threads, calls + 1 if threads == last else 1
        if (session := self._sessions.get(threads)) is None:
            with self._opening:
                if (session := self._sessions.get(threads)) is None:
                    read = partial(_open_graph, threads)
                    session = cached(self._graph, self._prepare, read, exclusive=True)
                    self._sessions[threads] = session
        # A forked process must not close a session, and so wait for threads that it lacks.
        if self._streak[1] == _CALLS_BEFORE_CLOSING and os.getpid() == self._process:
            self._sessions = {threads: session}
        return session

    def __call__(self, ids: numpy.ndarray, alone: bool = False) -> list[numpy.ndarray]:
        alone = alone and os.getpid() == self._process  # A session's threads do not survive a fork.
        threads = min(self.parallel_calls, _MOST_THREADS_IN_A_CALL) if alone else 1
        return self._session(threads).run(None, {"ids": ids})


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

    def __call__(self, ids: numpy.ndarray, alone: bool = False) -> list[numpy.ndarray]:
        import torch

        with torch.inference_mode():
            inputs = torch.from_numpy(ids).to(self._device)
            layers = self._model(input_ids=inputs, output_hidden_states=True).hidden_states[1:]
            return list(torch.stack(layers).float().cpu().numpy())
