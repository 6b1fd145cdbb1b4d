"""A finished folder of concepts. Opening it reads nothing but its description."""

import shutil
import sqlite3
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import srsly
from scipy.sparse import csr_array

from ...errors import WSDError
from ...files import atomic
from ...layers.block import Array
from ..spelling import lookup_key
from .rows import Rows, open_array

FORMAT_VERSION = 1
DESCRIPTION, DATABASE, CORPUS = "concepts.json", "names.sqlite", "corpus"

_BLOCK_CONCEPTS = 20_000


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


def write_vectors(weights: csr_array, page_vectors: Array, folder: Path) -> None:
    """Equation 1 is a row of `weights` times the pages' vectors, so only its lengths are stored."""
    pages = page_vectors.astype("float32")
    mean = pages[pages.any(axis=1)].mean(axis=0)
    blocks = (weights[i : i + _BLOCK_CONCEPTS] for i in range(0, weights.shape[0], _BLOCK_CONCEPTS))
    lengths = numpy.concatenate([numpy.linalg.norm(block @ pages, axis=1) for block in blocks])
    Rows.of(weights).save(folder, "explicit")
    for name, array in {"pages": pages, "mean": mean, "lengths": lengths}.items():
        numpy.save(folder / f"{name}.npy", array, allow_pickle=False)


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

    def namings(self, word: str, lang: str) -> list[Naming]:
        query = (
            "SELECT concepts.*, links, titles, wordnets FROM names JOIN concepts ON id = concept "
            "WHERE lang = ? AND key = ?"
        )
        return [
            Naming(Concept(*row[:5]), *row[5:])
            for row in self._select(query, lang, lookup_key(word))
        ]

    def size(self, number: int) -> int:
        """How many pages a concept's vector has."""
        return len(self.explicit.row(number)[0])

    def embedded(self, number: int) -> Array:
        """Equation 1: the mean of the pages' vectors by their weights, or zeros if it has none."""
        pages, weights = self.explicit.row(number)
        return numpy.einsum("p,pw->w", weights, self.pages[pages]) / max(weights.sum(), 1e-12)

    def cosines(self, vector: Array) -> Array:
        """(concepts,): of each embedded vector with `vector`, or -inf where there is none."""
        products = self.explicit.matrix(len(self.pages)) @ (self.pages @ unit(vector))
        nothing = numpy.full(len(products), -numpy.inf)
        return numpy.divide(products, self.lengths, out=nothing, where=self.lengths > 0)

    def copy_to(self, folder: Path) -> None:
        """All but the enriched corpus."""
        if folder.resolve() != self.folder.resolve():
            with atomic(folder) as scratch:
                shutil.copytree(self.folder, scratch, ignore=shutil.ignore_patterns(CORPUS))
