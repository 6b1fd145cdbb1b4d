"""Ordered parallel maps that, unlike `Executor.map`, do not read all of their input first."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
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


def map_ahead(function: Callable[[In], Out], items: Iterable[In], threads: int) -> Iterator[Out]:
    if threads == 1:
        return map(function, items)
    return submit_ahead(ThreadPoolExecutor(threads), function, items, 2 * threads)
