"""A store's content in other programs' formats."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab
from tqdm import tqdm

from ...errors import WSDError
from ...files import atomic
from ...layers.block import Array
from ...targets.target import CONCEPTS_KEY, SPANS_VERSION
from ..settings import SOURCES
from ..spelling import TOKEN
from .corpus import read_corpus
from .reader import Store

_PIECE = re.compile(rf"({TOKEN.pattern}|[^\S\n]+)( ?)")


def write_word2vec(rows: Iterable[tuple[str, Array]], count: int, width: int, path: Path) -> None:
    """As text, or in binary if the name ends in .bin. Spaces in a key become underscores."""
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(f"{count} {width}\n".encode())
        text = " ".join(["%.5g"] * width)
        for name, vector in tqdm(rows, total=count, desc="Vectors", unit="concept", delay=2):
            values = (
                vector.astype("<f4").tobytes()
                if path.suffix == ".bin"
                else (text % tuple(vector.tolist())).encode()
            )
            file.write(b"%s %s\n" % ("_".join(name.split()).encode(), values))


def export_vectors(store: Store, path: Path) -> int:
    """The embedded vector of every concept that has one."""
    numbers = numpy.flatnonzero(store.lengths).tolist()
    rows = ((store.concept(i).name, store.embedded(i)) for i in numbers)
    write_word2vec(rows, len(numbers), store.pages.shape[1], path)
    return len(numbers)


def _doc(vocab: Vocab, title: str, text: str, annotations: list[tuple[int, int, str, str]]) -> Doc:
    pieces = _PIECE.findall(text)
    doc = Doc(vocab, [word for word, _ in pieces], [bool(space) for _, space in pieces])
    starts = numpy.cumsum([0, *(len(word) + len(space) for word, space in pieces)])
    places = starts.searchsorted([row[:2] for row in annotations]).tolist()
    spans = [
        Span(doc, i, j, row[3], kb_id=row[2])
        for (i, j), row in zip(places, annotations, strict=True)
    ]
    attrs = {"version": SPANS_VERSION, "title": title}
    doc.spans[CONCEPTS_KEY] = SpanGroup(doc, name=CONCEPTS_KEY, spans=spans, attrs=attrs)
    return doc


def export_corpus(store: Store, output: Path) -> int:
    """A Doc per page, in one `.spacy` file or in a folder of them.

    An annotation is a span whose label is its heuristic, and whose `kb_id` is its concept.
    """
    one_file = output.suffix == ".spacy"
    if output.is_dir() and any(one_file or not p.match("part-*.spacy") for p in output.iterdir()):
        raise WSDError(
            f"{output} has other files, which the export would replace. Name a new folder."
        )
    name = lru_cache(maxsize=100_000)(lambda number: store.concept(number).name)
    whole = DocBin()
    with atomic(output) as scratch:
        for number, shard in enumerate(tqdm(read_corpus(store), "Corpus", unit="shard", delay=2)):
            docs, vocab = whole if one_file else DocBin(), Vocab()
            for title, text, rows in shard:
                annotations = [(i, j, name(c), SOURCES[s]) for i, j, c, s in rows.tolist()]
                docs.add(_doc(vocab, title, text, annotations))
            if not one_file:
                scratch.mkdir(exist_ok=True)
                docs.to_disk(scratch / f"part-{number:07}.spacy")
        if one_file:
            whole.to_disk(scratch)
    return store.description["pages"]
