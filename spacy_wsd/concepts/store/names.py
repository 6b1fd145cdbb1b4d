"""The store's database: what each concept is, and the names that lead to it in each language."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path

import pyarrow
from pyarrow import float64, int32, string
from tqdm import tqdm

from ...files import atomic
from ...pretrained import shipped_inventory
from ..spelling import ANY_LANGUAGE, language_code, lookup_key
from ..workspace import Workspace
from .wordnets import english_names, read_wordnet_names

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE concepts (id INTEGER PRIMARY KEY, name TEXT, synset TEXT, gloss TEXT, lead TEXT);
CREATE TABLE names (
    lang TEXT, key TEXT, concept INTEGER, links INTEGER, titles INTEGER, wordnets REAL,
    PRIMARY KEY (lang, key, concept)
) WITHOUT ROWID;
"""
_FINISH = """
CREATE INDEX concepts_by_name ON concepts (name);
CREATE INDEX concepts_by_synset ON concepts (synset);
"""
_LEMMAS = pyarrow.schema({"lang": string(), "name": string(), "synset": int32(), "rank": float64()})
_CONCEPTS = """
    SELECT concept, coalesce(titles.title, id), coalesce(id, ''), coalesce(gloss, ''),
        coalesce(lead, '')
    FROM titles FULL JOIN (FROM synsets JOIN glosses USING (synset)) USING (concept)
    LEFT JOIN pages ON page = concept ORDER BY concept"""
# `titles` is 2 for a whole title or a translation, and 1 for a redirect or part of a title.
_NAMES = """
    WITH own AS (
        SELECT anchor AS name, concept, uses AS links, 0 AS titles FROM anchors
        UNION ALL SELECT title, concept, 0, 2 FROM titles
        UNION ALL SELECT name, concept, 0, 1 FROM titles WHERE name != title
        UNION ALL SELECT name, concept, 0, 1 FROM redirects
    ), codes AS (
        SELECT lang, language_code(lang) AS code FROM (SELECT DISTINCT lang FROM translations)
    ), found AS (
        SELECT code AS lang, own.*, 0::DOUBLE AS rank FROM own, site
        UNION ALL SELECT code, name, concept, 0, 2, 0 FROM translations JOIN codes USING (lang)
        UNION ALL SELECT lang, name, concept, 0, 0, rank FROM wordnets JOIN synsets USING (synset)
    )
    SELECT lang, lookup_key(name) AS key, concept,
        sum(links)::BIGINT AS links, max(titles) AS titles, round(sum(rank), 9) AS wordnets
    FROM found GROUP BY ALL"""


def _lemma_table(rows: Iterable[tuple[str, str, int, float]]) -> pyarrow.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(_LEMMAS)
    return pyarrow.table(columns, schema=_LEMMAS)


@cache
def _english() -> pyarrow.Table:
    return _lemma_table(english_names())


def _other_languages(wordnets: Sequence[Path]) -> Iterator[pyarrow.Table]:
    for path in tqdm(wordnets, desc="Wordnets", unit="file", delay=2):
        yield _lemma_table(row for row in read_wordnet_names(path) if row[0] != "en")


@cache
def _glosses() -> pyarrow.Table:
    inventory = shipped_inventory()
    numbers = range(len(inventory.synset_ids))
    glosses = [inventory.definition(i) for i in numbers]
    return pyarrow.table({"synset": numbers, "id": inventory.synset_ids, "gloss": glosses})


def read_wordnets(space: Workspace, wordnets: Sequence[Path]) -> None:
    """Make the table that `write_names` needs. A bad file is found before the long passes."""
    space.put("wordnets", _LEMMAS, chain([_english()], _other_languages(wordnets)))


def write_names(space: Workspace, lang: str, path: Path) -> list[str]:
    """Write the database, and return its languages."""
    space.define("lookup_key", lookup_key, "VARCHAR")
    space.define("language_code", language_code, "VARCHAR")
    site = pyarrow.table({"code": [language_code(lang)]})
    space.put("site", site.schema, [site])
    space.put("glosses", _glosses().schema, [_glosses()])
    space.make({"names": _NAMES}, "Listing names")
    if not path.exists():
        with atomic(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.executescript(_SCHEMA)
            for table, query, cells in (
                ("concepts", _CONCEPTS, 5),
                ("names", "FROM names WHERE key != '' ORDER BY lang, key, concept", 6),
            ):
                rows = tqdm(space.rows(query), desc=f"Writing {table}", unit_scale=True, delay=2)
                database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * cells)})", rows)
            database.executescript(_FINISH)
    languages = space.rows("SELECT DISTINCT lang FROM names WHERE key != '' ORDER BY lang")
    return [code for (code,) in languages if code != ANY_LANGUAGE]
