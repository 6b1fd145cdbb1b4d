"""What one word means in its sentence."""

import copy
import re
import unicodedata
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import WSDError
from ..lexicon.inventory import Inventory, Sense
from ..lexicon.lexelts import POS, split_lexelt
from ..lexicon.spelling import closed_form

if TYPE_CHECKING:
    from .component import BertWSD

_APOSTROPHE = "['\u2019]"


def _pattern(word: str) -> str:
    """The word however it is composed, with either apostrophe and any space between its parts."""
    spellings = (unicodedata.normalize(form, word).split() for form in ("NFC", "NFD"))
    pattern = "|".join(r"\s+".join(map(re.escape, parts)) for parts in spellings)
    return re.sub(_APOSTROPHE, _APOSTROPHE, pattern)


def occurrences(doc: Doc, word: str) -> list[tuple[int, int]]:
    """Where `word` stands as a whole word: in its own case if it does, or else in any."""
    text = doc.text
    edges = {edge for token in doc for edge in (token.idx, token.idx + len(token))}

    def is_edge(i: int) -> bool:
        return i in edges or not text[i - 1 : i + 1].isalnum()

    for flags in (re.NOFLAG, re.IGNORECASE) if word.strip() else ():
        found = [match.span() for match in re.finditer(_pattern(word), text, flags)]
        if whole := [(start, end) for start, end in found if is_edge(start) and is_edge(end)]:
            return whole
    return []


def _find_word(doc: Doc, word: str) -> tuple[int, int]:
    found = occurrences(doc, word)
    if not found:
        start = word.strip().lower()[:3]
        alike = dict.fromkeys(repr(t.text) for t in doc if start and start in t.lower_)
        hint = f", such as {' or '.join(list(alike)[:3])}" if alike else ""
        raise WSDError(
            f"The text has no word {word!r}. Give a word as it is written there{hint}, or its "
            "character offset."
        )
    if len(found) > 1:
        others = ", ".join(str(start) for start, _ in found[1:6]) + ", ..." * (len(found) > 6)
        warnings.warn(
            f"{word!r} occurs {len(found)} times, and this is the first. For another, give its "
            f"character offset in place of the word: {others}.",
            stacklevel=3,
        )
    return found[0]


def _find_offset(doc: Doc, offset: int) -> tuple[int, int]:
    for token in doc:
        if token.idx <= offset < token.idx + len(token) and not token.is_space:
            return token.idx, token.idx + len(token)
    raise WSDError(
        f"No word is at character {offset} of this text of {len(doc.text)} characters. Give the "
        "offset, from 0, of any letter of the word."
    )


def _cut_at(doc: Doc, edges: Iterable[int]) -> None:
    """Make tokens end there, as for "fever" in "fever/chills"."""
    for edge in edges:
        for token in [token for token in doc if token.idx < edge < token.idx + len(token)]:
            parts = [token.text[: edge - token.idx], token.text[edge - token.idx :]]
            with doc.retokenize() as retokenizer:
                retokenizer.split(token, parts, [(token, 0), (token, 1)])


def _prepare(nlp: Language, component: "BertWSD", doc: Doc) -> Doc:
    """Run what comes before the component, but for what would merge the word with others."""
    for name, earlier in nlp.pipeline:
        if earlier is component:
            break
        meta = nlp.get_pipe_meta(name)
        if not meta.retokenizes and meta.factory not in ("bert_wsd", "sew_embed"):
            doc = earlier(doc)
    return doc


def _rank(component: "BertWSD", span: Span) -> list[tuple[str, float]]:
    """A word inside an expression means what the expression means."""
    alone, tokens = component.rank(span.doc, span), set(range(span.start, span.end))
    unfiltered = copy.copy(component)
    unfiltered.pos = set(POS)
    for prediction in unfiltered.predict([span.doc])[0]:
        if tokens < set(prediction.target.tokens) and prediction.candidates:
            return list(prediction.candidates)
    return alone


def _own_senses(inventory: Inventory, span: Span) -> dict[str, Sense]:
    """The user's own labels recur among lexelts, so an id alone does not say which is meant."""
    lexelts = map(split_lexelt, inventory.forms.get(closed_form(span.text), ()))
    return {s.id: s for lemma, pos in lexelts for s in inventory.senses(lemma, pos or None)}


def define(nlp: Language, text: str | Doc | Span, word: str | int) -> list[tuple[Sense, float]]:
    """The senses that one word of `text` may have, with their probabilities, best first.

    word (str | int): A word or expression as it is written in the text, or a character offset
        inside one. A word that the lexicon lacks has no senses.
    """
    from .loading import find_component  # It imports the model, which every pipeline need not.

    component = find_component(nlp)
    doc = nlp.make_doc(text if isinstance(text, str) else text.text)
    if not isinstance(word, str | Integral):
        raise WSDError(f"word is a {type(word).__name__}. Give a string or a character offset.")
    extent = _find_word(doc, word) if isinstance(word, str) else _find_offset(doc, word)
    _cut_at(doc, extent)
    span = _prepare(nlp, component, doc).char_span(*extent, alignment_mode="expand")
    assert span is not None
    ranked, inventory = _rank(component, span), component.inventory
    own = _own_senses(inventory, span)
    return [(own.get(sense) or inventory.sense(sense), share) for sense, share in ranked]
