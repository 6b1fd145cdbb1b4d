"""Answer keys in the official formats. A line has an instance's id and then its senses.

In a lexical sample's key, the lexelt comes first, and a sense may have a weight: `sense/0.7`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import WSDError
from ..files import atomic, read_text
from ..lexicon.inventory import Inventory
from .documents import require_senses

Key = dict[str, dict[str, float]]  # For each instance: its senses, and the weight of each.

_FIELD = re.compile(r'[^\s,;"]+')
_WEIGHTED = re.compile(r"(.+)/(\d*\.?\d+)")


def unpadded(instance: str) -> str:
    """The id under which a lexical sample's `x.01` and `x.1` meet."""
    return re.sub(r"(?<=\.)0+(?=\d+$)", "", instance)


def _weights(senses: list[str]) -> dict[str, float]:
    """The organisers' rule: weights count only if every sense has one."""
    matches = [_WEIGHTED.fullmatch(sense) for sense in senses]
    weights = {match[1]: float(match[2]) for match in matches if match}
    if all(matches) and any(weights.values()):
        return weights
    return {match[1] if match else sense: 1.0 for sense, match in zip(senses, matches, strict=True)}


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        fields = _FIELD.findall(line.partition("!!")[0])
        if fields and not fields[0].startswith("#"):
            yield number, fields


def read_key(path: Path, inventory: Inventory | None = None, encoding: str = "utf-8") -> Key:
    """Senses must be the inventory's, if there is one.

    As in the official scorers, an id's lines add up, but in a lexical sample its first one counts.
    """
    key: Key = {}
    for number, (instance, *senses) in _lines(path, encoding):
        if not senses:
            raise WSDError(f"{path}, line {number}: {instance!r} has no sense. Add one after it.")
        if len(senses) > 1 and senses[0].startswith(f"{instance.partition('.')[0]}."):
            key.setdefault(senses[0], _weights(senses[1:]))
            continue
        if inventory is not None:
            require_senses(senses, inventory, f"{path}, line {number}")
        key.setdefault(instance, {}).update(dict.fromkeys(senses, 1.0))
    return key


def write_key(path: Path, key: Mapping[str, Sequence[str]], lexical_sample: bool = False) -> None:
    """A lexical sample's lexelt is the start of each id: `art` in art.1, `add.v` in add.v.bnc.1."""
    lines = []
    for instance, senses in key.items():
        lexelt = re.findall(r"^[^.]*(?:\.[nvar](?=\.))?", instance) if lexical_sample else []
        lines.append(" ".join([*lexelt, instance, *senses]) + "\n")
    with atomic(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")
