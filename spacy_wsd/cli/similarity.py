"""`spacy-wsd similarity`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..concepts.pairs import read_pairs
from ..concepts.similarity import METHODS, Concepts
from ..concepts.store.reader import Store
from ..errors import WSDError


def _print_neighbours(folder: Path, word: str, lang: str | None, method: str, count: int) -> None:
    concepts = Concepts(folder)
    names = [word] if Store(folder).find(word) else concepts.candidates(word, lang, method)
    rows = [(name, *found) for name in names for found in concepts.neighbours(name, count, method)]
    if not rows:
        raise WSDError(f"{folder} has no concept with a vector for {word!r}. Check its --langs.")
    for name, other, score in rows:
        print(f"{score:.4f}\t{name}\t{other}")


def similarity(
    concepts: Annotated[
        Path | None, Option(help="A folder from `spacy-wsd concepts build`, to add to WordNet.")
    ] = None,
    words: Annotated[list[str] | None, Argument(help="Two words.")] = None,
    pairs: Annotated[Path | None, Option(help="A file with two words on each line.")] = None,
    langs: Annotated[
        str | None, Option(help="Such as en or en-es. By default en, or the dump's.")
    ] = None,
    method: Annotated[str, Option(help=f"One of {', '.join(METHODS)}.")] = "blended",
    explain: Annotated[bool, Option("--explain", help="Add the two concepts that won.")] = False,
    neighbours: Annotated[
        int | None, Option(min=1, help="For one word or concept: list this many nearest concepts.")
    ] = None,
) -> None:
    """Score how alike words are, in one language or across two: a score on each line."""
    words = words or []
    if (len(words), bool(pairs), bool(neighbours)) not in ((2, 0, 0), (0, 1, 0), (1, 0, 1)):
        raise WSDError(
            "Give two words, or --pairs FILE, or one word and --neighbours N. "
            "Put a term of several words in quotes."
        )
    if neighbours:
        if not concepts:
            raise WSDError("--neighbours needs --concepts, a folder of Wikipedia's concepts.")
        _print_neighbours(concepts, words[0], langs, method, neighbours)
        return
    rows = read_pairs(pairs) if pairs else [words]
    for match in Concepts(concepts).compare(((row[0], row[1]) for row in rows), langs, method):
        print(f"{match.score:.4f}", *(match[1:] if explain else ()), sep="\t")
