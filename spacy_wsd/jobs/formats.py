"""Output formats. Each turns a shard's Docs into bytes."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, DocBin

from ..encoding.windows import sentences
from ..lexicon.lexelts import split_lexelt
from ..pipeline.annotations import meaning, readings
from ..pipeline.visualization import PAGE_END, PAGE_START, render_doc

Annotated = Iterable[tuple[Doc, dict[str, Any]]]

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def _one_line(value: object) -> str:
    return "".join(char for char in " ".join(str(value).split()) if char.isprintable())


def _table(doc: Doc, fields: dict[str, Any]) -> str:
    text = doc.text
    lines = [f"# {_one_line(fields['id'])}"] if "id" in fields else []
    for reading in readings(doc):
        if reading.sense:
            words = _one_line(" … ".join(text[start:end] for start, end in reading.parts))
            score = "" if reading.score is None else f"{reading.score:.2f}"
            gloss = _one_line(meaning(doc, reading.sense).gloss)
            lines.append(f"{words:16} {_one_line(reading.sense):32} {score:4}  {gloss}")
    return "".join(f"{line}\n" for line in lines)


def _jsonl(doc: Doc, fields: dict[str, Any]) -> str:
    senses = []
    for reading in readings(doc):
        if reading.sense:
            lemma, pos = split_lexelt(reading.lexelt)
            place: dict[str, Any] = {"start": reading.parts[0][0], "end": reading.parts[-1][1]}
            if len(reading.parts) > 1:
                place["parts"] = reading.parts
            answer = {"lemma": lemma, "pos": pos, "sense": reading.sense, "score": reading.score}
            senses.append(place | answer)
    record = {**fields, "text": fields.get("text", doc.text), "senses": senses}
    return json.dumps(record, ensure_ascii=False) + "\n"


def _misc_value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("|", "\\p").replace(" ", "\\s")


def _conllu(doc: Doc, fields: dict[str, Any]) -> str:
    found = {
        token.i: (number, reading)
        for number, reading in enumerate(readings(doc), 1)
        for start, end in reading.parts
        for token in doc.char_span(start, end) or ()
        if reading.sense
    }
    name = _one_line(fields.get("id", "")).replace(" ", "_")
    name += f"@{fields['offset']}" if name and "offset" in fields else ""
    lines = []
    texts = [sentence for sentence in sentences(doc) if sentence.text.strip()]
    for sentence_number, sentence in enumerate(texts, 1):
        if sentence_number == 1:
            lines.append(f"# newdoc id = {name}" if name else "# newdoc")
        lines.append(f"# sent_id = {name}{'-' * bool(name)}{sentence_number}")
        lines.append(f"# text = {' '.join(sentence.text.split())}")
        for number, token in enumerate((t for t in sentence if not t.is_space), 1):
            lemma, upos, misc = token.lemma_, token.pos_, []
            if token.i in found:
                target, reading = found[token.i]
                misc += [f"Lexelt={_misc_value(reading.lexelt)}"]
                misc += [f"Sense={_misc_value(reading.sense)}", f"SenseTarget={target}"]
                misc += [] if reading.score is None else [f"SenseScore={reading.score:.4f}"]
                if [tuple(part) for part in reading.parts] == [(token.idx, token.idx + len(token))]:
                    own_lemma, pos = split_lexelt(reading.lexelt)
                    lemma, upos = lemma or own_lemma, upos or _UPOS.get(pos, "")
            if not token.whitespace_ and token.i + 1 < len(doc) and not token.nbor().is_space:
                misc.append("SpaceAfter=No")
            cells = [str(number), token.text, lemma, upos, token.tag_, *[""] * 4, "|".join(misc)]
            lines.append("\t".join(cell or "_" for cell in cells))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _html(doc: Doc, fields: dict[str, Any]) -> str:
    return render_doc(doc, str(fields.get("id", "")))


@dataclass(frozen=True)
class TextFormat:
    suffix: str
    write_doc: Callable[[Doc, dict[str, Any]], str]
    start: str = ""
    end: str = ""

    def write(self, docs: Annotated) -> bytes:
        return "".join(self.write_doc(doc, fields) for doc, fields in docs).encode()

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        """A whole file, from what `write` gave."""
        yield self.start.encode()
        yield from shards
        yield self.end.encode()


class DocBinFormat:
    suffix = ".spacy"

    def write(self, docs: Annotated) -> bytes:
        doc_bin = DocBin(store_user_data=True)
        for doc, fields in docs:
            doc.user_data = dict(fields)
            doc_bin.add(doc)
        return doc_bin.to_bytes()

    def join(self, shards: Iterable[bytes]) -> Iterator[bytes]:
        doc_bin = DocBin(store_user_data=True)
        for shard in shards:
            doc_bin.merge(DocBin(store_user_data=True).from_bytes(shard))
        yield doc_bin.to_bytes()


FORMATS: dict[str, TextFormat | DocBinFormat] = {
    "table": TextFormat(".txt", _table),
    "jsonl": TextFormat(".jsonl", _jsonl),
    "conllu": TextFormat(".conllu", _conllu),
    "html": TextFormat(".html", _html, PAGE_START, PAGE_END),
    "docbin": DocBinFormat(),
}
