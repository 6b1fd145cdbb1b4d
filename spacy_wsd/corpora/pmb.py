"""The Parallel Meaning Bank's gold English sentences, in the CoNLL layout of its layers."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import WSDError
from ..files import read_text
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import make_lexelt
from ..targets.candidates import CandidateFinder
from .documents import Word, make_doc

_COLUMNS = 7


def _word(text: str, lemma: str, synset: str, find: CandidateFinder, inventory: Inventory) -> Word:
    """A name or pronoun has the synset of what it refers to, which is no sense of the word."""
    text = text.replace("~", " ")
    name, _, number = synset.rpartition(".")
    named = inventory.candidates(name)
    if not number.isdecimal() or not 0 < int(number) <= len(named):
        return Word(text)
    meant = inventory.sense_synsets[named[int(number) - 1]]  # It may be named for a synonym.
    lexelt = make_lexelt(lemma.replace("~", "_"), name[-1])
    own = [i for i in inventory.candidates(lexelt) if inventory.sense_synsets[i] == meant]
    if not own or all(candidate.lexelt != lexelt for candidate in find(text.split())[0]):
        return Word(text)
    return Word(text, "", lexelt, [inventory.sense_ids[own[0]]])


def read_pmb(path: Path, inventory: Inventory) -> Iterator[Doc]:
    """A Doc for each sentence that has an ambiguous target."""
    find, words = CandidateFinder(inventory), []
    for number, line in enumerate([*read_text(path).splitlines(), ""], 1):
        if line.startswith("#"):
            continue
        if len(columns := line.split("\t")) == _COLUMNS:
            words.append(_word(columns[1], columns[2], columns[5], find, inventory))
        elif line.strip():
            raise WSDError(
                f"{path}, line {number}: {len(columns)} columns, not {_COLUMNS}. Fetch it again."
            )
        else:
            if any(len(inventory.candidates(word.lexelt)) > 1 for word in words):
                yield make_doc([words], inventory.name)
            words = []
