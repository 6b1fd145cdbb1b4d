"""The store's vectors: the pages' weights for each concept, and the pages' embeddings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy

from ...layers.block import Array
from ..settings import SOURCES
from ..vectors.specificity import lexical_specificity
from ..workspace import Workspace
from .index import write_index
from .rows import Rows, growing_array, open_array, write_rows

_COUNTS = {
    "counts": "SELECT concept, page, count(*)::INT AS f FROM annotations GROUP BY ALL",
    "of_concepts": "SELECT concept, sum(f)::BIGINT AS successes FROM counts GROUP BY concept",
    "of_pages": "SELECT page, sum(f)::BIGINT AS draws FROM counts GROUP BY page",
}
_MARGINS = """
    SELECT concept, page, f, successes, draws
    FROM counts JOIN of_concepts USING (concept) JOIN of_pages USING (page)
    ORDER BY concept, page"""


def count_annotations(space: Workspace, shards: Sequence[Path]) -> dict[str, int]:
    """How many each heuristic made."""
    space.view("annotations", shards)
    space.make(_COUNTS, "Counting")
    found = dict(space.rows("SELECT source, count(*) FROM annotations GROUP BY source"))
    return {name: found.get(source, 0) for source, name in enumerate(SOURCES)}


def write_weights(space: Workspace, concepts: int, least: float, folder: Path) -> None:
    """The explicit vectors: the specificities of `least` or more."""
    population = space.count("annotations")

    def entries() -> Iterator[tuple[Array, Array, Array]]:
        for concept, page, f, successes, draws in space.arrays(_MARGINS):
            weights = lexical_specificity(f, successes, draws, population)
            kept = (weights >= least) & (weights.astype("float32") > 0)
            yield concept[kept], page[kept], weights[kept]

    write_rows(entries(), concepts, folder, "explicit", ("int32", "float32"))


def write_pages(batches: Iterable[Array], folder: Path) -> int:
    """The pages' embeddings and their mean. Returns how many pages have one."""
    first = next(rest := iter(batches))
    total, embedded = numpy.zeros(first.shape[1]), 0
    with growing_array(folder / "pages.npy", "float32", first.shape[1]) as append:
        for batch in chain([first], rest):
            append(batch)
            total += batch.sum(axis=0)
            embedded += int(batch.any(axis=1).sum())
    numpy.save(folder / "mean.npy", (total / max(embedded, 1)).astype("float32"))
    return embedded


def write_lengths(folder: Path) -> None:
    """Equation 1 is a row of weights times the pages' vectors, so only its lengths are stored."""
    weights, pages = Rows.open(folder, "explicit"), open_array(folder / "pages.npy")
    with growing_array(folder / "lengths.npy", "float32") as append:
        for block in weights.blocks(len(pages)):
            append(numpy.linalg.norm(block @ pages, axis=1))


def write_embedded(folder: Path) -> None:
    write_lengths(folder)
    pages, lengths = (open_array(folder / f"{name}.npy") for name in ("pages", "lengths"))
    write_index(Rows.open(folder, "explicit"), pages, lengths, folder)
