"""The concepts that a word can mean."""

from .store import Concept, Naming, Store

# A concept that has the word only as an anchor, a redirect or part of its title needs this share
# of the word's links, and this many.
_LEAST_SHARE, _LEAST_LINKS = 0.1, 2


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
