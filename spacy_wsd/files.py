"""Atomic writes, content hashes and the per-user cache."""

import gzip
import hashlib
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import srsly
from platformdirs import user_cache_path

from .errors import WSDError

# What a job writes into its folder of shards.
DONE_FILE = "_SUCCESS"
SHARD_NAME = re.compile(r"part-(?P<number>\d{6,})-(?P<hash>[0-9a-f]{10,})\.\w+")


def user_cache(*parts: str) -> Path:
    """A path in the cache of prepared encoders, which SPACY_WSD_CACHE moves."""
    return Path(os.environ.get("SPACY_WSD_CACHE") or user_cache_path("spacy-wsd"), *parts)


def digest(*values: object) -> str:
    """A short, stable hash of plain data and arrays."""
    return hashlib.sha256(srsly.msgpack_dumps(values)).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_within(path: Path, place: Path) -> bool:
    """Whether `path` is `place` or lies below it, whatever links or spellings lead to them."""
    if not (place.is_file() or place.is_dir()):
        return False
    path = Path(os.path.realpath(path))
    return any(step.exists() and step.samefile(place) for step in (path, *path.parents))


def protect_inputs(output: Path | None, inputs: Iterable[Path | str | None]) -> None:
    """Refuse to write a file or replace a folder if that would destroy an input or a job's shard.

    inputs: All that the command reads. A folder stands for all that is in it already. What is no
        path, such as None or the name of a shipped model, is passed over.
    """
    if output is None:
        return
    if output.name == DONE_FILE or (SHARD_NAME.fullmatch(output.name) and output.exists()):
        raise WSDError(f"{output} belongs to a job's folder of shards. Write to another file.")
    if not (output.is_file() or (output.is_dir() and any(output.iterdir()))):
        return
    for source in (Path(name) for name in inputs if name and os.path.exists(name)):
        if _is_within(output, source):
            relation = "is also an input" if output.samefile(source) else f"is part of {source}"
        elif _is_within(source, output):
            relation = f"holds the input {source}"
        else:
            continue
        raise WSDError(
            f"{output} {relation}, and would be overwritten. Write to another place, or if it is "
            "only an earlier output, delete it first."
        )


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block ends well."""
    if path.is_char_device() or path.is_fifo():  # Such as /dev/null, which must not be replaced.
        yield path
        return
    path = path.resolve()
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WSDError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    try:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            old = path.rename(scratch.with_suffix(".old"))
            scratch.rename(path)
            _remove(old)
        else:
            scratch.replace(path)
    finally:
        _remove(scratch)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The text of a file, without its byte order mark and with plain newlines."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding=encoding) as file:
            return file.read().removeprefix("\ufeff")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise WSDError(f"{path} is not whole gzip data. Get a whole copy of it.") from error
    except LookupError as error:
        raise WSDError(f"{path}: {error}. Save the file as UTF-8, and declare that.") from error
    except OSError as error:
        raise WSDError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = encoding.upper()
        raise WSDError(f"{path}, line {line}: not {name} text. Save the file as {name}.") from error
