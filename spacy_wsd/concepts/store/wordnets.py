"""Names in other languages from the Open Multilingual Wordnet's files."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...downloads import fetch_source
from ...errors import WSDError
from ...files import read_text, user_cache
from ...pretrained import shipped_offsets
from ..spelling import language_code

_NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_ARCHIVES = ("omw-1.4", "extended_omw")


def open_wordnets() -> list[Path]:
    """The folders of the two collections that NLTK distributes, fetched on first use."""
    folders = []
    for name in _ARCHIVES:
        source = {
            "url": f"{_NLTK_DATA}/{name}.zip",
            "folder": name,
            "keep": ["wn-*.tab"],
            "holds": [],
        }
        try:
            folders.append(fetch_source(f"{name}.zip", source, user_cache("wordnets")))
        except WSDError as error:
            print(f"Warning: the store will lack the names of {name}. {error}", file=sys.stderr)
    return folders


def wordnet_files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        found = [path] if path.is_file() else sorted(path.rglob("wn-*.tab"))
        if not found:
            raise WSDError(f"{path} has no wn-*.tab file. Name an unpacked open wordnet.")
        files += found
    return files


def read_wordnet_names(path: Path) -> Iterator[tuple[str, str, int]]:
    """Language, lemma and synset. Rows for synsets that WordNet 3.0 lacks are left out."""
    offsets, lang = shipped_offsets(), ""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if line.startswith("#"):
            lang = lang or "".join(cells[1:2])
        elif len(cells) >= 3 and cells[1].endswith("lemma"):
            if not (own := cells[1].rpartition(":")[0] or lang):
                raise WSDError(f"{path}, line {number}: no language. Write spa:lemma, or the like.")
            if (synset := offsets.get(cells[0].replace("-s", "-a"))) is not None:
                yield language_code(own), cells[2], synset
        elif any(cells) and len(cells) < 3 and not line[0].isdigit():
            raise WSDError(
                f"{path}, line {number}: give a synset, a type and a lemma, between tabs."
            )
