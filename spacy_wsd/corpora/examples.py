"""The user's tagged examples: a row for each target, with its text, its offsets and its sense."""

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import WSDError
from ..lexicon.lexelts import make_lexelt
from ..tables import Columns, read_table
from ..targets.target import OWN_LABELS, Target
from .documents import set_gold

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")

_ALIASES = {
    "sentence": "text",
    "start char": "start",
    "end char": "end",
    "label": "sense",
    "part of speech": "pos",
}
_COLUMNS = Columns(("text", "start", "end", "sense"), ("lemma", "pos"), _ALIASES)


@dataclass
class Examples:
    docs: list[Doc] = field(default_factory=list)  # One for each distinct text.
    problems: list[str] = field(default_factory=list)  # About the rows that were left out.


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _offset(row: dict[str, Any], name: str) -> int:
    # Spreadsheets and data frames write 12 as 12.0.
    if not (match := re.fullmatch(r"(\d{1,9})([.,]0+)?", _cell(row.get(name)))):
        raise WSDError(f"{name!r} is {_cell(row.get(name))!r}. Give a count of characters, from 0.")
    return int(match[1])


def _tokens(doc: Doc, start: int, end: int) -> tuple[int, ...]:
    text = doc.text
    if not (end <= len(text) and (word := text[start:end].strip())):
        raise WSDError(
            f"the offsets {start} to {end} hold no word of this text, which has {len(text)} "
            "characters. Give those of its first character and of the one after its last."
        )
    start = text.index(word, start)
    span = doc.char_span(start, start + len(word), alignment_mode="expand")
    assert span is not None
    if span.text != word:
        raise WSDError(
            f"the offsets give {word!r}, which is not whole tokens of the language {doc.lang_!r}. "
            f"Check the language, or use {span.start_char} and {span.end_char}, for {span.text!r}."
        )
    return tuple(range(span.start, span.end))


def _target(doc: Doc, row: dict[str, Any], number: int) -> Target:
    tokens = _tokens(doc, _offset(row, "start"), _offset(row, "end"))
    labels = row["sense"] if isinstance(row.get("sense"), list) else [row.get("sense")]
    senses = tuple(sorted(set(map(_cell, labels)) - {""}))
    if not senses:
        raise WSDError("'sense' is missing. Fill it in.")
    given = unicodedata.normalize("NFKC", _cell(row.get("lemma")))
    lemma = given or _cell(doc[tokens[0] : tokens[-1] + 1].text)
    return Target(
        tokens, make_lexelt(lemma, _cell(row.get("pos")) or None), f"line{number}", senses
    )


def read_examples(path: Path, nlp: Language) -> Examples:
    """Rows that repeat each other count once. Rows that contradict each other are all left out."""
    docs: dict[str, Doc] = {}
    found: dict[str, dict[tuple[int, ...], dict[int, Target]]] = defaultdict(dict)
    problems = []
    for number, row in read_table(path, _COLUMNS, exact=True):
        text = row.get("text")
        try:
            if not isinstance(text, str) or not text.strip():
                raise WSDError("'text' is missing. Fill it in.")
            if len(text) > nlp.max_length:
                raise WSDError(f"the text has over {nlp.max_length:,} characters. Shorten it.")
            if text not in docs:
                docs[text] = nlp.make_doc(text)
            target = _target(docs[text], row, number)
            found[text].setdefault(target.tokens, {})[number] = target
        except WSDError as error:
            problems.append((number, f"line {number}: {error}"))
    examples = Examples()
    for text, places in found.items():
        targets = []
        for rows in places.values():
            readings = {(target.lexelt, target.senses) for target in rows.values()}
            if len(readings) == 1:
                targets.append(rows[min(rows)])
                continue
            labels = " and ".join(f"{'|'.join(s)!r} ({lexelt})" for lexelt, s in sorted(readings))
            lines = ", ".join(map(str, rows))
            problems.append((min(rows), f"lines {lines}: conflicting labels {labels}. Keep one."))
        if targets:
            set_gold(docs[text], targets, OWN_LABELS)
            examples.docs.append(docs[text])
    if not (docs or problems):
        raise WSDError(f"{path} has no examples. Add rows with {', '.join(_COLUMNS.required)}.")
    examples.problems = [f"{path}, {problem}" for _, problem in sorted(problems)]
    return examples
