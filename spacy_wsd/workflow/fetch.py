"""Download, unpack and verify the corpora. weasel's own assets do not fail on a bad download."""

import os
import shutil
import tempfile
import zipfile
import zlib
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly
from tqdm import tqdm

from ..errors import WSDError
from ..files import atomic


def _download(url: str, path: Path) -> None:
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm.wrapattr(response, "read", total=size or None, desc=path.name) as stream:
                shutil.copyfileobj(stream, file)
    except (OSError, HTTPException) as error:
        raise WSDError(
            f"Cannot download {url}: {error}. Check the network and try again, or put "
            f"{path.name} in a folder and name that in SPACY_WSD_MIRROR."
        ) from error


def _problem(folder: Path, source: dict[str, Any]) -> str | None:
    for check in source["holds"]:
        marker = check["marker"].encode()
        count = sum(path.read_bytes().count(marker) for path in folder.glob(check["files"]))
        if count != check["count"]:
            return f"{check['files']} has {count} of {check['marker']!r}, not {check['count']}"
    return None


def _unpack(archive: Path, folder: Path, source: dict[str, Any], origin: str) -> None:
    """Files go into one folder by their own names, since archives differ in their layout."""
    with atomic(folder) as scratch:
        scratch.mkdir()
        scratch.chmod(0o755)  # nltk refuses whatever others could write to.
        try:
            with zipfile.ZipFile(archive) as zipped:
                for member in zipped.infolist():
                    path = scratch / Path(member.filename).name
                    if not member.is_dir() and not Path(member.filename).name.startswith("."):
                        path.write_bytes(zipped.read(member))
                        path.chmod(0o644)
            problem = _problem(scratch, source)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            problem = str(error)
        if problem:
            raise WSDError(f"{origin} is broken or cut off: {problem}. Get a whole copy of it.")


def fetch(sources: Path, assets: Path) -> None:
    """Put each source into `assets`, from SPACY_WSD_MIRROR if it is there."""
    mirror = os.environ.get("SPACY_WSD_MIRROR")
    if mirror and not Path(mirror).is_dir():
        raise WSDError(f"SPACY_WSD_MIRROR names {mirror}, which is no folder. Correct or unset it.")
    for name, source in srsly.read_yaml(sources).items():
        folder = assets / source["folder"]
        if not folder.is_dir() or _problem(folder, source):
            if mirror and Path(mirror, name).exists():
                _unpack(Path(mirror, name), folder, source, str(Path(mirror, name)))
            else:
                with tempfile.TemporaryDirectory() as scratch:
                    _download(source["url"], Path(scratch, name))
                    _unpack(Path(scratch, name), folder, source, f"The download of {source['url']}")
        print(f"Verified {folder}")
