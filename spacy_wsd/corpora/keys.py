"""Answer keys in the two official formats, read as their scorers read them.

all-words (Raganato et al. 2017): a line has an id and its senses. An id's lines add up.
senseval: a line has an item (a lexelt or a text), an id and its senses, which may have weights,
as in `sense/0.7`. An id's first line counts.
In both, a line without a sense answers nothing.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import WSDError
from ..files import atomic, read_text
from ..lexicon.inventory import Inventory
from .documents import require_senses

Key = dict[str, dict[str, float]]  # For each instance: its senses, and the weight of each.

KEY_FORMATS = ("auto", "all-words", "senseval")
_CELL = re.compile(r'[^\s,;|"]+')
_WEIGHTED = re.compile(r"(.+)/(-?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?)")


class _Line(NamedTuple):
    place: str
    fields: list[str]


def _fields(line: str) -> list[str]:
    """Spaces separate, and so do commas and the like in a spreadsheet's rows or between keys."""
    words = line.partition("!!")[0].split()
    if words and not _CELL.fullmatch(words[0]):
        return _CELL.findall(" ".join(words))
    return [f for word in words for f in (_CELL.findall(word) if word.count("%") > 1 else [word])]


def _lines(path: Path, encoding: str = "utf-8") -> list[_Line]:
    text = unicodedata.normalize("NFC", read_text(path, encoding))
    rows = enumerate(map(_fields, text.split("\n")), 1)
    return [_Line(f"{path}, line {i}", row) for i, row in rows if row and row[0][0] != "#"]


def unpadded(instance: str) -> str:
    """The id under which a lexical sample's `x.01` and `x.1` meet."""
    return re.sub(r"(?<=\.)0+(?=\d+$)", "", instance)


def _names_its_item(item: str, instance: str) -> bool:
    return instance.startswith(f"{item.partition('.')[0]}.")


def full_id(item: str, instance: str) -> str:
    """Senseval's ids need differ only within an item: `bother 00001` is bother.00001."""
    return instance if _names_its_item(item, instance) else f"{item}.{instance}"


def _add_all_words(key: Key, instance: str, senses: list[str], place: str) -> None:
    if any("%" in sense and _WEIGHTED.fullmatch(sense) for sense in senses):
        raise WSDError(
            f"{place}: the all-words scorer knows no weights. Remove them, or use Senseval's "
            "format, whose lines start with the text's id."
        )
    others = [sense for sense in senses if "%" not in sense and sense not in ("U", "P")]
    if others and any("%" in sense for sense in senses):
        raise WSDError(
            f"{place}: {others[0]!r} is no sense key, and would count as one more sense. "
            "Remove it, or put !! before a remark."
        )
    key.setdefault(instance, {}).update(dict.fromkeys(senses, 1.0))


def _weights(senses: list[str], place: str) -> dict[str, float]:
    """The organisers' rule: weights count only if every sense has one."""
    matches = [_WEIGHTED.fullmatch(sense) for sense in senses]
    given = [float(match[2].replace(",", ".")) for match in matches if match]
    if not all(matches):
        given = [1.0] * len(senses)
    elif senses and (min(given) < 0 or not any(given)):
        raise WSDError(f"{place}: the weights are no probabilities. Make them positive.")
    weights: dict[str, float] = {}
    for sense, match, weight in zip(senses, matches, given, strict=True):
        name = match[1] if match else sense
        weights[name] = weights.get(name, 0.0) + weight
    return weights


def _gold_format(lines: list[_Line], path: Path) -> str:
    """Whether the second field is a sense or an id. A guess would give a wrong figure."""
    rows = [line.fields for line in lines if len(line.fields) > 1]
    if any("%" in row[1] for row in rows):
        return "all-words"
    long = [row for row in rows if len(row) > 2]
    if long and all(_names_its_item(*row[:2]) for row in rows):
        return "senseval"
    repeats = len({row[0] for row in rows}) < len(rows)
    if not long or 2 * len(long) < len(rows) or (len(long) < len(rows) and not repeats):
        return "all-words"
    if len(long) == len(rows) and (repeats or any("%" in row[2] for row in long)):
        return "senseval"
    raise WSDError(
        f"{path}: cannot tell whether {long[0][1]!r} in {' '.join(long[0][:3])!r} is a sense or "
        "an id. Say which with --key-format: all-words or senseval."
    )


def _refuse_heading(lines: list[_Line]) -> None:
    """A title or a header above plain rows would count as a target that nobody answers."""
    lines = [line for line in lines if len(line.fields) > 1]
    plain = [
        row[1:] == ["U"] or "%" in "".join(row) or _names_its_item(*row[:2]) for _, row in lines
    ]
    if 0 < plain.count(False) <= 3 and plain == sorted(plain) and plain[-1]:
        raise WSDError(f"{lines[0].place}: this is no line of a key. Remove it, or put # first.")


def read_key(
    path: Path,
    inventory: Inventory | None = None,
    encoding: str = "utf-8",
    key_format: str = "auto",
) -> Key:
    """A gold key. An instance whose line has no sense is in it, with none.

    inventory (Inventory | None): If given, the senses of an all-words key must be its own.
    """
    lines = _lines(path, encoding)
    if key_format == "auto":
        _refuse_heading(lines)
    senseval = (_gold_format(lines, path) if key_format == "auto" else key_format) == "senseval"
    key: Key = {}
    for place, (first, *rest) in lines:
        if not senseval:
            _add_all_words(key, first, rest, place)
            if inventory is not None:
                require_senses(rest, inventory, place)
        elif rest:
            instance, senses = full_id(first, rest[0]), _weights(rest[1:], place)
            if key.setdefault(instance, senses).keys() != senses.keys():
                raise WSDError(f"{place}: {rest[0]!r} has other senses above. Keep one line.")
    return key


class Answers(NamedTuple):
    key: Key
    ignored: list[str]  # The places of lines with no sense, or for an instance that is not gold.


def read_answers(path: Path, gold: Mapping[str, str]) -> Answers:
    """A system's key, in either format: the gold ids tell which.

    gold (Mapping[str, str]): Each instance's id, under every name that a key may give it.
    """
    shared = Counter(map(unpadded, gold))
    loose = {unpadded(name): found for name, found in gold.items() if shared[unpadded(name)] == 1}
    answers = Answers({}, [])
    for place, (first, *rest) in _lines(path):
        name = full_id(first, rest[0]) if rest else ""
        instance = gold.get(name) or loose.get(unpadded(name))
        if instance and rest[1:]:
            answers.key.setdefault(instance, _weights(rest[1:], place))
        elif first in gold and rest and not instance:
            _add_all_words(answers.key, gold[first], rest, place)
        else:
            answers.ignored.append(place)
    return answers


def write_key(
    path: Path,
    key: Mapping[str, Sequence[str]],
    lexical_sample: bool = False,
    items: Mapping[str, str] | None = None,
) -> None:
    """A lexical sample's lexelt is the start of each id: `art` in art.1, `add.v` in add.v.bnc.1.

    items (Mapping[str, str] | None): Each id's lexelt, for ids that do not start with it.
    """
    lines = []
    for instance, senses in key.items():
        lexelt = re.findall(r"^[^.]*(?:\.[nvar](?=\.))?", instance) if lexical_sample else []
        if items and not _names_its_item(items[instance], instance):
            lexelt = [items[instance]]
        lines.append(" ".join([*lexelt, instance, *senses]) + "\n")
    with atomic(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")
