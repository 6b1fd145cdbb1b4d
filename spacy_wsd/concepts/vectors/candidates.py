"""The concepts that a word can mean."""

from collections.abc import Iterator
from typing import NamedTuple

from ...pretrained import shipped_inventory
from ..store.reader import Concept, Naming, Store

# A concept that has the word only as an anchor, a redirect or part of its title needs this share
# of the word's links, and this many.
_LEAST_SHARE, _LEAST_LINKS = 0.1, 2
_STAND_INS = 3  # So many of a word's synsets get one.
_PER_STEP = 0.8  # The share of a score that is left after each step up to a stand-in.


class Candidate(NamedTuple):
    concept: Concept  # It has a vector.
    meant: Concept  # The word's own concept: the same, or one that it stands in for.
    steps: int = 0  # Hypernyms, from that to this.


def trust(first: Candidate, second: Candidate) -> float:
    """A hypernym says less about a word than its own concept would, unless both mean the same."""
    return 1.0 if first.meant == second.meant else _PER_STEP ** (first.steps + second.steps)


def _nouns_if_any(namings: list[Naming]) -> list[Naming]:
    nouns = [n for n in namings if n.concept.name != n.concept.synset or ".n." in n.concept.name]
    return nouns or namings


def from_wikipedia(store: Store, namings: list[Naming], count: int) -> list[Concept]:
    """The likeliest concepts that have a vector."""
    least = max(_LEAST_SHARE * sum(naming.links for naming in namings), _LEAST_LINKS)
    found = [naming for naming in namings if store.lengths[naming.concept.id]]
    found = [n for n in found if n.titles > 1 or n.wordnets or n.links >= least] or found

    def prominence(naming: Naming) -> tuple[float, int]:
        return naming.links + naming.titles + naming.wordnets, store.size(naming.concept.id)

    return [n.concept for n in sorted(_nouns_if_any(found), key=prominence, reverse=True)[:count]]


def from_wordnets(namings: list[Naming], count: int) -> list[Concept]:
    """The first synsets, with a vector or without."""
    found = _nouns_if_any([naming for naming in namings if naming.wordnets])
    return [n.concept for n in sorted(found, key=lambda naming: -naming.wordnets)[:count]]


def _hypernym_chain(synset: str) -> Iterator[str]:
    """Up the first hypernyms, from the synset itself."""
    inventory, seen = shipped_inventory(), set()
    chain = [inventory.synset_numbers[synset]]
    while len(chain) and chain[0] not in seen:  # WordNet 3.0's verbs have a cycle.
        yield inventory.synset_ids[chain[0]]
        seen.add(chain[0])
        chain = list(inventory.linked("hypernyms", chain[0]))


def stand_ins(store: Store, namings: list[Naming]) -> Iterator[Candidate]:
    """For each of a word's first synsets, the nearest concept that has a vector."""
    for meant in from_wordnets(namings, _STAND_INS):
        for steps, concept in enumerate(map(store.find, _hypernym_chain(meant.synset))):
            if concept and store.lengths[concept.id]:
                yield Candidate(concept, meant, steps)
                break
