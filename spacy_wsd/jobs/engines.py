"""Engines map a job's shards to their output, in order, and read only a little ahead."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, Protocol

from ..encoding.runtimes import thread_count
from ..errors import WSDError
from ..parallel import submit_as_they_come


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
        yield from submit_as_they_come(pool, partial(_work, task), shards, 2 * workers)
    except BrokenProcessPool as error:
        raise WSDError("A worker was killed, perhaps for lack of memory. Use fewer.") from error


def _start_on_one_core(task: Task) -> Callable[[Any], bytes]:
    os.environ.setdefault("SPACY_WSD_THREADS", "1")
    return task.start()


def on_ray(
    task: Task, shards: Iterable[Any], workers: int | None, address: str, gpus: int = 0
) -> Iterator[bytes]:
    """One model per worker. The driver reads and writes the shards."""
    if address == "local":
        # Despite its name, this is what keeps Ray on loopback on Linux too. Ray reads it on import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        from . import cluster
    except ImportError as error:
        raise WSDError("This needs Ray. Install spacy-wsd's `ray` extra.") from error
    size = cluster.connect(address, workers, gpus)
    try:
        pool = cluster.RayPool(partial(_start_on_one_core, task), size, gpus)
        yield from submit_as_they_come(pool, pool.work, shards, 4 * size)
    finally:
        cluster.disconnect()
