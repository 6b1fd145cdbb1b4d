"""Model-written lines, whose slots are filled from the inventory. written.txt has the notation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from ...corpora.documents import Word
from ...errors import WSDError
from ...files import read_text
from ...lexicon.inventory import Inventory
from ...lexicon.languages import rules_for
from ...targets.candidates import CandidateFinder
from ...targets.target import NAME_LABEL
from .fillers import Fillers
from .labels import OTHER_LABEL, Sentence, senses_where
from .rewriting import AS_HEADLINE, AS_QUERY, AS_SENTENCE, pick

_REWRITES = {"query": AS_QUERY, "headline": AS_HEADLINE, "sentence": AS_SENTENCE}
_FILLINGS = 10
_NON_TARGETS = {"-": OTHER_LABEL, "N": NAME_LABEL}


class _Notation:
    def __init__(self, inventory: Inventory, definitions: dict[str, list[str]]):
        self._inventory, self._find = inventory, CandidateFinder(inventory)
        self._none = frozenset(definitions.pop("none"))
        self._fillers = Fillers(inventory, definitions)

    def sentence(self, line: str, random: Random) -> Sentence:
        return [
            self._fillers.draw(part[1:-1], random) if part[0] == "{" else self._word(part)
            for part in line.split()
        ]

    def _word(self, part: str) -> Word:
        text, slash, label = part.rpartition("/")
        if label in _NON_TARGETS and slash:
            return Word(text, non_target=_NON_TARGETS[label])
        text, label = (text.replace("_", " "), label) if slash else (part, "")
        if not label and text.lower() in self._none:
            return Word(text, non_target=OTHER_LABEL)
        words = text.split()
        found = [c for c in self._find(words)[0] if len(c.offsets) == len(words)]
        for lexelt in (candidate.lexelt for candidate in found if len(label) > 1):
            ids = self._inventory.sense_ids
            senses = senses_where(self._inventory, lexelt, lambda i: ids[i].startswith(label))  # noqa: B023
            if senses or lexelt == label:
                return Word(text, "", lexelt, senses)
        fitting = [c.lexelt for c in found if c.lexelt.endswith(f".{label or 'n'}")]
        if label and not fitting:
            raise WSDError(f"{self._inventory.name} has nothing for {part!r}. Label it otherwise.")
        if fitting and (label or text.lower() not in rules_for("en").function_words):
            return Word(text, "", max(fitting, key=self._tag_count))
        return Word(text)

    def _tag_count(self, lexelt: str) -> int:
        return sum(self._inventory.frequencies[i] for i in self._inventory.candidates(lexelt))


def read_written(path: Path, inventory: Inventory) -> Iterator[Sentence]:
    definitions: dict[str, list[str]] = {}
    kinds: dict[str, list[str]] = defaultdict(list)
    kind = ""
    for line in read_text(path).splitlines():
        if match := re.fullmatch(r"(\w+) = (.*)", line):
            definitions[match[1]] = match[2].split()
        elif match := re.fullmatch(r"\[(\w+)\]", line):
            kind = match[1]
        elif line and not line.startswith("#"):
            kinds[kind].append(line)
    notation = _Notation(inventory, definitions)
    for kind, lines in kinds.items():
        for line in lines:
            times, _, text = line.rpartition("* ")
            random = Random(text)  # So that a change to one line leaves the others as they were.
            for _ in range(int(times or 1) * (_FILLINGS if "{" in text else 2)):
                yield pick(_REWRITES[kind], notation.sentence(text, random), random)
