"""Files of word pairs."""

import re
from pathlib import Path

from ..errors import WSDError
from ..tables import UNNAMED, Columns, read_table

_WORDS = ("word1", "word2")
_ALIASES = {
    f"{noun}{space}{mark}": name
    for name, marks in zip(_WORDS, ("1a", "2b"), strict=True)
    for noun in ("word", "term")
    for space in ("", " ")
    for mark in marks
}
_SCORE = re.compile(r"(-?\d+([.,]\d+)?)?")


def read_pairs(path: Path) -> list[list[str]]:
    """Each row's two words and then its other cells, from below the header if there is one."""
    pairs = []
    for number, row in read_table(path, Columns(_WORDS, (), _ALIASES, headerless=True)):
        cells = {name: str(cell).strip() for name, cell in row.items()}
        words = [cells.pop(name, "") for name in _WORDS]
        unnamed = (cell for name, cell in cells.items() if name.startswith(UNNAMED))
        if not (all(words) and all(map(_SCORE.fullmatch, unnamed))):
            raise WSDError(
                f"{path}, line {number}: give two words with a tab between them. If more than "
                "numbers follow them, add a header that names word1 and word2."
            )
        pairs.append([*words, *cells.values()])
    if not pairs:
        raise WSDError(f"{path} has no pairs. Write two words on each line, with a tab between.")
    return pairs
