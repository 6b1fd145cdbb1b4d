"""The user's own senses, from a CSV, TSV or JSON Lines glossary."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import WSDError
from ..files import digest
from ..tables import Columns, read_table
from .inventory import ADDED, Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt

_REQUIRED = ("lemma", "pos", "id", "definition")
_OPTIONAL = ("examples", "hypernym")
_ALIASES = {"part of speech": "pos", "sense id": "id", "gloss": "definition", "example": "examples"}
_MOST_GENERAL = (
    "noun.Tops"  # The supersense of "person", "animal" and the like, but not their kinds'.
)

Entry = tuple[int, SenseRow, SynsetRow]


def _text(value: object) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int) else ""


def split_examples(cell: object) -> list[str]:
    examples = cell if isinstance(cell, list) else re.split(r"[|\n]", str(cell or ""))
    return [text for text in map(_text, examples) if text]


def read_glossary(path: Path) -> Iterator[Entry]:
    """Each sense with its line. It is a synset of its own, with the same id."""
    lines: dict[str, int] = {}
    for number, record in read_table(path, Columns(_REQUIRED, _OPTIONAL, _ALIASES)):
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
        hypernym = _text(record.get("hypernym"))
        synset = SynsetRow(
            id=sense,
            lemmas=[lemma.replace(" ", "_")],
            gloss=definition,
            hypernyms=[hypernym] if hypernym else [],
            examples=split_examples(record.get("examples")),
        )
        yield number, SenseRow(sense, lexelt, sense, ADDED), synset
    if not lines:
        raise WSDError(f"{path} has no senses. Add a row with {', '.join(_REQUIRED)}.")


def _supersense_below(base: Inventory, synset: int) -> str:
    if base.supersenses[synset] != _MOST_GENERAL:
        return base.supersenses[synset]
    kinds = (i for i in base.linked("related", synset) if synset in base.linked("hypernyms", i))
    counts = Counter(base.supersenses[i] for i in kinds)
    return max(counts, key=counts.__getitem__, default=_MOST_GENERAL)


def _find_hypernym(base: Inventory, name: str, place: str) -> int:
    for spelling in (name, name.lower().replace(" ", "_")):
        if spelling in base.synset_numbers:
            return base.synset_numbers[spelling]
    options = [sense.synset for sense in base.senses(name.partition(".")[0])[:5]]
    fix = f"such as {', '.join(options)}" if options else "as `token._.synset` gives it"
    raise WSDError(
        f"{place}: the hypernym {name!r} is not a synset of {base.name}. "
        f"Leave it empty, or write a synset's id, {fix}."
    )


def attach(base: Inventory, entries: Sequence[Entry], path: Path) -> list[SynsetRow]:
    """The entries' synsets below their hypernyms in `base`, whose supersenses they take."""
    synsets = []
    for number, _, synset in entries:
        for name in synset.hypernyms:
            parent = _find_hypernym(base, name, f"{path}, line {number}")
            supersense = _supersense_below(base, parent)
            synset = synset._replace(hypernyms=[base.synset_ids[parent]], supersense=supersense)
        synsets.append(synset)
    return synsets


def extend_inventory(base: Inventory, path: Path, replace: bool) -> Inventory:
    """`base` with a glossary's senses first in their lexelts, or with `replace` alone in them."""
    entries = list(read_glossary(path))
    senses = [sense for _, sense, _ in entries]
    replaced = {sense.lexelt for sense in senses} if replace else set()
    for number, sense, _ in entries:
        is_kept = sense.id in base and base.lexelt_for(sense.id, "") not in replaced
        if is_kept or sense.id in base.synset_numbers:
            raise WSDError(
                f"{path}, line {number}: {base.name} has the id {sense.id!r}. Change it."
            )
    synsets = attach(base, entries, path)
    name = f"{base.name} + glossary {digest(senses, synsets, replace)[:8]}"
    return base.extended(name, synsets, senses, replace=replace)
