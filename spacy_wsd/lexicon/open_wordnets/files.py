"""The wordnets' tab files: those that ship, those that are fetched, and what they say."""

import lzma
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...downloads import Source, fetch_source
from ...errors import WSDError
from ...files import read_text, user_cache
from ...pretrained import FOLDER, shipped_offsets
from ..spelling import plain
from .catalogue import Wordnet

SHIPPED_FOLDER = FOLDER / "wordnets"
SPREAD_FILE = SHIPPED_FOLDER / "spread.npy"  # For each synset, how many of those have it.
WORDNETS, WIKTIONARY = "omw-1.4", "extended_omw"  # The collections that NLTK distributes.

_NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
# A gloss in brackets, an optional pronoun, a wiki's link marks, an ending such as +的, an accent.
_NOTES = re.compile(r"\([^()]*\)|\[\[|\]\]|\[[^\[\]]*\]|\+\w{1,3}$|(?<=[\u0400-\u04ff])\u0301")
_LEMMA = re.compile(r"\w[\w'.·\- ]*")


def fetch_collection(name: str) -> Path:
    source: Source = {
        "url": f"{_NLTK_DATA}/{name}.zip",
        "folder": f"{name}-whole",  # A cache's folder without this ending may lack files.
        "keep": ["wn-*.tab"],
        "holds": [],
    }
    return fetch_source(f"{name}.zip", source, user_cache("wordnets"))


def shipped_file(wordnet: Wordnet) -> Path:
    title = "-".join(re.findall(r"[a-z]+", wordnet.title.lower()))
    return SHIPPED_FOLDER / f"{wordnet.file[-7:-4]}-{title}.tab.xz"


def find_file(folder: Path, name: str, title: str) -> Path:
    """Two wordnets of one language have files of one name, so the first line decides."""
    for path in sorted(folder.rglob(name)):
        with path.open("rb") as file:
            if title.encode() in file.readline():
                return path
    raise WSDError(f"{folder} lacks {name}, of {title}. Delete that folder, to fetch it again.")


def read_rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """The synset, the kind (lemma, def or exe) and the text. English rows are left out."""
    text = lzma.decompress(path.read_bytes()).decode() if path.suffix == ".xz" else read_text(path)
    offsets = shipped_offsets()
    for cells in (line.split("\t") for line in text.split("\n")):
        if len(cells) >= 3 and not cells[1].startswith("eng:"):
            synset = offsets.get(cells[0].replace("-s", "-a"))
            if synset is not None:
                yield synset, cells[1].rpartition(":")[2], cells[-1].strip()


def clean_lemmas(cell: str) -> list[str]:
    """A cell may hold notes, several lemmas, or a mark such as GAP! in place of one."""
    bare = _NOTES.sub("", unicodedata.normalize("NFD", plain(cell)))
    parts = [part.split() for part in re.split("[,;]", unicodedata.normalize("NFC", bare))]
    if len(parts) > 1 and any(len(words) > 1 or "".join(words).istitle() for words in parts):
        return []  # A phrase, or a place with its country.
    return ["_".join(words) for words in parts if _LEMMA.fullmatch(" ".join(words))]


@dataclass
class Entries:
    """All that some files say of one language, by synset."""

    lemmas: dict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    glosses: dict[int, str] = field(default_factory=dict)
    # For a lemma in lower case and its synset: whether a wordnet has it, and whether Wiktionary.
    sources: dict[tuple[str, int], list[bool]] = field(default_factory=dict)

    @classmethod
    def read(cls, paths: Iterable[Path]) -> "Entries":
        entries = cls()
        for path in paths:
            is_wiktionary = path.name.startswith("wn-wikt")
            for synset, kind, text in read_rows(path):
                if kind == "def" and text:
                    entries.glosses.setdefault(synset, text)
                for lemma in clean_lemmas(text) if kind == "lemma" else ():
                    entries.lemmas[synset].setdefault(lemma.lower(), lemma)
                    key = lemma.lower(), synset
                    entries.sources.setdefault(key, [False, False])[is_wiktionary] = True
        return entries
