"""Answer keys in the official format: an instance id, then its senses, on each line."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import WSDError
from ..files import atomic, read_text
from ..lexicon.inventory import Inventory
from .documents import require_senses

Key = dict[str, tuple[str, ...]]

_FIELD = re.compile(r'[^\s,;"]+')


def read_key(path: Path, inventory: Inventory | None = None) -> Key:
    """Lines of one id add up, as in the official scorer. Senses must be the inventory's, if any."""
    key: Key = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = _FIELD.findall(line)
        if not fields or fields[0].startswith("#"):
            continue
        instance, *senses = fields
        if not senses:
            raise WSDError(f"{path}, line {number}: {instance!r} has no sense. Add one after it.")
        if inventory is not None:
            require_senses(senses, inventory, f"{path}, line {number}")
        key[instance] = tuple(dict.fromkeys([*key.get(instance, ()), *senses]))
    return key


def write_key(path: Path, key: Mapping[str, Sequence[str]]) -> None:
    lines = (f"{instance} {' '.join(senses)}\n" for instance, senses in key.items())
    with atomic(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")
