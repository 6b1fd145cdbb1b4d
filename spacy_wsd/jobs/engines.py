"""Engines map a job's shards to their output, in order, and read only a little ahead."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, Protocol

from spacy.util import minibatch

from ..encoding.runtimes import thread_count
from ..errors import WSDError
from ..parallel import submit_ahead

# Ray Data cannot draw from a generator, so it gets waves of this many shards per worker.
_WAVE_SHARDS = 200


class Task(Protocol):
    """A small, hashable description of a job. Each worker starts it once."""

    def start(self) -> Callable[[Any], bytes]: ...

    def __hash__(self) -> int: ...


def _start_worker(threads: int) -> None:
    os.environ["SPACY_WSD_THREADS"] = str(threads)

    def end_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


@cache
def _started(task: Task) -> Callable[[Any], bytes]:
    return task.start()


def _work(task: Task, shard: Any) -> bytes:
    return _started(task)(shard)


def on_processes(task: Task, shards: Iterable[Any], workers: int) -> Iterator[bytes]:
    threads = max(1, thread_count() // workers)
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (threads,))
    try:
        yield from submit_ahead(pool, partial(_work, task), shards, 2 * workers)
    except BrokenProcessPool as error:
        raise WSDError("A worker was killed, perhaps for lack of memory. Use fewer.") from error


class _RayWorker:
    def __init__(self, task: Task):
        os.environ.setdefault("SPACY_WSD_THREADS", "1")
        self._work = task.start()

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"output": self._work(pickle.loads(row["shard"]))}  # The driver pickled it.


def on_ray(
    task: Task, shards: Iterable[Any], workers: int | None, address: str, gpus: int = 0
) -> Iterator[bytes]:
    """One model per worker. The driver reads and writes the shards."""
    if address == "local":
        # Despite its name, this is what keeps Ray on loopback on Linux too. Ray reads it on import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray.data
    except ImportError as error:
        raise WSDError("This needs Ray. Install spacy-wsd's `ray` extra.") from error
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    local = {"include_dashboard": False}
    try:
        ray.init(address, logging_level="ERROR", **(local if address == "local" else {}))
    except (ConnectionError, ValueError) as error:
        raise WSDError(f"Cannot reach Ray at {address}: {error} Check the address.") from error
    try:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        workers = workers or max(1, int(ray.cluster_resources().get("GPU" if gpus else "CPU", 0)))
        for wave in minibatch(shards, _WAVE_SHARDS * workers):
            rows = [{"shard": pickle.dumps(shard)} for shard in wave]
            outputs = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
                _RayWorker,
                fn_constructor_args=(task,),
                compute=ray.data.ActorPoolStrategy(size=min(workers, len(rows))),
                num_cpus=1,
                num_gpus=gpus,
            )
            yield from (row["output"] for row in outputs.iter_rows())
    finally:
        ray.shutdown()
