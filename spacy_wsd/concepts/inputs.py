"""What a build reads and what it may use, checked before it starts."""

import re
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..errors import WSDError
from ..files import protect_inputs
from .settings import SENTENCE_ENCODER

DEFAULT_MEMORY = "1GB"

_LEAST_MEMORY = 200 * 10**6
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([mgt])(i?)b?", re.IGNORECASE)
_PACKING = {".bz2": 4.5, ".gz": 3.0}  # How many bytes of XML a byte of the dump holds.
_DISK_PER_XML_BYTE = 3.0  # The work folder at its fullest.
_FIXED_DISK = 250 * 10**6


@dataclass(frozen=True)
class Inputs:
    dump: Path
    wordnets: tuple[Path, ...] = ()
    wikidata: Path | None = None
    wikidata_synsets: Path | None = None
    encoder: str = SENTENCE_ENCODER
    word_vectors: str | None = None
    concept_vectors: Path | None = None
    model: str = "en"

    @property
    def embedding(self) -> str:
        return "words" if self.word_vectors else "concepts" if self.concept_vectors else "sentences"

    def check(self, output: Path) -> None:
        """Refuse what would otherwise fail late in a long build."""
        tables = self.wikidata, self.wikidata_synsets, self.concept_vectors
        models = self.encoder, self.word_vectors, self.model
        protect_inputs(output, [self.dump, *self.wordnets, *tables, *models])
        if self.word_vectors and self.concept_vectors:
            raise WSDError("Give --word-vectors or --concept-vectors, not both.")
        if self.wikidata_synsets and not self.wikidata:
            raise WSDError("--wikidata-synsets needs --wikidata, which says what page an item is.")
        for path in filter(None, tables):
            if not path.is_file():
                raise WSDError(f"Cannot read {path}: it is no file. Check the path.")


def require_extra(job: str, *libraries: str) -> None:
    if not all(map(find_spec, libraries)):
        raise WSDError(f"{job} needs more libraries. Install spacy-wsd's `concepts` extra.")


def parse_memory(size: str) -> int:
    """The bytes of "8GB", "512 MiB" or "1.5g"."""
    if match := _SIZE.fullmatch(size.strip()):
        unit = (1024 if match[3] else 1000) ** (2 + "mgt".index(match[2].lower()))
        if (count := int(float(match[1]) * unit)) >= _LEAST_MEMORY:
            return count
    raise WSDError(f"Cannot use --memory {size!r}. Give a size of 200MB or more, such as 8GB.")


def require_disk(dump: Path, work: Path) -> None:
    """What an interrupted build has left in `work` counts as free."""
    xml = dump.stat().st_size * _PACKING.get(dump.suffix.lower(), 1)
    needed = _FIXED_DISK + _DISK_PER_XML_BYTE * xml
    used = sum(path.stat().st_size for path in work.rglob("*"))
    free = used + shutil.disk_usage(next(filter(Path.exists, (work, *work.parents)))).free
    if free < needed:
        raise WSDError(
            f"Building from {dump} needs about {needed / 1e9:.1f} GB in {work.parent}, which has "
            f"{free / 1e9:.1f} GB free. Make room, or name an --output on another disk."
        )
