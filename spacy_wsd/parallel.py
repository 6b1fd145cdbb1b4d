"""Ordered parallel maps that, unlike `Executor.map`, do not read all of their input first."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")


def submit_ahead(
    pool: Executor, function: Callable[[In], Out], items: Iterable[In], ahead: int
) -> Iterator[Out]:
    """Keep at most `ahead` items waiting in the pool, and shut it down at the end."""
    pending: deque[Future[Out]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def submit_as_they_come(
    pool: Executor, function: Callable[[In], Out], items: Iterable[In], ahead: int
) -> Iterator[Out]:
    """As `submit_ahead`, for items that may be slow to come or end in an error.

    A thread of its own draws them, so that neither holds back the results of those before.
    """
    pending: SimpleQueue[Future[Out] | BaseException | None] = SimpleQueue()
    room = Semaphore(ahead)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(function, item))
                room.acquire()
        except BaseException as error:
            pending.put(error)
        pending.put(None)

    Thread(target=feed, daemon=True).start()
    try:
        while (future := pending.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            yield future.result()
            room.release()
    finally:
        pool.shutdown(cancel_futures=True)
        room.release()  # The thread ends when the pool refuses its next item.


def map_ahead(function: Callable[[In], Out], items: Iterable[In], threads: int) -> Iterator[Out]:
    if threads == 1:
        return map(function, items)
    return submit_ahead(ThreadPoolExecutor(threads), function, items, 2 * threads)
