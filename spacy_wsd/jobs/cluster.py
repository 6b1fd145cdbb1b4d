"""A pool of Ray actors that outlives its workers and their nodes. Only this module imports Ray."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from queue import SimpleQueue
from threading import Lock
from typing import Any
from unittest.mock import patch

import ray
from ray.actor import ActorHandle
from ray.exceptions import RayError, RayTaskError

from ..errors import WSDError

_SPARE_ATTEMPTS = 3


class _RayWorker:
    """Starting is a call of its own, so that an error in it is not mistaken for a death."""

    def __init__(self, start: Callable[[], Callable[[Any], bytes]]):
        self._start = start
        self._work: Callable[[Any], bytes] | None = None

    def start(self) -> None:
        self._work = self._work or self._start()

    def work(self, shard: Any) -> bytes:
        self.start()
        assert self._work
        return self._work(shard)


class RayPool(ThreadPoolExecutor):
    """Each thread sees one shard through, on as many actors in turn as that takes.

    Only an actor that has started is given work. Ray's own restarts would keep a shard waiting
    for its actor, for ever if a lost node leaves no room for it.
    """

    def __init__(self, start: Callable[[], Callable[[Any], bytes]], size: int, gpus: int):
        super().__init__(size)
        self._start, self._size = start, size
        self._actor_class = ray.remote(num_cpus=1, num_gpus=gpus)(_RayWorker)
        self._actors: set[ActorHandle] = set()
        self._ready: SimpleQueue[ActorHandle | None] = SimpleQueue()
        self._lock = Lock()
        self._closed = False

    def _take(self) -> ActorHandle:
        with self._lock:
            if self._ready.empty() and len(self._actors) < self._size and not self._closed:
                new = self._actor_class.remote(self._start)
                self._actors.add(new)
                new.start.remote().future().add_done_callback(lambda _: self._ready.put(new))
        if (actor := self._ready.get()) is None:
            raise RuntimeError("The pool is closed.")
        return actor

    def work(self, shard: Any) -> bytes:
        # One lost node can leave the whole pool dead, and this shard may be the one to find out.
        for _ in range(self._size + _SPARE_ATTEMPTS):
            actor = self._take()
            try:
                output = ray.get(actor.work.remote(shard))
            except RayTaskError as error:
                self._ready.put(actor)
                raise error.cause from error
            except RayError as error:
                cause = str(error).strip().partition("\n")[0]
                with self._lock:
                    self._actors.discard(actor)
                    ray.kill(actor)
            else:
                self._ready.put(actor)
                return output
        raise WSDError(
            f"Ray's workers keep dying: {cause} Check that every node has spacy-wsd and enough "
            "memory, or use fewer --workers."
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        with self._lock:
            self._closed = True
            for actor in self._actors:
                ray.kill(actor)
        for _ in range(self._size):
            self._ready.put(None)
        super().shutdown(wait)


def without_usage_server() -> AbstractContextManager[object]:
    """Even with its dashboard and usage statistics off, a new Ray starts the process that serves
    them, which then asks the clouds' metadata addresses where it is. No setting prevents that.
    """
    if os.environ.get("RAY_USAGE_STATS_ENABLED") != "0":
        return nullcontext()
    return patch("ray._private.node.Node.start_api_server")


def connect(address: str, workers: int | None, gpus: int) -> int:
    """Join a cluster, or start one if the address is "local". Return the number of workers."""
    local = {"include_dashboard": False} if address == "local" else {}
    try:
        with without_usage_server():
            ray.init(address, logging_level="ERROR", log_to_driver=False, **local)
    except (ConnectionError, ValueError) as error:
        raise WSDError(f"Cannot reach Ray at {address}: {error} Check the address.") from error
    resource = "GPU" if gpus else "CPU"
    available = int(ray.cluster_resources().get(resource, 0))
    if not available and (local or not workers):
        ray.shutdown()
        raise WSDError(
            f"Ray at {address} has no {resource}. Add a node that has one, or if the cluster "
            "grows on demand, say how many to wait for with --workers."
        )
    return workers or available


def disconnect() -> None:
    ray.shutdown()
