"""A lexicon's usage examples as training data."""

from collections.abc import Iterable, Iterator

import numpy
from spacy.tokens import Doc

from ..lexicon.inventory import Inventory
from ..targets.candidates import CandidateFinder
from ..targets.target import SENSES_KEY, Target
from .documents import blank, set_gold

_PER_SYNSET = 3
_RARE = 3  # A synset with fewer tags.


def find_example(
    doc: Doc, synset: int, inventory: Inventory, find: CandidateFinder
) -> Target | None:
    """The longest stretch of a usage example that is a lemma of its synset."""
    matches = [
        Target(
            tuple(first + offset for offset in candidate.offsets),
            candidate.lexelt,
            "example",
            (inventory.sense_ids[sense],),
        )
        for first, candidates in enumerate(find([token.text for token in doc]))
        for candidate in candidates
        for sense in inventory.candidates(candidate.lexelt)
        if inventory.sense_synsets[sense] == synset
    ]
    return max(matches, key=lambda match: len(match.tokens), default=None)


def read_usage_examples(inventory: Inventory) -> Iterator[Doc]:
    """A Doc for each example that shows a polysemous lemma of its synset."""
    find = CandidateFinder(inventory)
    for synset in inventory.ambiguous_synsets().tolist():
        for example in inventory.synset_row(synset).examples[:_PER_SYNSET]:
            doc = blank("en").make_doc(example)
            target = find_example(doc, synset, inventory, find)
            if target and len(inventory.candidates(target.lexelt)) > 1:
                # Examples show rare senses as often as common ones, which the prior must not learn.
                set_gold(doc, [target], inventory.name, running_text=False)
                yield doc


def first_of_rare(examples: Iterable[Doc], inventory: Inventory) -> Iterator[Doc]:
    """One example for each synset that SemCor hardly shows. Those teach the most for their cost."""
    tags = numpy.bincount(inventory.sense_synsets, inventory.frequencies)
    for doc in examples:
        synset = inventory.sense_synsets[inventory.sense_numbers[doc.spans[SENSES_KEY][0].label_]]
        if tags[synset] < _RARE:
            tags[synset] = _RARE
            yield doc
