"""Senses as the rows of a table."""

from collections.abc import Iterable
from functools import cache
from typing import TypedDict

from spacy.tokens import Doc

from ..lexicon.lexelts import split_lexelt
from ..pretrained import shipped_inventory, shipped_offsets
from .annotations import meaning, readings


class Row(TypedDict):
    doc: int
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    sense: str
    synset: str
    offset: str
    supersense: str
    gloss: str
    score: float | None
    confidence: float | None


COLUMNS = tuple(Row.__annotations__)


@cache
def _offsets() -> dict[str, str]:
    return {shipped_inventory().synset_ids[i]: offset for offset, i in shipped_offsets().items()}


def _rows(number: int, doc: Doc) -> Iterable[Row]:
    text = doc.text
    for reading in readings(doc):
        if reading.sense:
            start, end = reading.parts[0][0], reading.parts[-1][1]
            lemma, pos = split_lexelt(reading.lexelt)
            found = meaning(doc, reading.sense)
            yield Row(
                doc=number,
                start=start,
                end=end,
                text=text[start:end],
                lemma=lemma,
                pos=pos,
                sense=reading.sense,
                synset=found.synset,
                offset=_offsets().get(found.synset, ""),
                supersense=found.supersense,
                gloss=found.gloss,
                score=reading.score,
                confidence=reading.confidence,
            )


def table(docs: Doc | Iterable[Doc]) -> list[Row]:
    """A dict for each target that has a sense. `pandas.DataFrame` takes the list as it is.

    `doc` is the Doc's place among `docs`, and `text` is its text from `start` to `end`.
    """
    numbered = enumerate([docs] if isinstance(docs, Doc) else docs)
    return [row for number, doc in numbered for row in _rows(number, doc)]
