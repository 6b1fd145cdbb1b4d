"""Files of word pairs."""

import csv
import re
from pathlib import Path

from ..errors import WSDError
from ..files import read_text

_HEADING = re.compile(r"#?\s*(word|term)[\s_-]*[12ab]", re.IGNORECASE)
_SCORE = re.compile(r"(-?\d+([.,]\d+)?)?")


def read_pairs(path: Path) -> list[list[str]]:
    """Each row's two words and any further cells, from below the header if there is one."""
    lines = [
        (n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip(" \t,;")
    ]
    if not lines:
        raise WSDError(
            f"{path} has no pairs. Write two words on each line, with a tab between them."
        )
    # Terms can hold spaces and commas, so the rarer separators come first.
    separator = next(
        (s for s in "\t;|," if 2 * sum(s in line for _, line in lines) >= len(lines)), " "
    )
    try:
        rows = [
            (
                n,
                [
                    cell.strip()
                    for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                ],
            )
            for n, line in lines
        ]
    except csv.Error as error:
        raise WSDError(f"{path}: {error}. Write two words on each line.") from None
    headers = [
        i
        for i, (_, row) in enumerate(rows[:20])
        if len(row) > 1 and all(map(_HEADING.fullmatch, row[:2]))
    ]
    pairs = []
    for number, row in rows[headers[0] + 1 if headers else 0 :]:
        if len(row) < 2 or not all(row[:2]) or not (headers or all(map(_SCORE.fullmatch, row[2:]))):
            raise WSDError(
                f"{path}, line {number}: give two words with a tab between them, and after them "
                "nothing but numbers. A header must name the columns word1 and word2."
            )
        pairs.append(row)
    return pairs
