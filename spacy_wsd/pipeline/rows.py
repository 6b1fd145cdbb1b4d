"""Senses as the rows of a table."""

from collections.abc import Iterable
from typing import TypedDict

from spacy.tokens import Doc

from ..lexicon.lexelts import split_lexelt
from .annotations import viewed_readings
from .meanings import lexelt_in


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


def _rows(number: int, doc: Doc, spans_key: str | None) -> Iterable[Row]:
    text = doc.text
    for view, reading in viewed_readings(doc, spans_key):
        if reading.sense:
            start, end = reading.parts[0][0], reading.parts[-1][1]
            lemma, pos = split_lexelt(reading.lexelt or lexelt_in(view.group, reading.sense))
            found = view.meaning(reading.sense)
            yield Row(
                doc=number,
                start=start,
                end=end,
                text=text[start:end],
                lemma=lemma,
                pos=pos,
                sense=reading.sense,
                synset=found.synset,
                offset=found.offset,
                supersense=found.supersense,
                gloss=found.gloss,
                score=reading.score,
                confidence=reading.confidence,
            )


def table(docs: Doc | Iterable[Doc], *, spans_key: str | None = None) -> list[Row]:
    """A dict for each target that has a sense. `pandas.DataFrame` takes the list as it is.

    `doc` is the Doc's place among `docs`, and `text` is its text from `start` to `end`.

    spans_key (str | None): One component's group. The default is what the tokens show.
    """
    numbered = enumerate([docs] if isinstance(docs, Doc) else docs)
    return [row for number, doc in numbered for row in _rows(number, doc, spans_key)]
