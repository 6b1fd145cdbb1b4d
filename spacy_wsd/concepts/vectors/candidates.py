"""The concepts that a word can mean."""

from ...pretrained import shipped_inventory
from ..store.reader import Concept, Naming, Store

# A concept that has the word only as an anchor, a redirect or part of its title needs this share
# of the word's links, and this many.
_LEAST_SHARE, _LEAST_LINKS = 0.1, 2
_STAND_INS = 3  # So many of a word's synsets get one.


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


def _nearest_with_vector(store: Store, synset: str) -> Concept | None:
    """Up the chain of first hypernyms, from the synset itself."""
    inventory, seen = shipped_inventory(), set()
    chain = [inventory.synset_numbers[synset]]
    while len(chain) and chain[0] not in seen:  # WordNet 3.0's verbs have a cycle.
        concept = store.find(inventory.synset_ids[chain[0]])
        if concept and store.lengths[concept.id]:
            return concept
        seen.add(chain[0])
        chain = list(inventory.linked("hypernyms", chain[0]))
    return None


def with_stand_ins(store: Store, namings: list[Naming], found: list[Concept]) -> list[Concept]:
    """If the dump has none of a word's dictionary senses, broader concepts stand in for them."""
    if any(concept.synset for concept in found):
        return found
    broader = (_nearest_with_vector(store, c.synset) for c in from_wordnets(namings, _STAND_INS))
    return list(dict.fromkeys([*found, *filter(None, broader)]))
