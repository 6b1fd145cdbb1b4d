"""Passes over pages. Each writes a file per shard, so that a killed build goes on where it was."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly

from ..errors import WSDError
from ..files import atomic
from ..jobs.engines import Task

Engine = Callable[[Task, Iterable[Any]], Iterator[bytes]]

_DONE = "_SUCCESS"


def pack(content: Any) -> bytes:
    return zlib.compress(srsly.msgpack_dumps(content), 1)


def unpack(path: Path) -> Any:
    try:
        return srsly.msgpack_loads(zlib.decompress(path.read_bytes()))
    except (OSError, zlib.error) as error:
        raise WSDError(
            f"{path} is missing or damaged. Delete its folder and build again."
        ) from error


def shard_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.shard"))


def run_pass(engine: Engine, task: Task, shards: Callable[[], Iterable[Any]], folder: Path) -> None:
    if (folder / _DONE).exists():
        return
    for unfinished in folder.glob(".*.part"):
        unfinished.unlink()
    started: deque[Path] = deque()

    def remaining() -> Iterator[Any]:
        for number, shard in enumerate(shards()):
            if not (path := folder / f"{number:07}.shard").exists():
                started.append(path)
                yield shard

    for output in engine(task, remaining()):
        with atomic(started.popleft()) as scratch:
            scratch.write_bytes(output)
    with atomic(folder / _DONE) as scratch:
        scratch.touch()
