"""Files of word pairs."""

import csv
import re
from pathlib import Path

from ..errors import WSDError
from ..files import read_text

_HEADING = re.compile(r"#?\s*(?:word|term)[\s_-]*([12ab])", re.IGNORECASE)
_SCORE = re.compile(r"(-?\d+([.,]\d+)?)?")


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    numbered = enumerate(read_text(path).split("\n"), 1)
    lines = [(number, line) for number, line in numbered if line.strip(" \t,;")]
    # Terms can hold spaces and commas, so the rarer separators come first.
    common = (s for s in "\t;|," if 2 * sum(s in line for _, line in lines) >= len(lines))
    separator = next(common, " ")

    def cells(line: str) -> list[str]:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip() for cell in row]

    try:
        return [(number, cells(line)) for number, line in lines]
    except csv.Error as error:
        raise WSDError(f"{path}: {error}. Write two words on each line.") from None


def _word_columns(row: list[str]) -> list[int]:
    """The places of word1 and word2, if the row is a header."""
    matches = enumerate(map(_HEADING.fullmatch, row))
    found = sorted((match[1].lower(), place) for place, match in matches if match)
    return [place for _, place in found] if len(found) == 2 else []


def read_pairs(path: Path) -> list[list[str]]:
    """Each row's two words and then its other cells, from below the header if there is one."""
    rows = _rows(path)
    header = next((i for i, (_, row) in enumerate(rows[:20]) if _word_columns(row)), -1)
    columns = _word_columns(rows[header][1]) if header >= 0 else [0, 1]
    pairs = []
    for number, row in rows[header + 1 :]:
        words = [row[i] for i in columns if i < len(row) and row[i]]
        others = [cell for i, cell in enumerate(row) if i not in columns]
        if len(words) < 2 or (header < 0 and not all(map(_SCORE.fullmatch, others))):
            raise WSDError(
                f"{path}, line {number}: give two words with a tab between them. If more than "
                "numbers follow them, add a header that names word1 and word2."
            )
        pairs.append(words + others)
    if not pairs:
        raise WSDError(f"{path} has no pairs. Write two words on each line, with a tab between.")
    return pairs
