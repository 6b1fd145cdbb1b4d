"""A lexicon's usage examples as training data."""

from collections.abc import Iterable, Iterator

import numpy
from spacy.tokens import Doc

from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import split_lexelt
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


def read_definitions(inventory: Inventory, examples: Iterable[Doc]) -> Iterator[Doc]:
    """For the rare synsets that no example shows: "lemma: definition", with the lemma tagged.

    It is the only text from which the encoder can learn what words go with such a sense.
    """
    tags = numpy.bincount(inventory.sense_synsets, inventory.frequencies)
    for doc in examples:
        tags[inventory.sense_synsets[inventory.sense_numbers[doc.spans[SENSES_KEY][0].label_]]] = (
            _RARE
        )
    for lexelt in inventory.lexelts:
        senses, lemma = inventory.candidates(lexelt), split_lexelt(lexelt)[0]
        for sense in senses if len(senses) > 1 and lemma.isalpha() else ():
            synset = inventory.sense_synsets[sense]
            if tags[synset] < _RARE and lemma in inventory.lemmas(synset):  # Which a name is not.
                tags[synset] = _RARE
                doc = blank("en").make_doc(f"{lemma}: {inventory.gloss(synset).partition(';')[0]}")
                target = Target((0,), lexelt, "", (inventory.sense_ids[sense],))
                if doc[0].text == lemma:
                    set_gold(doc, [target], inventory.name, running_text=False, senses_only=True)
                    yield doc
