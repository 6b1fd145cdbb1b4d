"""The last pass: SEW's propagation heuristics, and its overlap policy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy
import pyarrow

from ...layers.block import Array
from ..parquet import read_parquet, to_parquet
from ..settings import INTER_PAGE, SOURCES
from ..spelling import MAX_NAME_TOKENS
from ..store.rows import Rows
from .page_text import PageReader, PageText
from .proposals import Proposals

COLUMNS = ("start", "end", "concept", "source")
START, END, CONCEPT, SOURCE = range(4)

_KINDS = numpy.array([2 if name in INTER_PAGE else name != "link" for name in SOURCES])
_OWN_USES = 2**30  # What a page's own editors mean by a name beats what others do.
_SIEVE_BITS = 18

Names = tuple[Array, Array, Array]  # Hashes, concepts, and how often each pair is used.


def _annotations(start: Array, end: Array, concept: Array, source: str) -> Array:
    found = numpy.empty((len(start), len(COLUMNS)), "int32")
    found[:, START], found[:, END], found[:, CONCEPT] = start, end, concept
    found[:, SOURCE] = SOURCES.index(source)
    return found


def _names(table: Rows, concepts: Array) -> Names:
    places, owners = table.gather(concepts)
    return table.columns[places], owners, table.values[places]


def _with_anchors(names: Names, text: PageText, links: Array) -> Names:
    extra = links[:, END] - links[:, START] - 1
    usable = (extra < MAX_NAME_TOKENS) & ((extra > 0) | text.can_be_matched[links[:, START]])
    return (
        numpy.concatenate([names[0], text.surface[extra[usable], links[usable, START]]]),
        numpy.concatenate([names[1], links[usable, CONCEPT]]),
        numpy.concatenate([names[2], numpy.full(usable.sum(), _OWN_USES)]),
    )


def _low_bits(hashes: Array) -> Array:
    return hashes.view("int64") & (2**_SIEVE_BITS - 1)


class _Runs:
    """The few runs of a page whose hash ends like that of some proposed name."""

    def __init__(self, runs: Array, sieve: Array, wanted: Array | bool = True):
        self._extra, self._start = numpy.nonzero(sieve.take(_low_bits(runs)) & wanted)
        self._hashes = runs[self._extra, self._start]

    def mentions(self, names: Names, source: str) -> Array:
        """Every occurrence of the names. A name has one sense on a page: its commonest."""
        hashes, concepts, uses = names
        if not len(hashes):
            return numpy.empty((0, len(COLUMNS)), "int32")
        order = numpy.lexsort((concepts, -uses, hashes))
        hashes = hashes[order]
        places = numpy.minimum(hashes.searchsorted(self._hashes), len(hashes) - 1)
        found = hashes[places] == self._hashes
        start = self._start[found]
        end = start + self._extra[found] + 1
        return _annotations(start, end, concepts[order[places[found]]], source)


def resolve(annotations: Array, drop_overlaps: bool) -> Array:
    """Keep one annotation of a stretch of tokens, and with `drop_overlaps` one of each token.

    Links beat intra-page heuristics, which beat inter-page ones. Within a kind, the longest wins.
    """
    start, end, _, source = annotations.T
    ranked = annotations[numpy.lexsort((start, source, start - end, _KINDS[source]))]
    stretches = ranked[:, START].astype("int64") << 32 | ranked[:, END]
    _, kept = numpy.unique(stretches, return_index=True)
    if drop_overlaps:
        taken, free = bytearray(end.max(initial=0)), numpy.zeros(len(ranked), bool)
        rivals = numpy.sort(kept)
        for row, (i, j, _, origin) in zip(rivals.tolist(), ranked[rivals].tolist(), strict=True):
            if not origin or 1 not in taken[i:j]:
                taken[i:j] = b"\1" * (j - i)
                free[row] = True
        kept = kept[free[kept]]
    return ranked[kept]


def read_articles(path: Path) -> Iterator[tuple[str, Array]]:
    """Each article's text, and as (links, 2) where its links start and end."""
    table = read_parquet(path, ["kind", "text", "links"])
    links = table["links"].combine_chunks()
    spans = numpy.stack([links.values.field(name).to_numpy() for name in COLUMNS[:2]], axis=1)
    offsets = links.offsets.to_numpy()
    for i, (kind, text) in enumerate(zip(*table.select([0, 1]).to_pydict().values(), strict=True)):
        if kind == "article":
            yield text, spans[offsets[i] : offsets[i + 1]]


