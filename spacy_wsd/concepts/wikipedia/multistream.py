"""Wikipedia's multistream dumps: bzip2 streams of whole pages, which workers unpack themselves."""

import bz2
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, XMLPullParser

from tqdm import tqdm

from ...errors import WSDError
from .dump import Dump, RawPage, Site, read_pages

# A stream's header and its first block's: ten bytes, which packed data does not hold by chance.
_STREAM = re.compile(rb"BZh[1-9]1AY&SY")
_HEAD_BYTES = 2**20
_READ_BYTES = 2**18


class Streams(NamedTuple):
    """Some whole streams. The last of a dump may be cut off."""

    packed: bytes
    place: str  # For messages.

    def unpack(self) -> bytes:
        parts, rest = [], self.packed
        while rest:
            stream = bz2.BZ2Decompressor()
            parts.append(stream.decompress(rest))
            rest = stream.unused_data
        return b"".join(parts)

    def pages(self, site: Site) -> Iterator[RawPage]:
        parser: Any = XMLPullParser(("start", "end"))
        try:
            parser.feed(b"<mediawiki>" + self.unpack())
            yield from read_pages(parser.read_events(), site)
        except (OSError, ParseError) as error:
            raise WSDError(f"{self.place} is no sound XML: {error}. Download it again.") from error


def is_multistream(path: Path) -> bool:
    """Whether its first stream is the header alone. Parallel packers cut streams anywhere."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not _STREAM.match(head):
        return False
    first = bz2.BZ2Decompressor()
    xml = first.decompress(head, _HEAD_BYTES)
    return first.eof and xml.rstrip().endswith(b"</siteinfo>") and b"<page>" not in xml


def read_streams(dump: Dump, size: int) -> Iterator[Streams]:
    """All after the header, in parts of about `size` packed bytes."""
    total = dump.path.stat().st_size
    progress = tqdm(desc="Reading pages", total=total, unit="B", unit_scale=True)
    with dump.path.open("rb") as file, progress:
        header = _STREAM.search(file.read(_HEAD_BYTES), 1)
        start = file.seek(header.start() if header else total)
        pending, searched = bytearray(), size
        while block := file.read(_READ_BYTES):
            pending += block
            while border := _STREAM.search(pending, searched):
                yield Streams(bytes(pending[: border.start()]), f"{dump.path}, from byte {start}")
                start, searched = start + border.start(), size
                del pending[: border.start()]
            searched = max(size, len(pending) - 10)
            progress.update(file.tell() - progress.n)
    last = Streams(bytes(pending), f"{dump.path}, from byte {start}")
    yield last
    with suppress(OSError):  # Its worker reports that.
        dump.cut_off = not last.unpack().rstrip().endswith(b"</mediawiki>")
    dump.warn_if_cut_off()
