"""The enriched corpus that a store keeps: Parquet in version 2, and msgpack in version 1."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
import srsly

from ...errors import WSDError
from ...layers.block import Array
from ...shards import shard_files
from ..wikipedia.wikitext import Link, Page
from .reader import CORPUS, Store

Article = tuple[str, str, Array]  # Title, text, and as (annotations, 4) what was found in it.


def _files(store: Store, part: str) -> list[Path]:
    suffix = ".shard" if store.description["format_version"] == 1 else ".parquet"
    if found := shard_files(store.folder / CORPUS / part, suffix):
        return found
    raise _not_whole(store)


def _not_whole(store: Store) -> WSDError:
    return WSDError(f"{store.folder} has no whole {CORPUS} folder. Use the store as it was built.")


def _unpack(path: Path) -> Any:
    try:
        return srsly.msgpack_loads(zlib.decompress(path.read_bytes()))
    except (OSError, zlib.error) as error:
        raise WSDError(f"{path} is damaged. Copy or build its store again.") from error


def _version_1(store: Store) -> Iterator[list[Article]]:
    for pages, found in zip(_files(store, "pages"), _files(store, "annotations"), strict=False):
        articles = zip(_unpack(pages)["articles"], _unpack(found), strict=True)
        yield [(article["title"], article["text"], rows) for article, rows in articles]


def _version_2(store: Store) -> Iterator[list[Article]]:
    from ..parquet import read_parquet

    first, annotations = 0, iter(_files(store, "annotations"))
    for path in _files(store, "pages"):
        rows = read_parquet(path, ["kind", "title", "text"]).to_pylist()
        articles = [(row["title"], row["text"]) for row in rows if row["kind"] == "article"]
        if articles and (found := next(annotations, None)):
            page, *columns = (column.to_numpy() for column in read_parquet(found).columns)
            borders = page.searchsorted(first + numpy.arange(1, len(articles)))
            parts = numpy.split(numpy.stack(columns, axis=1), borders)
            yield [(*article, part) for article, part in zip(articles, parts, strict=True)]
            first += len(articles)


def read_corpus(store: Store) -> Iterator[list[Article]]:
    """Shard by shard. An annotation is its start, its end, its concept and its source."""
    pages = 0
    for shard in (_version_1 if store.description["format_version"] == 1 else _version_2)(store):
        pages += len(shard)
        yield shard
    if pages != store.description["pages"]:
        raise _not_whole(store)


def page_files(store: Store, scratch: Path) -> list[Path]:
    """The parsed pages as Parquet. Those of version 1 are rewritten into `scratch`."""
    from ..parquet import to_parquet
    from ..wikipedia.pages import pages_table

    if store.description["format_version"] > 1:
        return _files(store, "pages")
    paths = []
    for number, shard in enumerate(map(_unpack, _files(store, "pages"))):
        pages = [
            Page(**article | {"kind": "article", "links": [Link(*x) for x in article["links"]]})
            for article in shard["articles"]
        ]
        pages += [Page(title, "redirect", target) for title, target in shard["redirects"]]
        pages += [Page(title, "no concept") for title in shard["left_out"]]
        paths.append(scratch / f"shard-{number}.parquet")
        paths[-1].write_bytes(to_parquet(pages_table(number, pages)))
    return paths
