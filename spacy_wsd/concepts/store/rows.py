"""Sparse rows as plain `.npy` files, which open without being read."""

from dataclasses import dataclass
from pathlib import Path

import numpy
from scipy.sparse import csr_array

from ...errors import WSDError
from ...layers.block import Array


def open_array(path: Path) -> Array:
    try:
        return numpy.asarray(numpy.load(path, mmap_mode="r", allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise WSDError(f"{path} is missing or damaged. Copy or build its folder again.") from error


@dataclass(frozen=True)
class Rows:
    starts: Array  # (rows + 1,)
    columns: Array
    values: Array

    @classmethod
    def of(cls, matrix: csr_array) -> "Rows":
        return cls(matrix.indptr, matrix.indices, matrix.data)

    @classmethod
    def open(cls, folder: Path, name: str) -> "Rows":
        return cls(*(open_array(folder / f"{name}.{part}.npy") for part in cls.__annotations__))

    def save(self, folder: Path, name: str) -> None:
        for part, array in vars(self).items():
            numpy.save(folder / f"{name}.{part}.npy", array, allow_pickle=False)

    def matrix(self, width: int) -> csr_array:
        return csr_array((self.values, self.columns, self.starts), (len(self.starts) - 1, width))

    def row(self, i: int) -> tuple[Array, Array]:
        own = slice(self.starts[i], self.starts[i + 1])
        return self.columns[own], self.values[own]

    def gather(self, rows: Array) -> tuple[Array, Array]:
        """The places of all entries of some rows, and the row of each."""
        first = self.starts[rows]
        sizes = self.starts[rows + 1] - first
        shifts = numpy.repeat(first - (sizes.cumsum() - sizes), sizes)
        return shifts + numpy.arange(len(shifts)), numpy.repeat(rows, sizes)
