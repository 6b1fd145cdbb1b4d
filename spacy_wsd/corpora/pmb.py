"""The English gold part of the Parallel Meaning Bank (Abzianidze et al. 2017), in its CoNLL form."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import WSDError
from ..files import read_text
from ..lexicon.inventory import Inventory
from .documents import Word, make_doc

_COLUMNS = 7  # The token twice, its lemma, semantic tag, category, synset and roles.


def _word(cells: list[str], word_id: str, inventory: Inventory) -> Word:
    """Pronouns and names have synsets such as male.n.02, which are no senses of those words."""
    text, lemma, synset = cells[0].replace("~", " "), cells[2].replace("~", "_"), cells[5]
    named, _, rest = synset.rpartition(".")[0].rpartition(".")
    if named and text.lower()[0] == lemma[0]:  # Inflection seldom changes the first letter.
        numbers = inventory.candidates(f"{named}.{rest}")
        place = int(synset.rpartition(".")[2]) - 1
        wanted = inventory.sense_synsets[numbers[place]] if 0 <= place < len(numbers) else -1
        for sense in inventory.candidates(lexelt := f"{lemma}.{rest}"):
            if inventory.sense_synsets[sense] == wanted:
                return Word(text, word_id, lexelt, [inventory.sense_ids[sense]])
    return Word(text)


def read_pmb(path: Path, inventory: Inventory) -> Iterator[Doc]:
    """A Doc for each text that has an ambiguous target."""
    words: list[Word] = []
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        if not line.strip():
            if any(len(inventory.candidates(word.lexelt)) > 1 for word in words):
                yield make_doc([words], inventory.name)
            words = []
        elif not line.startswith(("# ", "##")):
            if len(cells := line.split("\t")) != _COLUMNS:
                raise WSDError(f"{path}, line {number}: not {_COLUMNS} columns. Fetch it again.")
            words.append(_word(cells, f"pmb.{path.stem}.{number}", inventory))
