"""What the heuristics need to know of other pages, as files that every worker maps."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy
from scipy.sparse import csr_array
from scipy.special import entr

from ...layers.block import Array
from ...pretrained import shipped_inventory
from ..settings import Settings
from ..spelling import can_be_matched, name_hash
from ..store.rows import Rows, open_array
from ..wikipedia.titles import split_title
from .catalogue import Catalogue

_MIN_ANCHOR_USES = 2  # A rarer anchor is a name only on the page that uses it.


def _matrix(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """1 wherever a row lists a column."""
    columns = numpy.fromiter(chain.from_iterable(map(set, rows)), "int32")
    starts = numpy.cumsum([0, *(len(set(row)) for row in rows)])
    return csr_array((numpy.ones(len(columns), "int32"), columns, starts), (len(rows), width))


def _table(entries: Counter[tuple[int, str]], concepts: int, lang: str) -> Rows:
    """For each concept: the hashes of its names, and how often each is used for it."""
    hashed = [
        (concept, value, uses)
        for (concept, name), uses in entries.items()
        if can_be_matched(name, lang) and (value := name_hash(name)) is not None
    ]
    owners, hashes, uses = numpy.array(sorted(hashed), "uint64").reshape(-1, 3).T
    starts = owners.astype("int64").searchsorted(numpy.arange(concepts + 1))
    return Rows(starts, hashes, uses.astype("int32"))


def _names(catalogue: Catalogue) -> Counter[tuple[int, str]]:
    names: Counter[tuple[int, str]] = Counter()
    links, lower = catalogue.link_counts()
    titles = ((split_title(title)[0], concept) for concept, title in enumerate(catalogue.titles))
    for name, concept in chain(titles, catalogue.redirects):
        names[concept, name] += 1
        # A title's capital may be only MediaWiki's.
        if lower[concept] or (not links[concept] and name == catalogue.titles[concept]):
            names[concept, name[:1].lower() + name[1:]] += 1
    for (anchor, concept), uses in catalogue.anchors.items():
        if uses >= _MIN_ANCHOR_USES:
            names[concept, anchor] += uses
    inventory = shipped_inventory()
    for synset, concept in (
        enumerate(catalogue.synset_concepts.tolist()) if catalogue.lang == "en" else ()
    ):
        for lemma in inventory.lemmas(synset):
            names[concept, lemma.replace("_", " ")] += 0
    return names


def _short_names(catalogue: Catalogue) -> Counter[tuple[int, str]]:
    names: Counter[tuple[int, str]] = Counter()
    for person in catalogue.people:
        words = split_title(catalogue.titles[person])[0].partition(",")[0].split(" of ")[0].split()
        parts = (words[0], words[-1]) if words else ()
        names.update((person, word) for word in parts if word.istitle() and word.isalpha())
    return names


def _network(catalogue: Catalogue) -> csr_array:
    related = [list(catalogue.related.get(page, ())) for page in range(catalogue.pages)]
    concepts = catalogue.synset_concepts
    for synset in numpy.flatnonzero(concepts < catalogue.pages).tolist():
        related[concepts[synset]] += concepts[
            shipped_inventory().linked("related", synset)
        ].tolist()
    return _matrix(related, len(catalogue))


def _category_concepts(members: csr_array, links: csr_array, settings: Settings) -> csr_array:
    """(categories, concepts): those that enough of its pages link, if they are few enough."""
    counts = (members.T @ links).tocsr()
    counts.data[counts.data < settings.min_category_links] = 0
    counts.eliminate_zeros()
    owners = numpy.repeat(numpy.arange(counts.shape[0]), numpy.diff(counts.indptr))
    shares = counts.data / numpy.bincount(owners, counts.data)[owners]
    bits = numpy.bincount(owners, entr(shares)) / numpy.log(2)
    counts.data[bits[owners] > settings.max_category_entropy] = 0
    counts.eliminate_zeros()
    return counts


def write_proposals(catalogue: Catalogue, settings: Settings, folder: Path) -> None:
    concepts, starts = numpy.array(catalogue.links, "int32"), numpy.array(catalogue.link_starts)
    links = _matrix(
        [row[row >= 0].tolist() for row in numpy.split(concepts, starts[1:-1])], len(catalogue)
    )
    members = _matrix(catalogue.categories, 1 + max(chain(*catalogue.categories), default=0))
    tables = {
        "links": Rows(starts, concepts, numpy.empty(0)),
        "names": _table(_names(catalogue), len(catalogue), catalogue.lang),
        "short_names": _table(_short_names(catalogue), len(catalogue), catalogue.lang),
        "inlinks": Rows.of(links[:, : catalogue.pages].T.tocsr()),
        "network": Rows.of(_network(catalogue)),
        "categories": Rows.of(members),
        "category_concepts": Rows.of(_category_concepts(members, links, settings)),
    }
    folder.mkdir()
    for name, rows in tables.items():
        rows.save(folder, name)
    numpy.save(folder / "synset_concepts.npy", catalogue.synset_concepts)


class Proposals:
    def __init__(self, folder: Path):
        self.links, self.names, self.short_names = (
            Rows.open(folder, name) for name in ("links", "names", "short_names")
        )
        self._inlinks, self._network, self._categories, self._category_concepts = (
            Rows.open(folder, name)
            for name in ("inlinks", "network", "categories", "category_concepts")
        )
        self.synset_concepts = open_array(folder / "synset_concepts.npy")

    def from_other_pages(self, page: int) -> dict[str, Array]:
        """The concepts that each inter-page heuristic proposes for a page."""
        places, _ = self._category_concepts.gather(self._categories.row(page)[0])
        return {
            "inlink": self._inlinks.row(page)[0],
            "network": self._network.row(page)[0],
            "category": numpy.unique(self._category_concepts.columns[places]),
        }
