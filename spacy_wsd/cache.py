"""The one way to keep what is slow to make: a file named for all that decides its content."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from .files import atomic

Value = TypeVar("Value")


def cached(
    path: Path,
    write: Callable[[Path], object],
    read: Callable[[Path], Value],
    *,
    exclusive: bool = False,
) -> Value:
    """Read `path`. If it is missing or `read` finds it damaged, write it first, atomically.

    exclusive (bool): Other processes wait for this one, and do not each make the file.
    """
    with suppress(Exception):  # Each reader has exceptions of its own for a damaged file.
        return read(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")) if exclusive else nullcontext():
        if exclusive:  # Another process may have made it while this one waited.
            with suppress(Exception):
                return read(path)
        with atomic(path) as scratch:
            write(scratch)
    return read(path)
