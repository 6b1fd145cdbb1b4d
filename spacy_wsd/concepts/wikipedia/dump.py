"""The pages of a MediaWiki XML dump, as a stream."""

import bz2
import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import errors

from tqdm import tqdm

from ...errors import WSDError

CATEGORY = 14

# Every wiki understands the English names, beside its own.
_NAMESPACES = {"media": -2, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4}
_NAMESPACES |= {"wp": 4, "wikipedia": 4, "file": 6, "image": 6, "mediawiki": 8, "template": 10}
_NAMESPACES |= {"help": 12, "category": CATEGORY, "portal": 100}
_ENDS_EARLY = {
    errors.codes[message]
    for message in (
        errors.XML_ERROR_NO_ELEMENTS,
        errors.XML_ERROR_UNCLOSED_TOKEN,
        errors.XML_ERROR_PARTIAL_CHAR,
    )
}
_OPENERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class Site:
    lang: str
    namespaces: tuple[tuple[str, int], ...]  # Names in lower case.
    capitalizes: bool  # Whether a title's first letter is always a capital.


class RawPage(NamedTuple):
    title: str
    redirect: str  # From the <redirect> element, which old schemas lack.
    wikitext: str


def open_compressed(path: Path, file: BufferedReader) -> BufferedReader:
    """`file`, which is `path` opened for bytes, decompressed as its suffix says."""
    return _OPENERS.get(path.suffix.lower(), lambda plain: plain)(file)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class Dump:
    def __init__(self, path: Path):
        if not path.is_file():
            raise WSDError(f"Cannot read {path}: it is no file. Name a MediaWiki XML dump.")
        self.path = path
        self.cut_off = False
        self.site = self._read_site()

    def _events(self, title: str | None) -> Iterator[tuple[str, Element]]:
        parser: Any = XMLPullParser(("start", "end"))
        size = self.path.stat().st_size
        progress = tqdm(desc=title, total=size, unit="B", unit_scale=True, disable=not title)
        with self.path.open("rb") as file, progress:
            try:
                stream = open_compressed(self.path, file)
                while chunk := stream.read1(1 << 16):
                    parser.feed(chunk)
                    yield from parser.read_events()
                    progress.update(file.tell() - progress.n)
                parser.close()
                yield from parser.read_events()
            except (EOFError, ParseError, OSError, zlib.error) as error:
                if not (isinstance(error, EOFError) or getattr(error, "code", 0) in _ENDS_EARLY):
                    raise WSDError(
                        f"{self.path} is no sound XML dump: {error}. Download it again, and check "
                        "that its name ends in .gz or .bz2 only if it is packed that way."
                    ) from error
                self.cut_off = True

    def _read_site(self) -> Site:
        lang, namespaces, capitalizes = None, dict(_NAMESPACES), True
        for event, element in self._events(None):
            tag = _tag(element)
            if lang is None and tag != "mediawiki":
                break
            if tag == "mediawiki":
                lang = element.get("{http://www.w3.org/XML/1998/namespace}lang", "en")
            elif tag == "page":
                return Site(lang or "en", tuple(namespaces.items()), capitalizes)
            elif event == "end" and tag == "namespace" and element.text:
                namespaces[element.text.lower()] = int(element.get("key", -1))
            elif event == "end" and tag == "case":
                capitalizes = element.text == "first-letter"
        raise WSDError(f"{self.path} has no <mediawiki> with a <page>. Name a MediaWiki XML dump.")

    def warn_if_cut_off(self, where: str = "") -> None:
        if self.cut_off:
            print(
                f"Warning: {self.path} is cut off{where}. Its whole pages are used.",
                file=sys.stderr,
            )

    def pages(self) -> Iterator[RawPage]:
        """The whole pages of the main namespace, each in its last revision."""
        title = ""
        for page in read_pages(self._events("Reading pages"), self.site):
            title = page.title
            yield page
        self.warn_if_cut_off(f" after the page {title!r}")


def read_pages(events: Iterator[tuple[str, Element]], site: Site) -> Iterator[RawPage]:
    """From the start and end events of a root element that holds pages."""
    namespaces = dict(site.namespaces)
    _, root = next(events)
    wikitext = ""
    for event, element in events:
        if event == "end" and _tag(element) == "revision":
            wikitext = element.findtext("{*}text") or ""
            element.clear()
        elif event == "end" and _tag(element) == "page":
            title = element.findtext("{*}title") or ""
            prefix, colon, _ = title.partition(":")
            by_title = namespaces.get(prefix.lower(), 0) if colon else 0
            if title and (element.findtext("{*}ns") or str(by_title)).strip() == "0":
                redirect = element.find("{*}redirect")
                target = "" if redirect is None else redirect.get("title", "")
                yield RawPage(title, target, wikitext)
            wikitext = ""
            root.clear()
