"""A folder of shards, which one job owns and a later run of that job can finish.

A shard's name holds its number and a hash of its job and its input, so one that exists is done.
The file `_SUCCESS` holds the job's hash, and says that all are.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from .errors import WSDError
from .files import DONE_FILE, SHARD_NAME, atomic, digest

Shard = TypeVar("Shard")

_LOCK_FILE = ".spacy-wsd.lock"
_HASH_LENGTH = 8


def shard_files(folder: Path, suffix: str = ".shard") -> list[Path]:
    return sorted(folder.glob(f"[!.]*{suffix}"))


def _hash(value: object) -> str:
    return digest(value)[:_HASH_LENGTH]


def _foreign(path: Path) -> WSDError:
    return WSDError(
        f"{path} was made from other input or with other settings, or by another program. "
        "Use a new folder, or delete this file and the shards after it."
    )


def _finished_shards(folder: Path, job: str) -> dict[int, Path]:
    """By their numbers. A folder with any other job's output is refused."""
    finished = {}
    for path in sorted(folder.glob("part-[0-9]*")):
        name = SHARD_NAME.fullmatch(path.name)
        if not (name and name["hash"].startswith(job)):
            raise _foreign(path)
        finished[int(name["number"])] = path
    if (done := folder / DONE_FILE).exists() and done.read_bytes() != job.encode():
        raise _foreign(done)
    return finished


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Keep other jobs out. The system frees the lock of a job that is killed."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise WSDError(
            f"Another job is writing to {folder}. Wait for it to end, or use another folder."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # On Windows it is the release that deletes the file.
            (folder / _LOCK_FILE).unlink()
        lock.release()
        with suppress(OSError):  # Only folders that were made here and stayed empty go.
            for path in missing:
                path.rmdir()


def write_shards(
    folder: Path,
    shards: Iterable[Shard],
    work: Callable[[Iterable[Shard]], Iterable[bytes]],
    *,
    job: str = "",
    content: Callable[[Shard], object] | None = None,
    suffix: str = ".shard",
) -> None:
    """Write a file for each shard that has none yet. A job that is refused changes nothing.

    work: Gives the bytes of each shard that it is handed, in order. It may read ahead.
    job (str): All that decides the output, apart from what `content` gives.
    content: A shard's input as plain data, to tell whether its file is still right. Without it,
        `job` or the folder's name must cover the input, and a finished job reads no shard.
    """
    job, done = _hash(job), folder / DONE_FILE
    with _alone_in(folder), ExitStack() as unconfirmed:
        unchecked = _finished_shards(folder, job)
        if content is None and done.exists():
            return
        debris = [*folder.glob(".part-*.part"), *folder.glob(f".{DONE_FILE}.*.part")]
        started: deque[Path] = deque()

        def remaining() -> Iterator[Shard]:
            for number, shard in enumerate(shards):
                path = folder / f"part-{number:06}-{job}{_hash(content and content(shard))}{suffix}"
                if number not in unchecked:
                    started.append(path)
                    yield shard
                elif unchecked[number] == path:
                    del unchecked[number]
                else:
                    raise _foreign(unchecked[number])

        rest = remaining()
        first = list(islice(rest, 1))  # With nothing to do, no worker is started.
        for output in work(chain(first, rest)) if first else ():
            unconfirmed.enter_context(atomic(started.popleft())).write_bytes(output)
            # A shard that fills a gap waits until those after it have proved to be this job's.
            if not unchecked:
                done.unlink(missing_ok=True)
                unconfirmed.close()
        if unchecked:
            raise _foreign(min(unchecked.values()))
        unconfirmed.close()
        for path in debris:
            path.unlink()
        if not done.exists():
            with atomic(done) as scratch:
                scratch.write_text(job)
