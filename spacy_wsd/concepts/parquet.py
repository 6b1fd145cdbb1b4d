"""Parquet, in which the passes over pages hand their results to the database."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from ..errors import WSDError

SUFFIX = ".parquet"


def to_parquet(table: pyarrow.Table) -> bytes:
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(table, sink, compression="zstd", use_dictionary=False)
    return sink.getvalue().to_pybytes()


def to_table(rows: Iterable[Mapping[str, Any]], schema: pyarrow.Schema) -> pyarrow.Table:
    return pyarrow.Table.from_pylist(list(rows), schema)


def read_parquet(path: Path, columns: list[str] | None = None) -> pyarrow.Table:
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            return file.read(columns, use_threads=False)
    except (OSError, pyarrow.ArrowInvalid) as error:
        raise WSDError(
            f"{path} is missing or damaged. Delete its folder and build again."
        ) from error
