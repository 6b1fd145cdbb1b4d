"""A corpus in memory, as the layers see it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from spacy.tokens import Doc

from ..encoding.cache import cache_features, read_features
from ..encoding.encoder import Encoder
from ..encoding.windows import sentences
from ..layers.block import Choices
from ..lexicon.inventory import Inventory
from ..pipeline.choices import gold_choices
from ..targets.target import SENSES_KEY, Target, tagged_targets


@dataclass(frozen=True)
class Sentence:
    doc: int
    targets: list[Target]
    places: list[int]  # The targets that `choices` is about.
    choices: Choices

    def last_layer(self) -> "Sentence":
        return replace(self, choices=self.choices.with_vectors(self.choices.vectors[:, -1:]))


def targets_in(corpus: Iterable[Sentence]) -> list[Target]:
    return [target for sentence in corpus for target in sentence.targets]


def load_sentences(
    docs: Sequence[Doc], inventory: Inventory, encoder: Encoder, cache: Path, title: str
) -> list[Sentence]:
    """Every sentence that has a target. Only those with a polysemous one are encoded."""
    gold = [tagged_targets(doc.spans[SENSES_KEY]) for doc in docs]
    tokens = [
        sorted({i for t in targets if len(inventory.candidates(t.lexelt)) > 1 for i in t.tokens})
        for targets in gold
    ]
    entries = list(zip(docs, tokens, strict=True))
    corpus = []
    for i, location in enumerate(cache_features(encoder, entries, cache, title, targets_only=True)):
        passage = read_features(location, len(docs[i]))
        starts = [sentence.start for sentence in sentences(docs[i])]
        numbers = [bisect_right(starts, target.tokens[0]) for target in gold[i]]
        for _, group in groupby(zip(numbers, gold[i], strict=True), key=lambda pair: pair[0]):
            targets = [target for _, target in group]
            corpus.append(Sentence(i, targets, *gold_choices(inventory, passage, targets)))
    return corpus
