"""Where a job's output goes: one stream, or a folder of shards that a later run can finish."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from pathlib import Path

from tqdm import tqdm

from ..files import atomic
from ..shards import write_shards
from .annotator import Shard
from .formats import Format

Engine = Callable[[Iterable[Shard]], Iterator[bytes]]


def _run(engine: Engine, shards: Iterable[Shard], quiet: bool = False) -> Iterator[bytes]:
    """Each shard's output, while standard error shows progress."""
    sizes: deque[int] = deque()

    def feed() -> Iterator[Shard]:
        for shard in shards:
            sizes.append(sum(len(record.text.split()) for record in shard))
            yield shard

    with tqdm(
        desc="Annotating", unit=" words", unit_scale=True, delay=2, disable=quiet
    ) as progress:
        for output in engine(feed()):
            yield output
            progress.update(sizes.popleft())


def write_stdout(engine: Engine, shards: Iterable[Shard], form: Format) -> None:
    stream, on_screen = sys.stdout.buffer, sys.stdout.isatty()
    with redirect_stdout(sys.stderr):  # Ray prints there, as when a node dies.
        for chunk in form.join(_run(engine, shards, quiet=on_screen)):
            stream.write(chunk)
            stream.flush()


def write_file(engine: Engine, shards: Iterable[Shard], form: Format, path: Path) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.writelines(form.join(_run(engine, shards)))


def write_folder(
    engine: Engine, shards: Iterable[Shard], form: Format, folder: Path, fingerprint: str
) -> None:
    """Each shard is a whole file of its format."""

    def work(remaining: Iterable[Shard]) -> Iterator[bytes]:
        return (b"".join(form.join([output])) for output in _run(engine, remaining))

    def content(shard: Shard) -> str:
        return json.dumps([vars(record) for record in shard])

    write_shards(folder, shards, work, job=fingerprint, content=content, suffix=form.suffix)
