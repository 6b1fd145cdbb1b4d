"""Every concept of a dump, with its names and its links. This is the part that must fit in memory.

Concepts are numbered: first the pages, then the link targets without one, and then the synsets
that no title stands for.
"""

import random
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy
from tqdm import tqdm

from ...pretrained import shipped_inventory
from ..shards import unpack
from ..wikipedia.titles import is_no_concept, split_title
from ..wikipedia.wikidata import Item
from .leads import synsets_named

_PEOPLE = re.compile(r".* (births|deaths)|Living people")
_MAX_REDIRECTS = 10


class Catalogue:
    def __init__(self, shards: Sequence[Path], lang: str, hidden_share: float = 0.0):
        """hidden_share (float): Of the links, which then count as plain text."""
        self.lang = lang
        self.titles: list[str] = []
        self.leads: list[str] = []
        self.categories: list[list[int]] = []  # Of each page.
        self.people: set[int] = set()
        self.translations: list[tuple[str, str, int]] = []  # Language, name and concept.
        self.anchors: Counter[tuple[str, int]] = Counter()
        self.first_pages: list[int] = []  # Of each shard.
        self.link_starts = array("q", [0])  # Where each page's links start in `links`.
        self.links = array("i")  # Each link's concept, or -1 if it has none or is hidden.
        self.hidden: dict[int, int] = {}  # From a place in `links` to its concept.
        self.related: dict[int, list[int]] = {}  # By Wikidata's statements.
        self.synset_concepts = numpy.empty(0, "int32")
        self._numbers: dict[str, int] = {}
        self._redirects: dict[str, str] = {}
        self._left_out: set[str] = set()
        self._categories: dict[str, int] = {}
        for path in tqdm(shards, desc="Listing pages", unit="shard", delay=2):
            self._add_pages(unpack(path))
        self.pages = len(self.titles)
        draw = random.Random(0).random
        for path in tqdm(shards, desc="Resolving links", unit="shard", delay=2):
            for article in unpack(path)["articles"]:
                for start, end, title in article["links"]:
                    self._add_link(article["text"][start:end], title, draw() < hidden_share)
                self.link_starts.append(len(self.links))
        targets = ((title, self.concept(title, create=True)) for title in self._redirects)
        self.redirects = [
            (split_title(title)[0], concept) for title, concept in targets if concept >= 0
        ]

    def _add_pages(self, shard: Mapping[str, list]) -> None:
        self.first_pages.append(len(self.titles))
        self._redirects.update(shard["redirects"])
        self._left_out.update(shard["left_out"])
        for page, article in enumerate(shard["articles"], len(self.titles)):
            self._numbers.setdefault(article["title"], page)
            self.titles.append(article["title"])
            self.leads.append(article["lead"])
            known = self._categories
            self.categories.append(
                sorted({known.setdefault(c, len(known)) for c in article["categories"]})
            )
            if any(map(_PEOPLE.fullmatch, article["categories"])):
                self.people.add(page)
            for lang, title in article["translations"]:
                self.translations.append((lang, split_title(title)[0], page))

    def _add_link(self, anchor: str, title: str, hide: bool) -> None:
        concept = self.concept(title, create=True)
        if concept >= 0 and hide:
            self.hidden[len(self.links)], concept = concept, -1
        if concept >= 0:
            self.anchors[" ".join(anchor.split()), concept] += 1
        self.links.append(concept)

    def concept(self, title: str, create: bool = False) -> int:
        """Where a link leads, or -1 for a list, a disambiguation page or a loop of redirects."""
        for _ in range(_MAX_REDIRECTS):
            if title in self._numbers:
                return self._numbers[title]
            if title in self._redirects:
                title = self._redirects[title]
            elif create and title not in self._left_out and not is_no_concept(title):
                self._numbers[title] = len(self.titles)
                self.titles.append(title)
                return self._numbers[title]
            else:
                break
        return -1

    def add_wikidata(self, items: Iterable[Item], synsets: Mapping[str, int]) -> dict[int, int]:
        """Take names, people and relations from the items, and return the synsets of concepts."""
        concepts, related = {}, {}
        for item in items:
            if (concept := self.concept(item.title)) >= 0 and item.title not in self._redirects:
                concepts[item.id], related[concept] = concept, item.related
                self.translations += [(lang, name, concept) for lang, name in sorted(item.names)]
                if item.is_person:
                    self.people.add(concept)
        self.related = {
            c: [concepts[i] for i in ids if i in concepts] for c, ids in related.items()
        }
        return {concept: synsets[item] for item, concept in concepts.items() if item in synsets}

    def link_counts(self) -> tuple[Counter[int], Counter[int]]:
        """How often each concept is linked, and how often with a small first letter."""
        counts: tuple[Counter[int], Counter[int]] = Counter(), Counter()
        for (anchor, concept), count in self.anchors.items():
            counts[0][concept] += count
            counts[1][concept] += count * anchor[0].islower()
        return counts

    def _guessed_synsets(
        self, links: Counter[int], lower: Counter[int]
    ) -> Iterator[tuple[int, int]]:
        """With no page to read, a title has its first sense that is spelled as editors link it."""
        for concept in range(self.pages, len(self.titles)) if self.lang == "en" else ():
            if options := synsets_named(shipped_inventory(), self.titles[concept]):
                proper = 2 * lower[concept] < links[concept]
                yield concept, min(options, key=lambda synset: options[synset] != proper)

    def link_synsets(self, known: Mapping[int, int], from_leads: Sequence[int]) -> None:
        """Each synset gets one concept: Wikidata's, or the most linked one, or else its own."""
        inventory, (links, lower) = shipped_inventory(), self.link_counts()
        claims = defaultdict(list)
        for concept, synset in (
            dict(enumerate(from_leads)) | dict(self._guessed_synsets(links, lower)) | dict(known)
        ).items():
            claims[synset].append(concept)
        claims.pop(-1, None)
        concepts = numpy.full(len(inventory.synset_ids), -1, "int32")
        for synset, rivals in claims.items():
            concepts[synset] = concept = max(rivals, key=lambda c: (c in known, links[c]))
            proper = inventory.lemmas(synset)[0][0].isupper()
            parents = inventory.linked("hypernyms", synset)
            # An instance, as Einstein is of physicist. "Roman Catholic" lies below "Catholic".
            is_instance = parents and not any(inventory.lemmas(p)[0][0].isupper() for p in parents)
            if proper and is_instance and inventory.supersenses[synset] == "noun.person":
                self.people.add(concept)
        free = concepts < 0
        concepts[free] = len(self.titles) + numpy.arange(free.sum())
        self.synset_concepts = concepts

    def __len__(self) -> int:
        return max(len(self.titles), int(self.synset_concepts.max(initial=-1)) + 1)
