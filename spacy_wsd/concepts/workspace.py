"""The build's tables: Parquet files, which DuckDB joins and sorts within a limit of memory."""

import glob
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow
import pyarrow.parquet
from duckdb.func import FunctionNullHandling, PythonUDFType
from tqdm import tqdm

from ..errors import WSDError
from ..files import atomic
from ..layers.block import Array
from .parquet import SUFFIX

_BATCH_ROWS = 100_000
_THREAD_BYTES = 250 * 10**6  # DuckDB fails if its threads have too little each.


class Workspace:
    """A table is a view of a file in `folder`. One whose file exists is not made again."""

    def __init__(self, folder: Path, memory: int, threads: int):
        self.folder = folder
        settings: dict[str, Any] = {
            "memory_limit": f"{memory}B",
            "threads": max(1, min(threads, memory // _THREAD_BYTES)),
            "temp_directory": str(folder / "spilled"),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        self._database = duckdb.connect(config=settings)
        self._database.execute("SET enable_progress_bar = false")
        self._database.execute("SET allocator_background_threads = true")  # They free memory.

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise WSDError(
                "The build ran out of memory, or of disk to spill to. Run it again with a higher "
                "--memory or more free space, and it will go on from here."
            ) from error
        except duckdb.IOException as error:
            raise WSDError(f"{error}. Mend that, and run the build again to go on.") from error

    def define(self, name: str, function: Callable[[str], Any], result: str) -> None:
        """Let queries call a function of a string. `result` is an SQL type."""
        kind = duckdb.sqltype(result)
        arrow_type = self._database.sql(f"SELECT NULL::{result}").to_arrow_table().schema[0].type

        def on_column(column: pyarrow.Array) -> pyarrow.Array:
            values = (None if text is None else function(text) for text in column.to_pylist())
            return pyarrow.array(list(values), arrow_type)

        self._database.create_function(
            name,
            on_column,
            [duckdb.sqltype("VARCHAR")],
            kind,
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )

    def view(self, name: str, files: Sequence[Path]) -> None:
        names = [glob.escape(str(path)) for path in files]
        with self._explained():
            self._database.read_parquet(names, hive_partitioning=False).create_view(name)

    def _keep(self, name: str, write: Callable[[Path], None]) -> None:
        path = self.folder / f"{name}{SUFFIX}"
        if not path.exists():
            with atomic(path) as scratch, self._explained():
                write(scratch)
        self.view(name, [path])

    def make(self, queries: dict[str, str], title: str) -> None:
        """A table from each query, in order."""
        for name, query in tqdm(queries.items(), desc=title, unit="table", delay=2):
            relation = self._database.sql(query)
            self._keep(name, lambda path, found=relation: found.write_parquet(str(path)))  # type: ignore[misc]

    def put(self, name: str, schema: pyarrow.Schema, batches: Iterable[pyarrow.Table]) -> None:
        """A table from batches. Give a generator, which is not read if the table exists."""

        def write(path: Path) -> None:
            with pyarrow.parquet.ParquetWriter(path, schema) as writer:
                for batch in batches:
                    writer.write_table(batch)

        self._keep(name, write)

    def _batches(self, query: str) -> Iterator[pyarrow.RecordBatch]:
        with self._explained():
            yield from self._database.sql(query).to_arrow_reader(_BATCH_ROWS)

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        """As a stream, which the next query ends."""
        for batch in self._batches(query):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    def arrays(self, query: str) -> Iterator[list[Array]]:
        """Batches of columns of numbers."""
        return ([column.to_numpy() for column in batch.columns] for batch in self._batches(query))

    def count(self, table: str) -> int:
        ((count,),) = self.rows(f"SELECT count(*) FROM {table}")
        return count
