"""The concepts that a word can mean."""

from .store import Concept, Naming, Store

_LEAST_SHARE = 0.1  # Of a word's links, for a concept that has it only as an anchor.


def _nouns_if_any(namings: list[Naming]) -> list[Naming]:
    nouns = [n for n in namings if n.concept.name != n.concept.synset or ".n." in n.concept.name]
    return nouns or namings


def from_wikipedia(store: Store, namings: list[Naming], count: int) -> list[Concept]:
    """The likeliest concepts that have a vector."""
    least = _LEAST_SHARE * sum(naming.links for naming in namings)
    found = [
        naming
        for naming in namings
        if store.lengths[naming.concept.id]
        and (naming.titles or naming.wordnets or naming.links >= least)
    ]

    def prominence(naming: Naming) -> tuple[float, int]:
        return naming.links + naming.titles + naming.wordnets, store.size(naming.concept.id)

    return [n.concept for n in sorted(_nouns_if_any(found), key=prominence, reverse=True)[:count]]


def from_wordnets(namings: list[Naming], count: int) -> list[Concept]:
    """The first synsets, with a vector or without."""
    found = _nouns_if_any([naming for naming in namings if naming.wordnets])
    return [n.concept for n in sorted(found, key=lambda naming: -naming.wordnets)[:count]]
