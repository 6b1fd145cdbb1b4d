"""A finished folder of concepts. Opening it reads nothing but its description."""

import shutil
import sqlite3
from collections import defaultdict
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import srsly

from ...errors import WSDError
from ...files import atomic
from ...layers.block import Array
from ..spelling import ANY_LANGUAGE, language_code, lookup_key
from .index import INDEX, Index
from .rows import Rows, open_array

FORMAT_VERSION = 2  # Version 1 differs in its corpus, and has no index.
DESCRIPTION, DATABASE, CORPUS = "concepts.json", "names.sqlite", "corpus"

_INDEX_SURPLUS = 5  # The index is rough, so it is asked for this many times what is wanted.


class Concept(NamedTuple):
    id: int
    name: str  # A title, or a synset that no title stands for.
    synset: str
    gloss: str
    lead: str


class Naming(NamedTuple):
    concept: Concept
    links: int
    titles: int
    wordnets: float


def unit(vectors: Array) -> Array:
    """Zeros stay zeros."""
    return vectors / numpy.maximum(numpy.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


class Store:
    def __init__(self, folder: Path):
        self.folder = folder
        try:
            self.description: dict[str, Any] = srsly.read_json(folder / DESCRIPTION)
            version = self.description["format_version"]
        except (ValueError, KeyError, TypeError) as error:
            raise WSDError(
                f"{folder} holds no finished concepts. Make them, or finish them, with "
                "`spacy-wsd concepts build`."
            ) from error
        if version > FORMAT_VERSION:
            raise WSDError(f"The concepts in {folder} have format {version}. Upgrade spacy-wsd.")
        self.explicit = Rows.open(folder, "explicit")
        self.pages, self.mean, self.lengths = (
            open_array(folder / f"{name}.npy") for name in ("pages", "mean", "lengths")
        )

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Store, (self.folder,)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        address = f"{(self.folder / DATABASE).resolve().as_uri()}?immutable=1&mode=ro"
        database = sqlite3.connect(address, uri=True, check_same_thread=False)
        database.execute(f"PRAGMA mmap_size = {2**40}")
        return database

    def _select(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            path = self.folder / DATABASE
            raise WSDError(
                f"{path} is missing or damaged. Copy or build its folder again."
            ) from error

    def concept(self, number: int) -> Concept:
        return Concept(*self._select("SELECT * FROM concepts WHERE id = ?", int(number))[0])

    def find(self, name: str) -> Concept | None:
        """The concept with this title or synset."""
        rows = (
            self._select("SELECT * FROM concepts WHERE name = ?1 OR synset = ?1 LIMIT 1", name)
            if name
            else []
        )
        return Concept(*rows[0]) if rows else None

    def synset_concepts(self) -> list[Concept]:
        return [Concept(*row) for row in self._select("SELECT * FROM concepts WHERE synset > ''")]

    @cached_property
    def languages(self) -> dict[str, list[str]]:
        """Each with its codes in the database. Version 1 has some by three letters, or by both."""
        codes = defaultdict(list)
        for code in self.description["languages"]:
            codes[language_code(code)].append(code)
        return dict(codes)

    def namings(self, word: str, lang: str) -> list[Naming]:
        codes = [*self.languages.get(lang, ()), ANY_LANGUAGE]
        query = (
            "SELECT concepts.*, sum(links), max(titles), sum(wordnets) "
            "FROM names JOIN concepts ON id = concept "
            f"WHERE key = ? AND lang IN ({','.join('?' * len(codes))}) GROUP BY concept"
        )
        rows = self._select(query, lookup_key(word), *codes)
        return [Naming(Concept(*row[:5]), *row[5:]) for row in rows]

    def size(self, number: int) -> int:
        """How many pages a concept's vector has."""
        return len(self.explicit.row(number)[0])

    def embedded(self, number: int) -> Array:
        """Equation 1: the mean of the pages' vectors by their weights, or zeros if it has none."""
        pages, weights = self.explicit.row(number)
        return numpy.einsum("p,pw->w", weights, self.pages[pages]) / max(weights.sum(), 1e-12)

    @cached_property
    def _index(self) -> Index | None:
        """Without FAISS, which only the `concepts` extra installs, all concepts are scanned."""
        path = self.folder / INDEX
        return Index(path) if path.exists() and find_spec("faiss") else None

    def _scan(self, vector: Array) -> tuple[Array, Array]:
        concepts, of_pages = numpy.flatnonzero(self.lengths), self.pages @ vector
        products = [block @ of_pages for block in self.explicit.blocks(len(of_pages))]
        return concepts, numpy.concatenate(products)[concepts]

    def _search(self, index: Index, vector: Array, count: int) -> tuple[Array, Array]:
        concepts = numpy.sort(index.nearest(vector, min(count, len(self.lengths))))
        places, owners = self.explicit.gather(concepts)
        pages, which = numpy.unique(self.explicit.columns[places], return_inverse=True)
        terms = self.explicit.values[places] * (self.pages[pages] @ vector)[which]
        return concepts, numpy.bincount(concepts.searchsorted(owners), terms)

    def nearest(self, vector: Array, count: int) -> list[int]:
        """The concepts whose embedded vectors have the highest cosines with `vector`."""
        if self._index:
            concepts, products = self._search(self._index, unit(vector), _INDEX_SURPLUS * count)
        else:
            concepts, products = self._scan(unit(vector))
        order = numpy.argsort(-products / self.lengths[concepts], kind="stable")
        return concepts[order[:count]].tolist()

    def copy_to(self, folder: Path) -> None:
        """All but the enriched corpus."""
        if folder.resolve() != self.folder.resolve():
            with atomic(folder) as scratch:
                shutil.copytree(self.folder, scratch, ignore=shutil.ignore_patterns(CORPUS))
