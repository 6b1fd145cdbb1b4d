"""Download, unpack and verify the corpora. weasel's own assets do not fail on a bad download."""

import gzip
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly
from tqdm import tqdm

from .errors import WSDError
from .files import atomic

_BROKEN = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)


def _download(url: str, path: Path, name: str) -> None:
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm.wrapattr(response, "read", total=size or None, desc=path.name) as stream:
                shutil.copyfileobj(stream, file)
    except (OSError, HTTPException) as error:
        raise WSDError(
            f"Cannot download {url}: {error}. Check the network and try again, or put "
            f"{name} in a folder and name that in SPACY_WSD_MIRROR."
        ) from error


def _problem(folder: Path, source: dict[str, Any]) -> str | None:
    for check in source["holds"]:
        marker = check["marker"].encode()
        count = sum(path.read_bytes().count(marker) for path in folder.glob(check["files"]))
        if count != check["count"]:
            return f"{check['files']} has {count} of {check['marker']!r}, not {check['count']}"
    return None


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file in a zip, a tar or a gzip file."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from ((m.filename, zipped.read(m)) for m in zipped.infolist() if not m.is_dir())
    elif archive.name.endswith((".tgz", ".tar.gz", ".tar.xz")):
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile() and (file := tarred.extractfile(member)):
                    yield member.name, file.read()
    else:
        yield archive.stem, gzip.decompress(archive.read_bytes())


def _unpack(archives: list[Path], folder: Path, source: dict[str, Any], origin: str) -> None:
    """Files go into one folder by their own names, since archives differ in their layout."""
    with atomic(folder) as scratch:
        scratch.mkdir()
        scratch.chmod(0o755)  # nltk refuses whatever others could write to.
        try:
            for member, content in (found for archive in archives for found in _members(archive)):
                name = Path(member).name
                wanted = any(fnmatch(name, pattern) for pattern in source.get("keep", "*"))
                if wanted and not name.startswith("."):
                    (scratch / name).write_bytes(content)
                    (scratch / name).chmod(0o644)
            problem = _problem(scratch, source)
        except _BROKEN as error:
            problem = str(error)
        if problem:
            raise WSDError(f"{origin} is broken or cut off: {problem}. Get a whole copy of it.")


def _from_upstream(name: str, folder: Path, source: dict[str, Any]) -> None:
    urls = source["url"].split()
    if not urls:
        raise WSDError(
            f"{name} has no public address. Put its files directly in {folder}, or put the archive "
            "in a folder and name that in SPACY_WSD_MIRROR."
        )
    with tempfile.TemporaryDirectory() as scratch:
        archives = [Path(scratch, url.rpartition("/")[2]) for url in urls]
        for url, archive in zip(urls, archives, strict=True):
            _download(url, archive, name)
        _unpack(archives, folder, source, f"The download of {source['url']}")


def fetch_source(name: str, source: dict[str, Any], assets: Path) -> Path:
    """Put one source into `assets`, from SPACY_WSD_MIRROR if it is there."""
    mirror = os.environ.get("SPACY_WSD_MIRROR")
    if mirror and not Path(mirror).is_dir():
        raise WSDError(f"SPACY_WSD_MIRROR names {mirror}, which is no folder. Correct or unset it.")
    folder = assets / source["folder"]
    if not folder.is_dir() or _problem(folder, source):
        if mirror and Path(mirror, name).exists():
            _unpack([Path(mirror, name)], folder, source, str(Path(mirror, name)))
        else:
            _from_upstream(name, folder, source)
    return folder


def fetch(sources: Path, assets: Path) -> None:
    """Fetch and verify all that a file such as assets/sources.yml lists."""
    for name, source in srsly.read_yaml(sources).items():
        print(f"Verified {fetch_source(name, source, assets)}")
