"""The user's own senses, from a CSV, TSV or JSON Lines glossary."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WSDError
from ..files import digest, read_text
from .inventory import ADDED, Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt

_REQUIRED = ("lemma", "pos", "id", "definition")
_ALIASES = {
    "part of speech": "pos",
    "sense id": "id",
    "gloss": "definition",
    "example": "examples",
}

Record = tuple[int, dict[str, Any]]  # A line number, and the fields there.


def _column(name: str) -> str:
    name = " ".join(re.split(r"[\s_-]+", name.strip().lower()))
    return _ALIASES.get(name, name)


def _json_records(text: str, path: Path) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, {_column(name): value for name, value in json.loads(line).items()}
            except (ValueError, AttributeError):
                raise WSDError(f"{path}, line {number}: write one JSON object per line.") from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The first line that names most columns, its separator and its names. A title may precede."""
    options = [
        (i, separator, [_column(name) for name in row])
        for i, line in enumerate(lines[:50])
        for separator in ",\t;|"
        for row in csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    ]
    named = [len(set(_REQUIRED) & set(names)) for _, _, names in options]
    if not any(named):
        raise WSDError(f"{path}, line 1: no header. Name the columns {', '.join(_REQUIRED)}.")
    i, separator, names = options[named.index(max(named))]
    for name in (*_REQUIRED, "examples"):
        if names.count(name) > 1:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is there twice. Keep one.")
        if name in _REQUIRED and name not in names:
            raise WSDError(f"{path}, line {i + 1}: the column {name!r} is missing. Add it.")
    return i, separator, names


def _table_records(text: str, path: Path) -> Iterator[Record]:
    lines = io.StringIO(text).readlines()
    header, separator, names = _find_header(lines, path)
    rows = csv.reader(lines[header + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    number = header + 2
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(names) :]):
                raise WSDError(
                    f"{path}, line {number}: more cells than columns. "
                    f"Put a cell that contains {separator!r} in double quotes."
                )
            if any(cell.strip() for cell in row) and [_column(cell) for cell in row] != names:
                yield number, dict(zip(names, row, strict=False))
            number = header + 2 + rows.line_num
    except csv.Error as error:
        raise WSDError(f"{path}, line {number}: {error}. Check its double quotes.") from None


def _text(value: Any) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int) else ""


def read_glossary(path: Path) -> Iterator[tuple[int, SenseRow, SynsetRow]]:
    """Each sense with its line. It is a synset of its own, with the same id."""
    text = read_text(path)
    records = _json_records if text.lstrip().startswith(("{", "[")) else _table_records
    lines: dict[str, int] = {}
    for number, record in records(text, path):
        place = f"{path}, line {number}"
        lemma, pos, sense, definition = fields = [_text(record.get(name)) for name in _REQUIRED]
        if not all(fields):
            raise WSDError(f"{place}: {_REQUIRED[fields.index('')]!r} is missing. Fill it in.")
        if lines.setdefault(sense, number) != number:
            raise WSDError(f"{place}: the id {sense!r} is also on line {lines[sense]}. Change one.")
        try:
            lexelt = make_lexelt(lemma, pos)
        except WSDError as error:
            raise WSDError(f"{place}: {error}") from None
        examples = record.get("examples") or []
        if not isinstance(examples, list):
            examples = re.split(r"[|\n]", str(examples))
        shown = [text for text in map(_text, examples) if text]
        synset = SynsetRow(sense, [lemma.replace(" ", "_")], definition, examples=shown)
        yield number, SenseRow(sense, lexelt, sense, ADDED), synset
    if not lines:
        raise WSDError(f"{path} has no senses. Add a row with {', '.join(_REQUIRED)}.")


def extend_inventory(base: Inventory, path: Path, replace: bool) -> Inventory:
    """`base` with a glossary's senses first in their lexelts, or with `replace` alone in them."""
    _, added, added_synsets = zip(*(entries := list(read_glossary(path))), strict=True)
    replaced = {sense.lexelt for sense in added} if replace else set()
    kept = [sense for sense in base.sense_rows() if sense.lexelt not in replaced]
    taken = {sense.id for sense in kept}.union(base.synset_ids)
    for number, sense, _ in entries:
        if sense.id in taken:
            raise WSDError(
                f"{path}, line {number}: {base.name} has the id {sense.id!r}. Change it."
            )
    synsets = [*base.synset_rows(), *added_synsets]
    name = f"{base.name} + glossary {digest(added, added_synsets, replace)[:8]}"
    return Inventory.from_rows(name, synsets, [*added, *kept], base.exceptions)
