"""The user's own senses, from a CSV, TSV or JSON Lines glossary."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WSDError
from ..files import digest
from ..tables import Columns, read_table
from .inventory import ADDED, Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt

_REQUIRED = ("lemma", "pos", "id", "definition")
_ALIASES = {"part of speech": "pos", "sense id": "id", "gloss": "definition", "example": "examples"}


def _text(value: Any) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int) else ""


def read_glossary(path: Path) -> Iterator[tuple[int, SenseRow, SynsetRow]]:
    """Each sense with its line. It is a synset of its own, with the same id."""
    lines: dict[str, int] = {}
    for number, record in read_table(path, Columns(_REQUIRED, ("examples",), _ALIASES)):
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
