"""Download, unpack and verify the corpora. weasel's own assets do not fail on a bad download."""

import gzip
import lzma
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, NotRequired, TypedDict

import srsly

from .errors import WSDError
from .files import atomic

MAX_FILE_BYTES = 2**30  # Of a file that is taken from an archive.

_BROKEN = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)


class Check(TypedDict):
    """How often `marker` occurs in the files that match a pattern."""

    files: str
    marker: str
    count: int


class Source(TypedDict):
    url: str  # Any number of archives, between spaces.
    folder: str
    holds: list[Check]
    keep: NotRequired[list[str]]  # Patterns for the names of the files to take. By default, all.


def _archive(url: str, mirror: Path | None, scratch: Path) -> Path:
    """The archive of that name in the mirror, or else a download of it."""
    name = url.rpartition("/")[2]
    if mirror and (mirror / name).is_file():
        return mirror / name
    import pooch

    pooch.get_logger().setLevel("WARNING")  # It would ask for a hash, which repacking changes.
    try:
        return Path(pooch.retrieve(url, None, name, scratch, progressbar=True))
    except OSError as error:
        raise WSDError(
            f"Cannot download {url}: {error}. Check the network and try again, or put "
            f"{name} in a folder and name that in SPACY_WSD_MIRROR."
        ) from error


def _problem(folder: Path, source: Source) -> str | None:
    for check in source["holds"]:
        marker = check["marker"].encode()
        count = sum(path.read_bytes().count(marker) for path in folder.glob(check["files"]))
        if count != check["count"]:
            return f"{check['files']} has {count} of {check['marker']!r}, not {check['count']}"
    return None


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | gzip.GzipFile]]:
    """The path, stated size and unread content of each file in a zip, a tar or a gzip file.

    A CoNLL file stands for itself.
    """
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    with zipped.open(info) as file:
                        yield info.filename, info.file_size, file
    elif {".tar", ".tgz"} & set(archive.suffixes):
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile() and (content := tarred.extractfile(member)):
                    yield member.name, member.size, content
    elif archive.suffix == ".conll":
        with archive.open("rb") as plain:
            yield archive.name, 0, plain
    else:
        with gzip.open(archive) as unzipped:
            yield archive.stem, 0, unzipped


def _extract(archives: list[Path], keep: Sequence[str], folder: Path) -> None:
    """Files go into one folder by their own names, since archives differ in their layout.

    Where two have one name, the earlier moves into a numbered subfolder.
    """
    taken = Counter[str]()
    for member, size, content in chain.from_iterable(map(_members, archives)):
        path = folder / PurePosixPath(member.replace("\\", "/")).name
        if path.name.startswith(".") or not any(fnmatch(path.name, wanted) for wanted in keep):
            continue
        if path.parent != folder or path.is_dir():
            raise WSDError(f"An archive has a file named {member!r}. Get another copy of it.")
        if path.exists():
            taken[path.name] += 1
            aside = folder / f"same-name-{taken[path.name]}"
            aside.mkdir(0o755, exist_ok=True)
            path.rename(aside / path.name)
        with path.open("wb") as file:
            while size <= MAX_FILE_BYTES and (block := content.read(2**20)):
                file.write(block)
                size = max(size, file.tell())
        if size > MAX_FILE_BYTES:
            raise WSDError(
                f"{member} would unpack to over {MAX_FILE_BYTES:,} bytes, which is the limit and "
                "more than any corpus's file. Check that its archive is the right one."
            )
        path.chmod(0o644)


def _unpack(archives: list[Path], folder: Path, source: Source, origin: str) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        scratch.chmod(0o755)  # nltk refuses whatever others could write to.
        try:
            _extract(archives, source.get("keep", ["*"]), scratch)
            problem = _problem(scratch, source)
        except _BROKEN as error:
            problem = str(error)
        if problem:
            raise WSDError(f"{origin} is broken or cut off: {problem}. Get a whole copy of it.")


def _mirror() -> Path | None:
    mirror = os.environ.get("SPACY_WSD_MIRROR")
    if mirror and not Path(mirror).is_dir():
        raise WSDError(f"SPACY_WSD_MIRROR names {mirror}, which is no folder. Correct or unset it.")
    return Path(mirror) if mirror else None


def fetch_source(name: str, source: Source, assets: Path) -> Path:
    """Put one source into `assets`.

    SPACY_WSD_MIRROR may hold its archives as they are published, or all in one that is `name`.
    """
    mirror, folder, urls = _mirror(), assets / source["folder"], source["url"].split()
    if folder.is_dir() and not _problem(folder, source):
        return folder
    if mirror and (mirror / name).exists():
        _unpack([mirror / name], folder, source, str(mirror / name))
    elif urls:
        with tempfile.TemporaryDirectory() as scratch:
            archives = [_archive(url, mirror, Path(scratch)) for url in urls]
            origins = (
                str(archive) if archive.parent == mirror else f"The download of {url}"
                for url, archive in zip(urls, archives, strict=True)
            )
            _unpack(archives, folder, source, " or ".join(origins))
    else:
        raise WSDError(
            f"{name} has no public address. Put its files directly in {folder}, or put an archive "
            "of that name in a folder and name that in SPACY_WSD_MIRROR."
        )
    return folder


def fetch(sources: Path, assets: Path) -> None:
    """Fetch and verify all that a file such as assets/sources.yml lists."""
    for name, source in srsly.read_yaml(sources).items():
        print(f"Verified {fetch_source(name, source, assets)}")
