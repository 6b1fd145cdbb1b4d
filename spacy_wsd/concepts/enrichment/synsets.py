"""Which WordNet synset a title stands for. WordNet's size bounds all that is in memory here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy
import pyarrow

from ...layers.block import Array
from ...lexicon.lexelts import make_lexelt
from ...lexicon.spelling import lookup_form
from ...pretrained import shipped_inventory
from ..wikipedia.titles import split_title
from ..workspace import Workspace

_LEAST_COSINE = 0.5  # Between a page's lead and its synset's definition.
_COSINE_WEIGHT = 10  # Against the logarithm of bert_wsd's probability.

_CLAIMANTS = """
    SELECT concept, titles.title, coalesce(links, 0), coalesce(small_links, 0), small, capital
    FROM titles SEMI JOIN nouns USING (name)
    LEFT JOIN link_counts USING (concept) LEFT JOIN pages ON page = concept
    ORDER BY concept"""


@dataclass
class Claimant:
    """A title that is spelled like a noun of WordNet, and the evidence for what it means."""

    title: str
    has_page: bool
    links: int
    small_share: float | None  # Of its uses inside a sentence, those with a small first letter.
    synsets: dict[int, bool]  # First sense first, and whether each is a proper name.
    cosines: Sequence[float] = ()  # Of its lead sentence with each synset's definition.
    probabilities: Sequence[float] = ()  # By bert_wsd, if there is a choice.


def _as_title(lemma: str) -> str:
    return lemma[0].upper() + lemma[1:].replace("_", " ")


@cache
def _nouns() -> pyarrow.Table:
    inventory = shipped_inventory()
    nouns = (i for i, kind in enumerate(inventory.supersenses) if kind.startswith("noun"))
    return pyarrow.table({"name": [_as_title(x) for i in nouns for x in inventory.lemmas(i)]})


def _fits(synset: int, qualifier: str) -> bool:
    """Whether the synset's definition, or a synset above it, has the title's qualifier."""
    inventory = shipped_inventory()
    words = lookup_form(inventory.definition(synset)).split("_")
    words += [lemma.lower() for i in inventory.above(synset) for lemma in inventory.lemmas(i)]
    return qualifier.lower().split()[-1] in {word.strip("():,;") for word in words}


def synsets_named(title: str) -> dict[int, bool]:
    """ "Hot dog" can be WordNet's hot dog, and "Hot Dog" cannot."""
    inventory, (name, qualifier), found = shipped_inventory(), split_title(title), {}
    for sense in inventory.candidates(make_lexelt(name, "n")):
        synset = int(inventory.sense_synsets[sense])
        for lemma in inventory.lemmas(synset):
            if _as_title(lemma) == name and (not qualifier.strip() or _fits(synset, qualifier)):
                found[synset] = lemma[0].isupper()
    return found


def find_claimants(space: Workspace) -> dict[int, Claimant]:
    """By their concepts."""
    space.put("nouns", _nouns().schema, [_nouns()])
    claimants = {}
    for concept, title, links, small_links, small, capital in space.rows(_CLAIMANTS):
        if synsets := synsets_named(title):
            uses = links + (small or 0) + (capital or 0)
            share = (small_links + (small or 0)) / uses if uses else None
            claimants[concept] = Claimant(title, small is not None, links, share, synsets)
    return claimants


def _tag_count(title: str, synset: int) -> int:
    inventory = shipped_inventory()
    senses = inventory.candidates(make_lexelt(split_title(title)[0], "n"))
    return sum(inventory.frequencies[i] for i in senses if inventory.sense_synsets[i] == synset)


def _guess(claimant: Claimant) -> int | None:
    """With no page to read: of the senses that are spelled as editors link it, the commonest."""
    proper = (claimant.small_share or 0) < 0.5
    spelled = [synset for synset, is_proper in claimant.synsets.items() if is_proper == proper]
    first, *others = spelled or claimant.synsets
    if others and _tag_count(claimant.title, first) <= _tag_count(claimant.title, others[0]):
        return None
    return first


def choose_synset(claimant: Claimant) -> int | None:
    """None when in doubt."""
    if not claimant.has_page:
        return _guess(claimant)
    odds = numpy.log(numpy.maximum(claimant.probabilities or [1], 1e-3))
    best = int(numpy.argmax(odds + _COSINE_WEIGHT * numpy.array(claimant.cosines)))
    return list(claimant.synsets)[best] if claimant.cosines[best] >= _LEAST_COSINE else None


def _is_person(synset: int) -> bool:
    """An instance, as Einstein is of physicist. "Roman Catholic" lies below "Catholic"."""
    inventory = shipped_inventory()
    parents = inventory.linked("hypernyms", synset)
    proper, *above = (inventory.lemmas(i)[0][0].isupper() for i in (synset, *parents))
    return (
        inventory.supersenses[synset] == "noun.person" and proper and bool(above) and not any(above)
    )


def claims(claimants: Mapping[int, Claimant], known: Mapping[int, int]) -> dict[int, int]:
    """Each synset's concept: Wikidata's, or else the most linked title that means it."""
    rivals = defaultdict(list)
    for concept, claimant in claimants.items():
        if concept not in known and (synset := choose_synset(claimant)) is not None:
            rivals[synset].append(concept)
    chosen = {s: max(found, key=lambda c: claimants[c].links) for s, found in rivals.items()}
    return chosen | {synset: concept for concept, synset in sorted(known.items(), reverse=True)}


def known_synsets(space: Workspace, item_synsets: Mapping[str, int]) -> dict[int, int]:
    """From concepts to the synsets that Wikidata's items give them."""
    pairs = space.rows("SELECT concept, id FROM item_concepts ORDER BY ALL")
    return {concept: item_synsets[item] for concept, item in pairs if item in item_synsets}


def number_synsets(space: Workspace, claimed: Mapping[int, int]) -> Array:
    """Each synset's concept, also as the table `synsets`.

    One that no title has claimed is a concept of its own.
    """
    concepts = numpy.full(len(shipped_inventory().synset_ids), -1, "int32")
    concepts[list(claimed)] = list(claimed.values())
    is_person = numpy.zeros(len(concepts), bool)
    is_person[list(filter(_is_person, claimed))] = True
    free = concepts < 0
    concepts[free] = space.count("titles") + numpy.arange(free.sum())
    columns = {"synset": numpy.arange(len(concepts)), "concept": concepts, "is_person": is_person}
    table = pyarrow.table(columns)
    space.put("synsets", table.schema, [table])
    return concepts
