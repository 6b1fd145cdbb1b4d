"""Pages' embeddings from a file of word or concept vectors. A page that it lacks gets zeros."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
import spacy

from ...errors import WSDError
from ...layers.block import Array
from ..spelling import TOKEN
from ..wikipedia.titles import normalize_title, split_title

_BABELNET_ID = re.compile(r"^bn:\d+[nvar]__")  # NASARI's keys are bn:00008364n__Bank.

EmbedTitles = Callable[[Sequence[str]], Array]


def _read_word2vec(path: Path) -> Any:
    from gensim.models import KeyedVectors

    binary = ".bin" in path.suffixes
    try:
        return KeyedVectors.load_word2vec_format(
            path.resolve(), binary=binary, encoding="utf-8-sig"
        )
    except (OSError, EOFError, ValueError) as error:
        raise WSDError(
            f"Cannot read {path} as word2vec vectors: {error}. Its first line must give their "
            "number and width, and a binary file's name must end in .bin."
        ) from error


def from_word_vectors(source: str) -> EmbedTitles:
    """A title's vector, or the mean of its words', from a word2vec file or a spaCy pipeline."""
    get: Callable[[str], Any]
    if Path(source).is_file():
        table = _read_word2vec(Path(source))
        has, get, width = table.has_index_for, table.get_vector, table.vector_size
    elif Path(source, "config.cfg").exists() or spacy.util.is_package(source):
        vocab = spacy.load(source).vocab
        has, get, width = vocab.has_vector, vocab.get_vector, vocab.vectors_length
    else:
        raise WSDError(
            f"Cannot find {source!r}. Name a word2vec file or a spaCy pipeline with vectors."
        )

    def known(word: str) -> list[Any]:
        return [get(form) for form in (word, word.lower()) if has(form)][:1]

    def embed(titles: Sequence[str]) -> Array:
        vectors = numpy.zeros((len(titles), width), "float32")
        for i, title in enumerate(titles):
            words = (word for word in TOKEN.findall(title) if word.isalnum())
            whole = known(title.replace(" ", "_")) if title == split_title(title)[0] else []
            if found := whole or [vector for word in words for vector in known(word)]:
                vectors[i] = numpy.mean(found, axis=0)
        return vectors

    return embed


def from_concept_vectors(path: Path) -> EmbedTitles:
    """From a word2vec file whose keys are titles with underscores, as NASARI's are."""
    table = _read_word2vec(path)
    keys = {normalize_title(_BABELNET_ID.sub("", key)): key for key in table.index_to_key}

    def embed(titles: Sequence[str]) -> Array:
        vectors = numpy.zeros((len(titles), table.vector_size), "float32")
        for i, title in enumerate(map(normalize_title, titles)):
            if title in keys:
                vectors[i] = table[keys[title]]
        return vectors

    return embed
