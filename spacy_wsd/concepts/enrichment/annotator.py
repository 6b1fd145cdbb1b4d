"""The third pass: SEW's propagation heuristics, and its overlap policy."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from ...layers.block import Array
from ..settings import INTER_PAGE, SOURCES
from ..shards import pack, unpack
from ..spelling import can_be_matched, name_hash
from ..store.rows import Rows
from .page_text import PageReader, PageText
from .proposals import Proposals

START, END, CONCEPT, SOURCE = range(4)  # The columns of annotations.

_KINDS = numpy.array([2 if name in INTER_PAGE else name != "link" for name in SOURCES])
_OWN_USES = 2**30  # What a page's own editors mean by a name beats what others do.

Names = tuple[Array, Array, Array]  # Hashes, concepts, and how often each pair is used.


def _annotations(start: Array, end: Array, concept: Array, source: str) -> Array:
    sources = numpy.full(len(start), SOURCES.index(source))
    return numpy.stack([start, end, concept, sources], axis=1).astype("int32")


def _names(table: Rows, concepts: Array) -> Names:
    places, owners = table.gather(concepts)
    return table.columns[places], owners, table.values[places]


def _mentions(runs: Array, names: Names, source: str) -> Array:
    """Every occurrence of the names. A name has one sense on a page: its commonest."""
    hashes, concepts, uses = names
    order = numpy.lexsort((concepts, -uses, hashes))
    hashes, concepts = hashes[order], concepts[order]
    if not len(hashes):
        return numpy.empty((0, 4), "int32")
    places = numpy.minimum(hashes.searchsorted(runs), len(hashes) - 1)
    extra, start = numpy.nonzero(hashes[places] == runs)
    return _annotations(start, start + extra + 1, concepts[places[extra, start]], source)


def resolve(annotations: Array, drop_overlaps: bool) -> Array:
    """Keep one annotation of a stretch of tokens, and with `drop_overlaps` one of each token.

    Links beat intra-page heuristics, which beat inter-page ones. Within a kind, the longest wins.
    """
    start, end, _, source = annotations.T
    ranked = annotations[numpy.lexsort((start, source, start - end, _KINDS[source]))]
    taken, seen, kept = bytearray(end.max(initial=0)), set(), []
    for row, (i, j, _, origin) in enumerate(ranked.tolist()):
        if not origin or not (1 in taken[i:j] if drop_overlaps else (i, j) in seen):
            taken[i:j] = b"\1" * (j - i)
            seen.add((i, j))
            kept.append(row)
    chosen = ranked[kept]
    return chosen[numpy.lexsort((chosen[:, END], chosen[:, START]))]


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

    def _from_this_page(
        self, page: int, text: PageText, anchors: list[tuple[str, int]]
    ) -> Iterator[Array]:
        concepts = numpy.unique([page, *(concept for _, concept in anchors)])
        hashes, owners, uses = _names(self._proposals.names, concepts)
        own = [
            (value, concept)
            for anchor, concept in anchors
            if can_be_matched(anchor, self._task.lang) and (value := name_hash(anchor)) is not None
        ]
        own_hashes, own_concepts = numpy.array(own, "uint64").reshape(-1, 2).T
        names = (
            numpy.concatenate([hashes, own_hashes]),
            numpy.concatenate([owners, own_concepts.astype("int64")]),
            numpy.concatenate(
                [uses + (owners == page) * (uses > 0) * 2 * _OWN_USES, [_OWN_USES] * len(own)]
            ),
        )
        yield _mentions(text.surface, names, "surface")
        lemmas = _mentions(text.lemmatized, names, "lemma")
        runs = lemmas[:, END] - lemmas[:, START] - 1, lemmas[:, START]
        yield lemmas[text.lemmatized[runs] != text.surface[runs]]
        hashes, owners, uses = _names(self._proposals.short_names, concepts)
        people = _mentions(text.surface[:1], (hashes, owners, uses + (owners == page)), "person")
        beside = numpy.pad(text.is_name, 1)
        yield people[~beside[people[:, START]] & ~beside[people[:, END] + 1]]

    def _from_other_pages(self, page: int, text: PageText) -> Iterator[Array]:
        for source, concepts in self._proposals.from_other_pages(page).items():
            names = _names(self._proposals.names, concepts)
            yield from (_mentions(runs, names, source) for runs in (text.surface, text.lemmatized))
        tokens = numpy.flatnonzero(text.monosemous >= 0)
        concepts = self._proposals.synset_concepts[text.monosemous[tokens]]
        yield _annotations(tokens, tokens + 1, concepts, "monosemous")

    def annotate(self, page: int, article: Mapping[str, Any]) -> Array:
        """(annotations, 4), with starts and ends in characters."""
        text = self._read(article["text"])
        targets, _ = self._proposals.links.row(page)
        links = [
            (i, j, c)
            for (i, j, _), c in zip(article["links"], targets.tolist(), strict=True)
            if c >= 0
        ]
        start, end, concepts = numpy.array(links, "int64").reshape(-1, 3).T
        first = numpy.asarray(text.ends.searchsorted(start, "right"))
        after = numpy.asarray(text.starts.searchsorted(end))
        anchors = [(" ".join(article["text"][i:j].split()), concept) for i, j, concept in links]
        found = numpy.concatenate(
            [
                _annotations(first, after, concepts, "link"),
                *self._from_this_page(page, text, anchors),
                *self._from_other_pages(page, text),
            ]
        )
        switched_on = numpy.array([name not in self._task.without for name in SOURCES])
        found = resolve(found[switched_on[found[:, SOURCE]]], "overlap" not in self._task.without)
        found[:, START], found[:, END] = text.starts[found[:, START]], text.ends[found[:, END] - 1]
        return found

    def __call__(self, shard: tuple[Path, int]) -> bytes:
        """From a file of articles and the number of its first page, to each page's annotations."""
        path, first = shard
        return pack([self.annotate(*pair) for pair in enumerate(unpack(path)["articles"], first)])
