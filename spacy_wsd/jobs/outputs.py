"""Where a job's output goes: one stream, or a folder of shards that a later run can finish."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from ..files import atomic
from ..shards import write_shards
from .annotator import Shard
from .formats import DocBinFormat, TextFormat

Engine = Callable[[Iterable[Shard]], Iterator[bytes]]
Format = TextFormat | DocBinFormat


def _run(engine: Engine, shards: Iterable[Shard]) -> Iterator[tuple[Shard, bytes]]:
    """Each shard with its output, while standard error shows progress."""
    started: deque[Shard] = deque()

    def feed() -> Iterator[Shard]:
        for shard in shards:
            started.append(shard)
            yield shard

    with tqdm(desc="Annotating", unit=" words", unit_scale=True, delay=2) as progress:
        for output in engine(feed()):
            shard = started.popleft()
            yield shard, output
            progress.update(sum(len(record.text.split()) for record in shard.records))


def write_stream(engine: Engine, shards: Iterable[Shard], form: Format, path: Path | None) -> None:
    chunks = form.join(output for _, output in _run(engine, shards))
    if path is None:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
    else:
        with atomic(path) as scratch, scratch.open("wb") as file:
            file.writelines(chunks)


def write_folder(
    engine: Engine, shards: Iterable[Shard], form: Format, folder: Path, fingerprint: str
) -> None:
    """Each shard is a whole file of its format."""

    def work(remaining: Iterable[Shard]) -> Iterator[bytes]:
        return (b"".join(form.join([output])) for _, output in _run(engine, remaining))

    def content(shard: Shard) -> str:
        return json.dumps([(record.text, record.fields) for record in shard.records])

    write_shards(folder, shards, work, job=fingerprint, content=content, suffix=form.suffix)
