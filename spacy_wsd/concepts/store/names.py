"""The store's database: what each concept is, and the names that lead to it in each language."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy

from ...pretrained import shipped_inventory
from ..enrichment.catalogue import Catalogue
from ..spelling import language_code, lookup_key
from ..wikipedia.titles import split_title
from .wordnets import read_wordnet_names

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE concepts (id INTEGER PRIMARY KEY, name TEXT, synset TEXT, gloss TEXT, lead TEXT);
CREATE TEMP TABLE found (lang, key, concept, links, titles, wordnets);
CREATE TABLE names (
    lang TEXT, key TEXT, concept INTEGER, links INTEGER, titles INTEGER, wordnets REAL,
    PRIMARY KEY (lang, key, concept)
) WITHOUT ROWID;
"""
_FINISH = """
INSERT INTO names SELECT lang, key, concept, sum(links), max(titles), sum(wordnets)
    FROM found WHERE key != '' GROUP BY lang, key, concept;
CREATE INDEX concepts_by_name ON concepts (name);
CREATE INDEX concepts_by_synset ON concepts (synset);
"""

Name = tuple[str, str, int, int, int, float]


def _concepts(catalogue: Catalogue) -> Iterator[tuple[int, str, str, str, str]]:
    inventory = shipped_inventory()
    synsets = {concept: i for i, concept in enumerate(catalogue.synset_concepts.tolist())}
    for concept in range(len(catalogue)):
        i = synsets.get(concept)
        synset, gloss = (
            ("", "") if i is None else (inventory.synset_ids[i], inventory.definition(i))
        )
        name = catalogue.titles[concept] if concept < len(catalogue.titles) else synset
        yield (
            concept,
            name,
            synset,
            gloss,
            catalogue.leads[concept] if concept < catalogue.pages else "",
        )


def _wikipedia_names(catalogue: Catalogue) -> Iterator[Name]:
    """`titles` is 2 for a whole title or a translation, and 1 for a redirect or part of a title."""
    lang = catalogue.lang
    for (anchor, concept), uses in catalogue.anchors.items():
        yield lang, anchor, concept, uses, 0, 0
    for concept, title in enumerate(catalogue.titles):
        yield lang, title, concept, 0, 2, 0
        if (name := split_title(title)[0]) != title:
            yield lang, name, concept, 0, 1, 0
    yield from ((lang, name, concept, 0, 1, 0) for name, concept in catalogue.redirects)
    yield from ((own, name, concept, 0, 2, 0) for own, name, concept in catalogue.translations)


def _wordnet_names(catalogue: Catalogue, wordnets: Sequence[Path]) -> Iterator[Name]:
    """`wordnets` ranks a name's synsets: by sense number in English, and otherwise by the number
    of wordnets that agree, and then by how common the synset is."""
    inventory, concepts = shipped_inventory(), catalogue.synset_concepts.tolist()
    for lexelt in inventory.lexelts:
        for rank, sense in enumerate(inventory.candidates(lexelt), 1):
            yield "en", lexelt[:-2], concepts[inventory.sense_synsets[sense]], 0, 0, 1 / rank
    counts = numpy.bincount(inventory.sense_synsets, inventory.frequencies)
    weights = (1 + numpy.log1p(counts) / 20).tolist()
    for path in wordnets:
        for lang, name, synset in read_wordnet_names(path):
            if lang != "en":
                yield lang, name, concepts[synset], 0, 0, weights[synset]


def write_names(catalogue: Catalogue, wordnets: Sequence[Path], path: Path) -> list[str]:
    """Write the database, and return its languages."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO concepts VALUES (?, ?, ?, ?, ?)", _concepts(catalogue))
        for names in _wikipedia_names(catalogue), _wordnet_names(catalogue, wordnets):
            rows = ((language_code(lang), lookup_key(name), *rest) for lang, name, *rest in names)
            database.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?, ?)", rows)
        database.executescript(_FINISH)
        return [lang for (lang,) in database.execute("SELECT DISTINCT lang FROM names")]
