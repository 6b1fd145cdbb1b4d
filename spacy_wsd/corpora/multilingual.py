"""SemEval-2013 Task 12 (Navigli, Jurgens and Vannella 2013), with its answers as WordNet's offsets.

A file is named for its language, as in es.jsonl. A line is a sentence: `doc`, `words`, and
`targets` with `i`, `lemma`, `pos` and `gold`.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import srsly
from spacy.tokens import Doc

from ..errors import WSDError
from ..files import read_text
from ..lexicon.lexelts import make_lexelt
from ..targets.target import Target
from .documents import blank, set_gold

DEVELOPMENT = ("d001", "d002", "d003")
OFFSETS = "WordNet 3.0 offsets"  # In place of an inventory's name.

_CLOSING, _OPENING = frozenset(",.;:?!)]%"), ("(", "[", "'", "\u2019", "\u00bf", "\u00a1")


def _document(sentences: list[dict], lang: str) -> Doc:
    words: list[str] = []
    starts: list[bool | int | None] = []
    targets = []
    for sentence in sentences:
        for target in sentence["targets"]:
            lexelt = make_lexelt(target["lemma"], target["pos"])
            tokens = (len(words) + target["i"],)
            targets.append(Target(tokens, lexelt, target["id"], tuple(target["gold"])))
        words += [word.replace("_", " ") for word in sentence["words"]]
        starts += [not i for i in range(len(sentence["words"]))]
    pairs = zip(words, [*words[1:], "."], strict=True)
    spaces = [not (word.endswith(_OPENING) or after in _CLOSING) for word, after in pairs]
    doc = Doc(blank(lang).vocab, words, spaces, sent_starts=starts)
    set_gold(doc, targets, OFFSETS)
    return doc


def read_multilingual(path: Path, development: bool) -> Iterator[Doc]:
    """The development documents, or else the others. Their gold senses are offsets."""
    try:
        lines = [srsly.json_loads(line) for line in read_text(path).split("\n") if line.strip()]
        for name, sentences in groupby(lines, key=lambda line: line["doc"]):
            if (name in DEVELOPMENT) == development:
                yield _document(list(sentences), path.stem)
    except WSDError:
        raise
    except (KeyError, IndexError, ValueError) as error:
        raise WSDError(
            f"{path} is not SemEval-2013's task as JSON Lines ({error!r}). Give each line doc, "
            "words and targets."
        ) from error
