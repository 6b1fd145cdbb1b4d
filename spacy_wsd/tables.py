"""Rows with named columns, from CSV, TSV or JSON Lines files as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import WSDError
from .files import read_text

Row = tuple[int, dict[str, Any]]  # A line number, and the fields there.


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, str]

    def name(self, title: str) -> str:
        name = " ".join(re.split(r"[\s_-]+", title.strip().lower()))
        return self.aliases.get(name, name)


def _json_rows(text: str, path: Path, columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, {columns.name(key): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError):
                raise WSDError(f"{path}, line {number}: write one JSON object per line.") from None


def _find_header(lines: list[str], path: Path, columns: Columns) -> tuple[int, str, list[str]]:
    """The first line that names most columns, its separator and its names. A title may precede."""
    options = [
        (i, separator, [columns.name(title) for title in row])
        for i, line in enumerate(lines[:50])
        for separator in ",\t;|"
        for row in csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    ]
    named = [len(set(columns.required) & set(names)) for _, _, names in options]
    if not any(named):
        wanted = ", ".join(columns.required)
        raise WSDError(f"{path}, line 1: no header. Name the columns {wanted}.")
    i, separator, names = options[named.index(max(named))]
    for name in (*columns.required, *columns.optional):
        if names.count(name) > 1:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is there twice. Keep one.")
        if name in columns.required and name not in names:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is missing. Add it.")
    return i, separator, names


def _separated_rows(text: str, path: Path, columns: Columns, exact: bool) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    header, separator, names = _find_header(lines, path, columns)
    padded = not exact or f"{separator} " in lines[header]
    rows = csv.reader(
        lines[header + 1 :], delimiter=separator, skipinitialspace=padded, strict=True
    )
    number = header + 2
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(names) :]):
                raise WSDError(
                    f"{path}, line {number}: more cells than columns. "
                    f"Put a cell that contains {separator!r} in double quotes."
                )
            if any(cell.strip() for cell in row) and list(map(columns.name, row)) != names:
                yield number, dict(zip(names, row, strict=False))
            number = header + 2 + rows.line_num
    except csv.Error as error:
        raise WSDError(f"{path}, line {number}: {error}. Check its double quotes.") from None


def read_table(path: Path, columns: Columns, exact: bool = False) -> Iterator[Row]:
    """exact (bool): A cell keeps its leading spaces, unless the header is padded with them too."""
    text = read_text(path)
    if path.suffix.lower() == ".jsonl" or text.lstrip().startswith(("{", "[")):
        return _json_rows(text, path, columns)
    return _separated_rows(text, path, columns, exact)
