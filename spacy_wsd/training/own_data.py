"""The user's data: read, checked, and split for evaluation."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ..corpora.documents import blank
from ..corpora.examples import read_examples
from ..corpora.formats import is_examples, read_corpus
from ..corpora.own_labels import has_own_labels
from ..errors import WSDError
from ..pretrained import shipped_inventory
from ..targets.target import SENSES_KEY, Target, tagged_targets

ENOUGH_EXAMPLES = 5
_HELD_OUT_EVERY = 5


def targets_of(docs: Sequence[Doc]) -> list[Target]:
    return [target for doc in docs for target in tagged_targets(doc.spans[SENSES_KEY])]


@dataclass(frozen=True)
class Data:
    path: Path
    docs: list[Doc]
    problems: list[str]  # About the rows that were left out.

    @classmethod
    def read(cls, path: Path, lang: str | None) -> "Data":
        nlp = blank(lang or "en")
        if is_examples(path):
            examples = read_examples(path, nlp)
            return cls(path, examples.docs, examples.problems)
        docs = [
            d for d in read_corpus(path, shipped_inventory(), nlp=nlp) if d.spans.get(SENSES_KEY)
        ]
        if not docs or not all(map(has_own_labels, docs)):
            raise WSDError(
                f"{path} has no labels of its own. Give a CSV or JSON Lines file, a lexical sample "
                "or OntoNotes. For a corpus of WordNet senses, use `spacy train` with a config."
            )
        return cls(path, docs, [])

    def report(self) -> list[str]:
        """What the data holds, after any warnings."""
        targets = targets_of(self.docs)
        ids = defaultdict(list)
        for target in targets:
            for sense in target.senses:
                ids[target.lexelt, sense].append(target.id.replace("line", "line "))
        senses = Counter(lexelt for lexelt, _ in ids)
        lines = [
            f"Warning: the sense {sense!r} of {lexelt!r} has too few examples: only "
            f"{', '.join(found)}. Give it {ENOUGH_EXAMPLES} or more."
            for (lexelt, sense), found in sorted(ids.items())
            if len(found) < ENOUGH_EXAMPLES
        ]
        lines += [
            f"Warning: {lexelt!r} has one sense, which it will always get. If it is a form of "
            "another word, give both one lemma."
            for lexelt, count in sorted(senses.items())
            if count == 1
        ]
        totals = f"{len(targets):,} examples, {len(senses):,} lexelts, {len(ids):,} senses"
        return [*lines, f"{self.path}: {totals}."]


def hold_out(docs: Sequence[Doc], seed: int, by_sense: bool) -> tuple[list[int], list[int]]:
    """The places of four fifths of each lexelt's Docs, or of each sense's, and of the rest."""
    groups = defaultdict(list)
    for i, doc in enumerate(docs):
        first = targets_of([doc])[0]
        groups[first.lexelt, first.senses if by_sense else ()].append(i)
    shuffle, held = random.Random(seed).shuffle, set()
    for group in groups.values():
        shuffle(group)
        held.update(group[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY])
    return [i for i in range(len(docs)) if i not in held], sorted(held)
