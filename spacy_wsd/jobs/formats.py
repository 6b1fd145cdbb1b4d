"""Output formats. Each turns a shard's Docs into bytes."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import srsly
from spacy.tokens import Doc, DocBin

from ..errors import WSDError
from ..lexicon.lexelts import split_lexelt
from ..pipeline.annotations import meaning, readings
from ..pipeline.rows import COLUMNS, table
from ..pipeline.visualization import PAGE_END, PAGE_START, render_doc
from .conllu import write_conllu
from .records import Fields, Record

Annotated = Iterable[tuple[Doc, Record]]

SENSES_FIELD = "senses"
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Format(Protocol):
    @property
    def suffix(self) -> str: ...

    def check_fields(self, fields: Fields) -> None:
        """Refuse a record whose own fields the output would spoil."""

    def write(self, docs: Annotated) -> bytes: ...

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        """A whole file, from what `write` gave."""


def _one_line(value: object) -> str:
    return "".join(char for char in " ".join(str(value).split()) if char.isprintable())


def _table(doc: Doc, record: Record) -> str:
    text = doc.text
    lines = [f"# {_one_line(record.fields['id'])}"] if "id" in record.fields else []
    for reading in readings(doc):
        if reading.sense:
            words = _one_line(" … ".join(text[start:end] for start, end in reading.parts))
            score = "" if reading.score is None else f"{reading.score:.2f}"
            gloss = _one_line(meaning(doc, reading.sense).gloss)
            sure = "" if reading.confidence is None else f"  [confidence {reading.confidence:.2f}]"
            lines.append(f"{words:16} {_one_line(reading.sense):32} {score:4}  {gloss}{sure}")
    return "".join(f"{line}\n" for line in lines)


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
    return f"'{text}" if _FORMULA.match(text) else text


def _csv(doc: Doc, record: Record) -> str:
    """The offsets of a long document's parts count from the start of the whole."""
    name = record.fields.get("id")
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for row in table(doc):
        cells = {
            **row,
            "doc": record.number if name is None else name,
            "start": record.offset + row["start"],
            "end": record.offset + row["end"],
        }
        writer.writerow(_cell(cells[column]) for column in COLUMNS)
    return output.getvalue()


def _html(doc: Doc, record: Record) -> str:
    return render_doc(doc, str(record.fields.get("id", "")))


@dataclass(frozen=True)
class TextFormat:
    suffix: str
    write_doc: Callable[[Doc, Record], str]
    start: str = ""
    end: str = ""

    def check_fields(self, fields: Fields) -> None:
        """None of them is written but the id, which can be anything."""

    def write(self, docs: Annotated) -> bytes:
        return "".join(self.write_doc(doc, record) for doc, record in docs).encode()

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        yield self.start.encode()
        yield from shards
        yield self.end.encode()


@dataclass(frozen=True)
class JsonFormat:
    field: str = SENSES_FIELD
    suffix = ".jsonl"

    def check_fields(self, fields: Fields) -> None:
        if self.field in fields:
            raise WSDError(
                f"the record has its own field {self.field!r}, which the output would replace. "
                "Name another for the output, with --output-field."
            )

    def _line(self, doc: Doc, record: Record) -> str:
        senses = []
        for reading in readings(doc):
            if reading.sense:
                lemma, pos = split_lexelt(reading.lexelt)
                place: dict[str, Any] = {"start": reading.parts[0][0], "end": reading.parts[-1][1]}
                if len(reading.parts) > 1:
                    place["parts"] = reading.parts
                answer = {"lemma": lemma, "pos": pos, "sense": reading.sense}
                figures = {"score": reading.score, "confidence": reading.confidence}
                senses.append(place | answer | figures)
        fields = {**record.fields, "text": record.fields.get("text", doc.text), self.field: senses}
        return json.dumps(fields, ensure_ascii=False) + "\n"

    def write(self, docs: Annotated) -> bytes:
        return "".join(self._line(doc, record) for doc, record in docs).encode()

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        yield from shards


class DocBinFormat:
    suffix = ".spacy"

    def check_fields(self, fields: Fields) -> None:
        for name, value in fields.items():
            try:
                srsly.msgpack_dumps(value)
            except OverflowError:
                raise WSDError(
                    f"the field {name!r} has a number of over 64 bits, which a DocBin cannot hold. "
                    "Write it as a string, or use --format jsonl."
                ) from None

    def write(self, docs: Annotated) -> bytes:
        doc_bin = DocBin(store_user_data=True)
        for doc, record in docs:
            doc.user_data = dict(record.fields)
            doc_bin.add(doc)
        return doc_bin.to_bytes()

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        doc_bin = DocBin(store_user_data=True)
        for shard in shards:
            doc_bin.merge(DocBin(store_user_data=True).from_bytes(shard))
        yield doc_bin.to_bytes()


FORMATS: dict[str, Format] = {
    "table": TextFormat(".txt", _table),
    "jsonl": JsonFormat(),
    "csv": TextFormat(".csv", _csv, ",".join(COLUMNS) + "\n"),
    "conllu": TextFormat(".conllu", write_conllu),
    "html": TextFormat(".html", _html, PAGE_START, PAGE_END),
    "docbin": DocBinFormat(),
}
