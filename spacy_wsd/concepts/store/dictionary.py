"""The concepts that need no dump: WordNet's synsets, with the open wordnets' names for them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ...pretrained import shipped_inventory
from ..spelling import language_code, lookup_key
from .reader import Concept, Naming
from .wordnets import Lemma, english_names, open_wordnets, read_wordnet_names, wordnet_files


def _concept(synset: int) -> Concept:
    inventory = shipped_inventory()
    name = inventory.synset_ids[synset]
    return Concept(synset, name, name, inventory.definition(synset), "")


class Dictionary:
    """It answers as a store does. Only a language other than English needs a download."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, list[tuple[int, float]]]] = {}

    @cached_property
    def languages(self) -> dict[str, list[Path]]:
        """Each with its files."""
        files = defaultdict(list)
        for path in wordnet_files(open_wordnets(required=True)):
            files[language_code(path.stem.rpartition("-")[2])].append(path)
        return dict(files)

    def _lemmas(self, lang: str) -> Iterable[Lemma]:
        if lang == "en":
            return english_names()
        return (row for path in self.languages.get(lang, ()) for row in read_wordnet_names(path))

    def namings(self, word: str, lang: str) -> list[Naming]:
        if lang not in self._names:
            names = defaultdict(list)
            for _, name, synset, rank in self._lemmas(lang):
                names[lookup_key(name)].append((synset, rank))
            self._names[lang] = names
        ranks: dict[int, float] = defaultdict(float)
        for synset, rank in self._names[lang].get(lookup_key(word), ()):
            ranks[synset] += rank
        return [Naming(_concept(synset), 0, 0, ranks[synset]) for synset in sorted(ranks)]

    def find(self, name: str) -> Concept | None:
        synset = shipped_inventory().synset_numbers.get(name)
        return None if synset is None else _concept(synset)
