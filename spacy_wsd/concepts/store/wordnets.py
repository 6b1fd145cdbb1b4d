"""Names in other languages from the Open Multilingual Wordnet's files."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy

from ...errors import WSDError
from ...files import read_text
from ...lexicon.open_wordnets.files import WIKTIONARY, WORDNETS, fetch_collection
from ...lexicon.open_wordnets.priors import synset_tags
from ...pretrained import shipped_inventory, shipped_offsets
from ..spelling import language_code

# Language, lemma, synset and rank. A name's ranks add up: in English they follow the sense number,
# and otherwise the number of wordnets that agree, and then how common the synset is.
Lemma = tuple[str, str, int, float]


def open_wordnets(required: bool = False) -> list[Path]:
    """The folders of the two collections that NLTK distributes, fetched on first use."""
    folders = []
    for name in (WORDNETS, WIKTIONARY):
        try:
            folders.append(fetch_collection(name))
        except WSDError as error:
            if required:
                raise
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


def english_names() -> Iterator[Lemma]:
    inventory = shipped_inventory()
    synsets = inventory.sense_synsets.tolist()
    for lexelt in inventory.lexelts:
        for number, sense in enumerate(inventory.candidates(lexelt), 1):
            yield "en", lexelt[:-2], synsets[sense], 1 / number


@cache
def _synset_ranks() -> list[float]:
    return (1 + numpy.log1p(synset_tags()) / 20).tolist()


def read_wordnet_names(path: Path) -> Iterator[Lemma]:
    """Rows for synsets that WordNet 3.0 lacks are left out."""
    offsets, ranks, lang = shipped_offsets(), _synset_ranks(), ""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if line.startswith("#"):
            lang = lang or "".join(cells[1:2])
        elif len(cells) >= 3 and cells[1].endswith("lemma"):
            if not (own := cells[1].rpartition(":")[0] or lang):
                raise WSDError(f"{path}, line {number}: no language. Write spa:lemma, or the like.")
            if (synset := offsets.get(cells[0].replace("-s", "-a"))) is not None:
                yield language_code(own), cells[2], synset, ranks[synset]
        elif any(cells) and len(cells) < 3 and not line[0].isdigit():
            raise WSDError(
                f"{path}, line {number}: give a synset, a type and a lemma, between tabs."
            )