@dataclass(frozen=True)
class Enrich:
    proposals: Path
    lang: str
    without: tuple[str, ...]

    def start(self) -> Callable[[tuple[Path, int]], bytes]:
        return Enricher(self)


class Enricher:
    def __init__(self, task: Enrich):
        self._task = task
        self._proposals = Proposals(task.proposals)
        self._read = PageReader(task.lang)
        self._switched_on = numpy.array([name not in task.without for name in SOURCES])

    def _propose(self, page: int, text: PageText, links: Array) -> Iterator[Array]:
        proposals, concepts = self._proposals, numpy.union1d([page], links[:, CONCEPT])
        hashes, owners, uses = _names(proposals.names, concepts)
        linked = hashes, owners, uses + (owners == page) * (uses > 0) * 2 * _OWN_USES
        own = _with_anchors(linked, text, links)
        short = _names(proposals.short_names, concepts)
        others = {
            source: _names(proposals.names, proposed)
            for source, proposed in proposals.from_other_pages(page).items()
        }
        sieve = numpy.zeros(2**_SIEVE_BITS, bool)
        for hashes, _, _ in own, short, *others.values():
            sieve[_low_bits(hashes)] = True
        surface = _Runs(text.surface, sieve)
        lemmatized = _Runs(text.lemmatized, sieve, text.lemmatized != text.surface)
        yield surface.mentions(own, "surface")
        # An anchor that only this page uses, such as "claim", holds for that very spelling.
        yield lemmatized.mentions(linked, "lemma")
        people = surface.mentions((*short[:2], short[2] + (short[1] == page)), "person")
        beside = numpy.concatenate([[False], text.is_name, [False]])
        yield people[~beside[people[:, START]] & ~beside[people[:, END] + 1]]
        for source, names in others.items():
            yield from (runs.mentions(names, source) for runs in (surface, lemmatized))
        tokens = numpy.flatnonzero(text.monosemous >= 0)
        synsets = text.monosemous[tokens]
        yield _annotations(tokens, tokens + 1, proposals.synset_concepts[synsets], "monosemous")

    def annotate(self, page: int, content: str, spans: Array) -> Array:
        """(annotations, 4), with starts and ends in characters."""
        text, targets = self._read(content), self._proposals.targets(page)
        first, after = (
            text.ends.searchsorted(spans[:, 0], "right"),
            text.starts.searchsorted(spans[:, 1]),
        )
        links = _annotations(first, after, targets, "link")[targets >= 0]
        found = numpy.concatenate([links, *self._propose(page, text, links)])
        found = found[self._switched_on[found[:, SOURCE]]]
        found = resolve(found, "overlap" not in self._task.without)
        found[:, START], found[:, END] = text.starts[found[:, START]], text.ends[found[:, END] - 1]
        return found

    def __call__(self, shard: tuple[Path, int]) -> bytes:
        """From a file of pages and the number of its first article, to a table of annotations."""
        path, first = shard
        pages = [self.annotate(i, *article) for i, article in enumerate(read_articles(path), first)]
        numbers = numpy.arange(first, first + len(pages), dtype="int32")
        columns = dict(zip(COLUMNS, numpy.concatenate(pages).T, strict=True))
        return to_parquet(pyarrow.table({"page": numbers.repeat([*map(len, pages)]), **columns}))
