"""A corpus as a stream of records, read in constant memory."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import WSDError
from ..files import SHARD_NAME

INPUT_FORMATS = ("auto", "text", "lines", "jsonl")
_JSON_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".txt", *_JSON_SUFFIXES)


@dataclass(frozen=True)
class Record:
    text: str
    fields: dict[str, Any]  # What the output repeats: an id, and a JSON object's other fields.


def _is_shard(path: Path, folder: Path | None) -> bool:
    return bool(folder and SHARD_NAME.fullmatch(path.name) and path.parent.resolve() == folder)


def find_files(inputs: Iterable[str], output_dir: Path | None) -> list[str]:
    """The named files, and each folder's text and JSON Lines files, less the job's own shards."""
    output_dir = output_dir and output_dir.resolve()
    files = []
    for name in inputs:
        if name != "-" and not Path(name).exists():
            raise WSDError(f"Cannot find {name}. Name a file, a folder, or - for standard input.")
        if name == "-" or not Path(name).is_dir():
            files.append(name)
            continue
        found = [
            str(path)
            for path in sorted(Path(name).rglob("*"))
            if path.suffix.lower() in _SUFFIXES and path.is_file() and path.name[0] != "."
            if not _is_shard(path, output_dir)
        ]
        if not found:
            raise WSDError(
                f"{name} has no {', '.join(_SUFFIXES)} files. Name other files directly."
            )
        files += found
    return files


def _lines(file: BinaryIO, name: str) -> Iterator[tuple[int, bytes, str]]:
    for number, line in enumerate(file, 1):
        yield number, line, f"{'standard input' if name == '-' else name}, line {number}"


def _decode(line: bytes, place: str) -> str:
    try:
        text = line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WSDError(f"{place}: not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise WSDError(f"{place}: not UTF-8 text (it has zero bytes). Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class RecordReader:
    input_format: str
    text_field: str
    max_length: int
    on_error: Callable[[WSDError], None]  # Raises to stop, or returns to skip the record.

    def __call__(self, files: Iterable[str]) -> Iterator[Record]:
        for name in files:
            try:
                opened = nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb")  # noqa: SIM115
            except OSError as error:
                self.on_error(WSDError(f"Cannot read {name}: {error.strerror}."))
                continue
            with opened as file:
                yield from self._read(file, name)

    def _read(self, file: BinaryIO, name: str) -> Iterator[Record]:
        form = self.input_format
        if form == "auto":
            form = "jsonl" if name.lower().endswith(_JSON_SUFFIXES) else "text"
        if form == "text":
            lines = (self._fitting(_decode(line, at), at) for _, line, at in _lines(file, name))
            try:
                yield from self._parts(lines, {} if name == "-" else {"id": name})
            except WSDError as error:
                self.on_error(error)
            return
        for number, line, place in _lines(file, name):
            try:
                text = _decode(line, place).removesuffix("\n")
                if text.strip() and form == "jsonl":
                    yield from self._object(text, place)
                elif text.strip():
                    yield Record(self._fitting(text, place), {"id": f"{name}:{number}"})
            except WSDError as error:
                self.on_error(error)

    def _fitting(self, line: str, place: str) -> str:
        if len(line) > self.max_length:
            raise WSDError(
                f"{place}: {len(line):,} characters without a line break, and the limit is "
                f"{self.max_length:,} (nlp.max_length). Break the text into paragraphs."
            )
        return line

    def _object(self, line: str, place: str) -> list[Record]:
        try:
            fields = json.loads(line)
            json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
        except (ValueError, RecursionError) as error:
            raise WSDError(f"{place}: not valid JSON ({error}). Write an object a line.") from None
        if not isinstance(fields, dict) or not isinstance(fields.get(self.text_field), str):
            raise WSDError(
                f"{place}: no string in the field {self.text_field!r}. "
                "Name the text's field with --text-field."
            )
        lines = io.StringIO(fields[self.text_field], newline="")
        if self.text_field == "text":
            del fields["text"]
        return list(self._parts((self._fitting(part, place) for part in lines), fields))

    def _parts(self, lines: Iterable[str], fields: dict[str, Any]) -> Iterator[Record]:
        """One record, or if the text is too long several, cut at blank lines or else at lines."""
        held: list[str] = []
        size = offset = paragraph_end = 0
        for line in lines:
            while size + len(line) > self.max_length:
                cut = paragraph_end or len(held)
                text, held, paragraph_end = "".join(held[:cut]), held[cut:], 0
                yield self._part(text, fields, offset)
                size, offset = size - len(text), offset + len(text)
            held.append(line)
            size += len(line)
            if not line.strip():
                paragraph_end = len(held)
        yield self._part("".join(held), fields, offset) if offset else Record("".join(held), fields)

    def _part(self, text: str, fields: dict[str, Any], offset: int) -> Record:
        own_text = {self.text_field: text} if self.text_field in fields else {}
        return Record(text, {**fields, **own_text, "offset": offset})
