"""Sparse rows as plain `.npy` files, which open without being read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy
from numpy.lib.format import write_array_header_1_0
from scipy.sparse import csr_array

from ...errors import WSDError
from ...files import atomic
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
    def open(cls, folder: Path, name: str) -> "Rows":
        return cls(*(open_array(folder / f"{name}.{part}.npy") for part in cls.__annotations__))

    def blocks(self, width: int, entries: int = 25_000) -> Iterator[csr_array]:
        """All rows in order, as matrices of at most about so many entries and rows."""
        first, rows = 0, len(self.starts) - 1
        while first < rows:
            starts = self.starts[first : first + entries + 1]
            starts = starts[: max(2, starts.searchsorted(starts[0] + entries, "right"))]
            own = slice(starts[0], starts[-1])
            content = self.values[own], self.columns[own], starts - starts[0]
            yield csr_array(content, (len(starts) - 1, width))
            first += len(starts) - 1

    def row(self, i: int) -> tuple[Array, Array]:
        own = slice(self.starts[i], self.starts[i + 1])
        return self.columns[own], self.values[own]

    def gather(self, rows: Array) -> tuple[Array, Array]:
        """The places of all entries of some rows, and the row of each."""
        first = self.starts[rows]
        sizes = self.starts[rows + 1] - first
        shifts = numpy.repeat(first - (sizes.cumsum() - sizes), sizes)
        return shifts + numpy.arange(len(shifts)), numpy.repeat(rows, sizes)


@contextmanager
def growing_array(path: Path, dtype: str, *width: int) -> Iterator[Callable[[Array], None]]:
    """Yield a function that appends rows to a `.npy` file."""
    with atomic(path) as scratch, scratch.open("wb") as file:
        length = 0

        def write_header() -> None:  # NumPy pads it, so that a length can grow in place.
            shape = (length, *width)
            header = {"descr": numpy.dtype(dtype).str, "fortran_order": False, "shape": shape}
            write_array_header_1_0(file, header)

        def append(rows: Array) -> None:
            nonlocal length
            file.write(rows.astype(dtype).tobytes())
            length += len(rows)

        write_header()
        yield append
        file.seek(0)
        write_header()


def write_rows(
    entries: Iterable[Sequence[Array]],
    rows: int,
    folder: Path,
    name: str,
    types: tuple[str, str] = ("int32", "int32"),
) -> None:
    """From batches of (rows, columns, values), sorted by row. `types` are for the last two."""
    with (
        growing_array(folder / f"{name}.starts.npy", "int64") as add_starts,
        growing_array(folder / f"{name}.columns.npy", types[0]) as add_columns,
        growing_array(folder / f"{name}.values.npy", types[1]) as add_values,
    ):
        started = written = 0
        for owners, columns, values in entries:
            if len(owners):
                add_starts(written + owners.searchsorted(numpy.arange(started, owners[-1] + 1)))
                add_columns(columns)
                add_values(values)
                started, written = int(owners[-1]) + 1, written + len(owners)
        add_starts(numpy.full(rows + 1 - started, written))
