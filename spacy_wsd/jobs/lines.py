"""The lines of a file or a pipe, as they come, in bounded memory."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..errors import WSDError

_BLOCK_BYTES = 2**16


class Pause(NamedTuple):
    """All that has come is read, and the next read may have to wait."""

    mid_line: bool = False


class Line(NamedTuple):
    source: str
    number: int
    content: str | None  # None for a line over the limit.
    limit: int

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.number}"

    def text(self) -> str:
        """The line with its line break, or an error if it is no text."""
        if self.content is None:
            raise WSDError(
                f"{self.place}: over {self.limit:,} characters without a line break, which is the "
                "limit. Break the text into paragraphs, or into several records."
            )
        try:
            self.content.encode()
        except UnicodeEncodeError:
            raise WSDError(f"{self.place}: not UTF-8 text. Save the file as UTF-8.") from None
        if "\0" in self.content:
            raise WSDError(
                f"{self.place}: not UTF-8 text (it has zero bytes). Save the file as UTF-8."
            )
        return self.content.removeprefix("\ufeff")


def read_lines(file: BinaryIO, source: str, limit: int) -> Iterator[Line | Pause]:
    """A line over `limit` characters is reported at once, and the rest of it is passed over.

    file (BinaryIO): Unbuffered, so that a read returns what has come.
    """
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder("utf-8")("surrogateescape"), translate=True
    )
    may_wait = file.isatty() or not file.seekable()
    held: list[str] = []
    number, size = 1, 0
    while True:
        if may_wait:
            yield Pause(mid_line=size > 0)
        block = file.read(_BLOCK_BYTES)
        for piece in io.StringIO(decoder.decode(block, final=not block), newline="\n"):
            ends = piece.endswith("\n")
            fitted, size = size <= limit, size + len(piece) - ends
            if size <= limit:
                held.append(piece)
            elif fitted:
                yield Line(source, number, None, limit)
            if ends:
                if size <= limit:
                    yield Line(source, number, "".join(held), limit)
                held, number, size = [], number + 1, 0
        if not block:
            break
    if 0 < size <= limit:
        yield Line(source, number, "".join(held), limit)
