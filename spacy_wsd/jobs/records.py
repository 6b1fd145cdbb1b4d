"""A corpus as a stream of records, read in constant memory."""

import io
import json
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import WSDError
from ..files import SHARD_NAME
from .lines import Line, Pause, read_lines

INPUT_FORMATS = ("auto", "text", "lines", "jsonl")
MAX_JSON_CHARACTERS = 100_000_000  # Of a line.
MAX_JSON_DEPTH = 100
_JSON_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".txt", *_JSON_SUFFIXES)

Fields = dict[str, Any]  # What the output repeats: an id, and a JSON object's other fields.


@dataclass(frozen=True)
class Record:
    """A document, or a part of a long one."""

    text: str
    fields: Fields
    number: int  # Of the document in the job, from 0.
    offset: int = 0  # Of the part in the document.
    is_part: bool = False


def _is_shard(path: Path, folder: Path | None) -> bool:
    return bool(folder and SHARD_NAME.fullmatch(path.name) and path.parent.resolve() == folder)


def find_files(inputs: Iterable[str], output_dir: Path | None) -> list[str]:
    """The named files, and each folder's text and JSON Lines files, less the job's own shards."""
    output_dir = output_dir and output_dir.resolve()
    files = []
    for name in inputs:
        if name != "-" and not os.path.exists(name):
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


def _open(name: str) -> AbstractContextManager[BinaryIO]:
    if name == "-":
        return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    return open(name, "rb", buffering=0)


def _finite(number: str) -> float:
    if math.isinf(value := float(number)):
        raise ValueError(f"{number[:20]} is too large a number")
    return value


def _unique_keys(pairs: list[tuple[str, Any]]) -> Fields:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the field {key!r} is there twice")
    return fields


def _is_too_deep(fields: Fields) -> bool:
    level: list[Fields | list[Any]] = [fields]
    for _ in range(MAX_JSON_DEPTH):
        inner = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in level)
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return False
    return True


def _parse_object(line: str, place: str, text_field: str) -> Fields:
    """Whatever could not be written out again as it came is refused."""
    too_deep = f"{place}: nested over {MAX_JSON_DEPTH} levels deep, which is the limit. Flatten it."
    try:
        fields = json.loads(line, parse_float=_finite, object_pairs_hook=_unique_keys)
        json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except RecursionError:
        raise WSDError(too_deep) from None
    except ValueError as error:
        raise WSDError(f"{place}: not valid JSON ({error}). Write an object a line.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get(text_field), str):
        raise WSDError(
            f"{place}: no string in the field {text_field!r}. "
            "Name the text's field with --text-field."
        )
    if _is_too_deep(fields):
        raise WSDError(too_deep)
    return fields


@dataclass(frozen=True)
class RecordReader:
    input_format: str
    text_field: str
    max_length: int
    on_error: Callable[[WSDError], None]  # Raises to stop, or returns to skip the record.
    check_fields: Callable[[Fields], None] | None = None  # Raises if the output cannot keep them.
    live: bool = False  # Give a Pause before waiting for input, and before a bad record.
    piecemeal: bool = False  # Running text on standard input may be cut at a pause.
    _numbers: Iterator[int] = field(default_factory=count, init=False)

    def __call__(self, files: Iterable[str]) -> Iterator[Record | Pause]:
        found = chain.from_iterable(map(self._file, files))
        return (item for item in found if self.live or isinstance(item, Record))

    def _file(self, name: str) -> Iterator[Record | Pause]:
        try:
            opened = _open(name)
        except OSError as error:
            yield from self._bad(WSDError(f"Cannot read {name}: {error.strerror}."))
            return
        with opened as file:
            yield from self._read(file, name)

    def _bad(self, error: WSDError) -> Iterator[Pause]:
        yield Pause()
        self.on_error(error)

    def _read(self, file: BinaryIO, name: str) -> Iterator[Record | Pause]:
        form = self.input_format
        if form == "auto":
            form = "jsonl" if name.lower().endswith(_JSON_SUFFIXES) else "text"
        name = os.fsencode(name).decode(errors="backslashreplace")
        limit = MAX_JSON_CHARACTERS if form == "jsonl" else self.max_length
        lines = read_lines(file, "standard input" if name == "-" else name, limit)
        if form != "text":
            return self._documents(lines, name, as_json=form == "jsonl")
        if name == "-" and self.piecemeal:
            return self._parts(self._good_lines(lines), {})
        return self._document(lines, {} if name == "-" else {"id": name})

    def _good_lines(self, lines: Iterable[Line | Pause]) -> Iterator[str | Pause]:
        for line in lines:
            try:
                if isinstance(line, Line):
                    yield line.text()
                elif not line.mid_line:
                    yield line
            except WSDError as error:
                yield from self._bad(error)

    def _document(self, lines: Iterable[Line | Pause], fields: Fields) -> Iterator[Record | Pause]:
        try:
            yield from self._parts((ln.text() for ln in lines if isinstance(ln, Line)), fields)
        except WSDError as error:
            yield from self._bad(error)

    def _documents(
        self, lines: Iterable[Line | Pause], name: str, as_json: bool
    ) -> Iterator[Record | Pause]:
        for line in lines:
            if isinstance(line, Pause):
                yield line
                continue
            try:
                text = line.text().removesuffix("\n")
                if text.strip() and as_json:
                    yield from self._object(text, line.place)
                elif text.strip():
                    yield Record(text, {"id": f"{name}:{line.number}"}, next(self._numbers))
            except WSDError as error:
                yield from self._bad(error)

    def _object(self, line: str, place: str) -> Iterator[Record | Pause]:
        fields = _parse_object(line, place, self.text_field)
        text = fields.pop("text") if self.text_field == "text" else fields[self.text_field]
        lines = io.StringIO(text, newline="").readlines()
        if (longest := max((len(ln.rstrip("\r\n")) for ln in lines), default=0)) > self.max_length:
            raise WSDError(
                f"{place}: {longest:,} characters without a line break, and the limit is "
                f"{self.max_length:,} (nlp.max_length). Break the text into paragraphs."
            )
        if len(text) > self.max_length and "offset" in fields:
            raise WSDError(
                f"{place}: a text of over {self.max_length:,} characters is cut into parts, whose "
                "field 'offset' would replace the record's own. Rename that."
            )
        try:
            if self.check_fields:
                self.check_fields(fields)
        except WSDError as error:
            raise WSDError(f"{place}: {error}") from None
        return self._parts(lines, fields)

    def _parts(self, lines: Iterable[str | Pause], fields: Fields) -> Iterator[Record | Pause]:
        """One record, or several: at each pause, and in a long text at blank lines or at lines."""
        number, held = next(self._numbers), list[str]()
        size = offset = paragraph_end = 0

        def take(line_count: int) -> Record:
            nonlocal size, offset, paragraph_end
            text, start = "".join(held[:line_count]), offset
            del held[:line_count]
            size, offset, paragraph_end = size - len(text), offset + len(text), 0
            own_text = {self.text_field: text} if self.text_field in fields else {}
            return Record(
                text, {**fields, **own_text, "offset": start}, number, start, is_part=True
            )

        for line in lines:
            if isinstance(line, Pause):
                if held:
                    yield take(len(held))
                yield line
                continue
            # A line at the limit leaves no room for its line break.
            for piece in filter(None, (line[: self.max_length], line[self.max_length :])):
                while size + len(piece) > self.max_length:
                    yield take(paragraph_end or len(held))
                held.append(piece)
                size += len(piece)
            if not line.strip():
                paragraph_end = len(held)
        if not offset:
            yield Record("".join(held), fields, number)
        elif held:
            yield take(len(held))
