"""Senses in CoNLL-U, as the validator of Universal Dependencies wants it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..encoding.windows import sentences
from ..lexicon.lexelts import split_lexelt
from ..pipeline.annotations import Reading, readings
from .records import Record

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd]")  # The validator takes U+FFFD for a bad byte.

Found = dict[int, tuple[int, Reading]]  # For a token's index: its target's number and reading.


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    misc: list[str]


def _clean(value: object) -> str:
    """On one line, composed, and with the symbol for a substitute for each control character."""
    return unicodedata.normalize("NFC", _CONTROL.sub("\u2426", " ".join(str(value).split())))


def _misc_value(text: str) -> str:
    return _clean(text).replace("\\", "\\\\").replace("|", "\\p").replace(" ", "\\s")


def _word(token: Token, found: Found) -> _Word:
    lemma, upos, misc = token.lemma_, token.pos_.replace("SPACE", ""), []
    if token.i in found:
        target, reading = found[token.i]
        misc += [f"Lexelt={_misc_value(reading.lexelt)}"]
        misc += [f"Sense={_misc_value(reading.sense)}", f"SenseTarget={target}"]
        figures = {"SenseScore": reading.score, "SenseConfidence": reading.confidence}
        misc += [f"{name}={value:.4f}" for name, value in figures.items() if value is not None]
        if [tuple(part) for part in reading.parts] == [(token.idx, token.idx + len(token))]:
            own_lemma, pos = split_lexelt(reading.lexelt)
            lemma, upos = lemma or own_lemma, upos or _UPOS.get(pos, "")
    upos = upos or ("PUNCT" if token.is_punct else "X")
    return _Word(_clean(token.text), _clean(lemma), upos, _clean(token.tag_), misc)


def _is_glued(token: Token) -> bool:
    """A combining mark that the tokenizer cut off is kept apart, or the text would compose it."""
    if token.whitespace_ or token.i + 1 == len(token.doc):
        return False
    pair = token.text[-1], token.nbor().text[0]
    return not any(map(str.isspace, pair)) and unicodedata.is_normalized(
        "NFC", _clean(token.text) + _clean(token.nbor().text)
    )


def _sentence_lines(sentence: Span, found: Found) -> Iterator[str]:
    """The format needs a tree, so all words hang from the first by `dep`: no stated relation."""
    tokens = [token for token in sentence if not token.is_space]
    words, glued = [_word(token, found) for token in tokens], list(map(_is_glued, tokens))
    spaced = (word.form + " " * (not glue) for word, glue in zip(words, glued, strict=True))
    yield f"# text = {''.join(spaced).rstrip()}"
    root = next((number for number, word in enumerate(words, 1) if word.upos != "PUNCT"), 1)
    for number, (word, glue) in enumerate(zip(words, glued, strict=True), 1):
        relation = "punct" if word.upos == "PUNCT" else "dep"
        arc = ("0", "root") if number == root else (str(root), relation)
        misc = "|".join(word.misc + ["SpaceAfter=No"] * glue)
        cells = str(number), word.form, word.lemma, word.upos, word.xpos, "", *arc, "", misc
        yield "\t".join(cell or "_" for cell in cells)


def write_conllu(doc: Doc, record: Record) -> str:
    found = {
        token.i: (number, reading)
        for number, reading in enumerate(readings(doc), 1)
        for start, end in reading.parts
        for token in doc.char_span(start, end) or ()
        if reading.sense
    }
    name = _clean(record.fields.get("id", "")).replace(" ", "_")
    name += f"@{record.fields['offset']}" if name and record.is_part else ""
    # Ids may repeat or be missing, so it is the place in the job that makes a sentence's unique.
    place = f"d{record.number + 1}" + f"@{record.offset}" * record.is_part
    lines = []
    for number, sentence in enumerate((s for s in sentences(doc) if s.text.strip()), 1):
        if number == 1:
            lines.append(f"# newdoc id = {name}" if name else "# newdoc")
        lines += [f"# sent_id = {place}-s{number}", *_sentence_lines(sentence, found), ""]
    return "".join(f"{line}\n" for line in lines)
