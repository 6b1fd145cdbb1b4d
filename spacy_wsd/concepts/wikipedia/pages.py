"""The first pass: from a dump to shards of parsed pages."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pyarrow
from pyarrow import int32, list_, string, struct

from ..parquet import to_parquet, to_table
from .dump import Dump, RawPage, Site
from .multistream import Streams, is_multistream, read_streams
from .titles import split_title
from .wikitext import Page, PageParser

SHARD_CHARACTERS = 2_000_000
_PACKING = 5  # About how many characters bzip2 gets into a byte.

NAMES = list_(struct({"lang": string(), "name": string()}))
_LINK = struct({"start": int32(), "end": int32(), "target": string(), "anchor": string()})
_SCHEMA = pyarrow.schema(
    {
        "shard": int32(),
        "row": int32(),
        **dict.fromkeys(("title", "kind", "note", "text", "lead"), string()),
        "links": list_(_LINK),
        "categories": list_(string()),
        "translations": NAMES,
        "small": int32(),  # How often the text has the title with a small first letter.
        "capital": int32(),  # And how often with a capital, inside a sentence.
    }
)

Shard = tuple[int, list[RawPage] | Streams]


def _raw_shards(dump: Dump) -> Iterator[list[RawPage]]:
    shard, size = [], 0
    for page in dump.pages():
        shard.append(page)
        size += len(page.wikitext) + 100
        if size >= SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    yield shard


def page_shards(dump: Dump) -> Iterator[Shard]:
    if is_multistream(dump.path):
        return enumerate(read_streams(dump, SHARD_CHARACTERS // _PACKING + 1))
    return enumerate(_raw_shards(dump))


def pages_table(shard: int, pages: Iterable[Page]) -> pyarrow.Table:
    rows = []
    for row, page in enumerate(pages):
        text, name = page.text, split_title(page.title)[0]
        small = name[:1].lower() + name[1:]
        columns = {
            "shard": shard,
            "row": row,
            "links": [(i, j, to, " ".join(text[i:j].split())) for i, j, to in page.links],
            "translations": [(lang, split_title(title)[0]) for lang, title in page.translations],
            "small": text.count(f" {small}") if small != name else 0,
            "capital": text.count(f" {name}") - text.count(f". {name}"),
        }
        rows.append(vars(page) | columns)
    return to_table(rows, _SCHEMA)


@dataclass(frozen=True)
class Parse:
    site: Site

    def start(self) -> Callable[[Shard], bytes]:
        parser = PageParser(self.site)

        def parse(shard: Shard) -> bytes:
            number, content = shard
            pages = content.pages(self.site) if isinstance(content, Streams) else content
            return to_parquet(pages_table(number, map(parser, pages)))

        return parse
