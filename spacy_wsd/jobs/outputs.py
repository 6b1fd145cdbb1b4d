"""Where a job's output goes: one stream, or a folder of shards that a later run can finish."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from ..errors import WSDError
from ..files import atomic, digest
from .annotator import Shard
from .formats import DocBinFormat, TextFormat

Engine = Callable[[Iterable[Shard]], Iterator[bytes]]
Format = TextFormat | DocBinFormat

DONE_FILE = "_SUCCESS"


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


def write_shards(
    engine: Engine, shards: Iterable[Shard], form: Format, folder: Path, fingerprint: str
) -> None:
    """A shard's name holds a hash of its job and its records, so one that exists is done."""
    existing = {path.name.split("-")[1]: path for path in folder.glob("part-*-*")}
    for unfinished in (*folder.glob(".part-*.part"), *folder.glob(DONE_FILE)):
        unfinished.unlink()

    def path_of(shard: Shard) -> Path:
        content = json.dumps([(record.text, record.fields) for record in shard.records])
        return folder / f"part-{shard.number:06}-{digest(fingerprint, content)[:10]}{form.suffix}"

    def remaining() -> Iterator[Shard]:
        for shard in shards:
            found = existing.pop(f"{shard.number:06}", None)
            if found is None:
                yield shard
            elif found != path_of(shard):
                raise _foreign(found)

    for shard, output in _run(engine, remaining()):
        with atomic(path_of(shard)) as scratch:
            scratch.write_bytes(b"".join(form.join([output])))
    if existing:
        raise _foreign(min(existing.values()))
    with atomic(folder / DONE_FILE) as scratch:
        scratch.touch()


def _foreign(path: Path) -> WSDError:
    return WSDError(
        f"{path} was made from other input or with other settings. "
        "Use a new folder, or delete this shard and those after it."
    )
