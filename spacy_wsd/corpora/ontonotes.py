"""Chinese OntoNotes, in the CoNLL-2012 format."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from spacy.tokens import Doc

from ..errors import WSDError
from ..files import read_text
from ..lexicon.lexelts import make_lexelt
from .chinese import make_chinese_doc, untagged
from .documents import Word

_DOCUMENT, _PART, _NUMBER, _WORD, _LEMMA, _SENSE = 0, 1, 2, 3, 6, 8

Sentence = list[list[str]]


def conll_files(path: Path) -> list[Path]:
    return sorted(path.rglob("*gold_conll")) if path.is_dir() else [path]


def _sentences(path: Path) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        row = [] if line.startswith("#") else line.split()
        if row and len(row) <= _SENSE:
            raise WSDError(
                f"{path}, line {number}: {len(row)} columns, and the sense is in the ninth. "
                "Give a whole CoNLL-2012 gold_conll file."
            )
        if row and row[_WORD] == "[WORD]":
            raise WSDError(f"{path}, line {number}: this is a skeleton. Give the gold_conll file.")
        if row:
            sentence.append(row)
        elif sentence:
            yield sentence
            sentence = []


def _word(row: list[str], sentence: int, lemmas: set[str]) -> Word:
    if row[_SENSE] == "-":
        return untagged(row[_WORD], lemmas)
    lexelt = make_lexelt(row[_WORD] if row[_LEMMA] == "-" else row[_LEMMA], None)
    instance = f"{row[_DOCUMENT]}/{row[_PART]}/{sentence}/{row[_NUMBER]}"
    return Word(row[_WORD], instance, lexelt, [row[_SENSE]])


def read_ontonotes(path: Path) -> Iterator[Doc]:
    """A Doc per part of each document. A target's id starts with its genre, as in `bc/`."""
    files = conll_files(path)
    rows = (row for file in files for sentence in _sentences(file) for row in sentence)
    lemmas = {row[_WORD] for row in rows if row[_SENSE] != "-"}
    if not lemmas:
        raise WSDError(f"{path} has no word with a sense. Give CoNLL-2012 gold_conll files.")
    for file in files:
        for _, part in groupby(_sentences(file), key=lambda s: (s[0][_DOCUMENT], s[0][_PART])):
            yield make_chinese_doc([_word(row, i, lemmas) for row in s] for i, s in enumerate(part))
