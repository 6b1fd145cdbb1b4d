"""Atomic writes, content hashes and the per-user cache."""

import gzip
import hashlib
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import srsly
from platformdirs import user_cache_path

from .errors import WSDError


def user_cache(*parts: str) -> Path:
    """A path in the cache of prepared encoders, which SPACY_WSD_CACHE moves."""
    return Path(os.environ.get("SPACY_WSD_CACHE") or user_cache_path("spacy-wsd"), *parts)


def digest(*values: object) -> str:
    """A short, stable hash of plain data and arrays."""
    return hashlib.sha256(srsly.msgpack_dumps(values)).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
