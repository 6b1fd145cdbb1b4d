"""Rows with named columns, from CSV, TSV or JSON Lines files as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from .errors import WSDError
from .files import read_text

Row = tuple[int, dict[str, Any]]  # A line number, and the fields there.

UNNAMED = "column "  # With its place, from 1, it names a further column of a file with no header.
_SEPARATORS = "\t;|,"  # Cells often hold commas, so the rarer separators come first.
_HEADER_LINES = 50


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, str]
    headerless: bool = False  # A file may have no header. Its first columns are the required ones.

    def name(self, title: str) -> str:
        name = " ".join(re.split(r"[\s_-]+", title.lstrip("# ").strip().lower()))
        return self.aliases.get(name, name)


class _Layout(NamedTuple):
    separator: str
    first_row: int  # The index of the line below the header.
    names: list[str] | None  # None without a header.


def _json_rows(text: str, path: Path, columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, {columns.name(key): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError):
                raise WSDError(f"{path}, line {number}: write one JSON object per line.") from None


def _commonest_separator(lines: list[str]) -> str:
    """The one that at least half of the rows have, or else a space."""
    rows = [line for line in lines if line.strip(f"{_SEPARATORS} \n")]
    return next((s for s in _SEPARATORS if 2 * sum(s in row for row in rows) >= len(rows)), " ")


def _find_layout(lines: list[str], path: Path, columns: Columns) -> _Layout:
    """The header is the first line that names most columns. A title may precede it."""
    options = [
        (i, separator, [columns.name(title) for title in row])
        for i, line in enumerate(lines[:_HEADER_LINES])
        for separator in _SEPARATORS + " " * columns.headerless
        for row in csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    ]
    named = [len(set(columns.required) & set(names)) for _, _, names in options]
    if columns.headerless and len(columns.required) not in named:
        return _Layout(_commonest_separator(lines), 0, None)
    if not any(named):
        wanted = ", ".join(columns.required)
        raise WSDError(f"{path}, line 1: no header. Name the columns {wanted}.")
    i, separator, names = options[named.index(max(named))]
    for name in (*columns.required, *columns.optional):
        if names.count(name) > 1:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is there twice. Keep one.")
        if name in columns.required and name not in names:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is missing. Add it.")
    return _Layout(separator, i + 1, names)


def _by_place(row: list[str], columns: Columns) -> dict[str, str]:
    further = (f"{UNNAMED}{place}" for place in count(len(columns.required) + 1))
    return dict(zip(chain(columns.required, further), row, strict=False))


def _separated_rows(text: str, path: Path, columns: Columns, exact: bool) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    separator, first, names = _find_layout(lines, path, columns)
    padded = not (exact and names) or f"{separator} " in lines[first - 1]
    rows = csv.reader(lines[first:], delimiter=separator, skipinitialspace=padded, strict=True)
    number = first + 1
    try:
        for row in rows:
            if names and any(cell.strip() for cell in row[len(names) :]):
                raise WSDError(
                    f"{path}, line {number}: more cells than columns. "
                    f"Put a cell that contains {separator!r} in double quotes."
                )
            if any(cell.strip() for cell in row) and list(map(columns.name, row)) != names:
                cells = dict(zip(names, row, strict=False)) if names else _by_place(row, columns)
                yield number, cells
            number = first + 1 + rows.line_num
    except csv.Error as error:
        raise WSDError(f"{path}, line {number}: {error}. Check its double quotes.") from None


def read_table(path: Path, columns: Columns, exact: bool = False) -> Iterator[Row]:
    """exact (bool): A cell keeps its leading spaces, unless the header is padded with them too."""
    text = read_text(path)
    if path.suffix.lower() == ".jsonl" or text.lstrip().startswith(("{", "[")):
        return _json_rows(text, path, columns)
    return _separated_rows(text, path, columns, exact)
