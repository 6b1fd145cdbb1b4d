"""An approximate index of the embedded vectors, by FAISS, for stores too large to scan."""

from collections.abc import Iterator
from pathlib import Path

import numpy
from tqdm import tqdm

from ...errors import WSDError
from ...files import atomic
from ...layers.block import Array
from .rows import Rows

INDEX = "neighbours.faiss"
LEAST_CONCEPTS = 100_000  # Fewer are scanned in a few milliseconds.

_WIDTH = 128  # Principal components, at four bits each.
_SAMPLES_PER_LIST = 40
_PROBED_LISTS = 32


def _unit_vectors(weights: Rows, pages: Array, wanted: Array) -> Iterator[tuple[Array, Array]]:
    """Batches of the concepts that `wanted` marks, and their embedded vectors."""
    first = 0
    for block in weights.blocks(len(pages)):
        rows = numpy.flatnonzero(wanted[first : first + block.shape[0]])
        vectors = block[rows] @ pages
        yield first + rows, vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)
        first += block.shape[0]


def write_index(weights: Rows, pages: Array, lengths: Array, folder: Path) -> None:
    count = int(numpy.count_nonzero(lengths))
    if count < LEAST_CONCEPTS:
        return
    import faiss

    lists, width = int(count**0.5 / 2), pages.shape[1]
    index = faiss.index_factory(width, f"PCA{min(width, _WIDTH)},IVF{lists},SQ4")
    sampled = numpy.zeros(len(lengths), bool)
    sampled[numpy.flatnonzero(lengths)[:: max(1, count // (lists * _SAMPLES_PER_LIST))]] = True
    index.train(numpy.concatenate([found for _, found in _unit_vectors(weights, pages, sampled)]))
    with tqdm(desc="Indexing vectors", total=count, unit_scale=True, delay=2) as progress:
        for concepts, vectors in _unit_vectors(weights, pages, lengths > 0):
            index.add_with_ids(vectors, concepts)
            progress.update(len(concepts))
    with atomic(folder / INDEX) as scratch:
        faiss.write_index(index, str(scratch))


class Index:
    def __init__(self, path: Path):
        import faiss

        try:
            self._index = faiss.read_index(str(path), faiss.IO_FLAG_MMAP | faiss.IO_FLAG_READ_ONLY)
        except RuntimeError as error:
            raise WSDError(f"{path} is damaged. Copy or build its folder again.") from error
        faiss.extract_index_ivf(self._index).nprobe = _PROBED_LISTS

    def nearest(self, vector: Array, count: int) -> Array:
        """Up to so many concepts that are near a unit vector."""
        _, (concepts,) = self._index.search(vector[None].astype("float32"), count)
        return concepts[concepts >= 0]
