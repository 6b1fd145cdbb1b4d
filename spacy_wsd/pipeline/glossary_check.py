"""Trying a glossary on its own examples."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..bundle.model import Bundle
from ..encoding.embedded import EmbeddedEncoder
from ..encoding.encoder import Encoder
from ..layers.classifier import SenseClassifier
from ..lexicon.glossary import read_glossary
from ..lexicon.inventory import Inventory, Sense
from ..lexicon.languages.blank import blank_pipeline
from ..lexicon.lexelts import split_lexelt
from ..lexicon.spelling import lookup_form
from ..targets.target import Target
from .choices import decide
from .user_senses import own_encoder

_ROWS_SHOWN = 10
_POS_NAMES = {"n": "a noun", "v": "a verb", "a": "an adjective", "r": "an adverb"}


def _answers(bundle: Bundle, encoder: Encoder, docs: Sequence[Doc]) -> list[list[Target]]:
    model = SenseClassifier(EmbeddedEncoder(encoder), bundle.blocks)
    model.bundle = bundle
    answers: list[list[Target]] = [[] for _ in docs]
    for scored in model.read(docs):
        decided = decide(bundle, docs[scored.doc], scored)
        answers[scored.doc] += [prediction.target for prediction in decided]
    return answers


def _advice(inventory: Inventory, sense: Sense, answers: Sequence[Target]) -> str:
    word, pos = sense.lemmas[0].replace("_", " "), _POS_NAMES[sense.pos]
    for target in answers:
        lemma, its_pos = split_lexelt(target.lexelt)
        if (lemma, its_pos) == (sense.lemma, sense.pos):
            winner = inventory.sense(target.senses[0])
            return (
                f"{winner.id} wins ({winner.gloss}). Name the subject in the definition, and add "
                "examples whose other words are typical of it."
            )
        if lookup_form(lemma) == lookup_form(sense.lemma):
            return (
                f"{word!r} is read as {_POS_NAMES[its_pos]}. Add a row for that part of speech, "
                f"or write a sentence in which it is plainly {pos}."
            )
    return (
        f"{word!r} is not found there as a term of its own. Give the lemma in its dictionary "
        f"form, and write a sentence that uses it as {pos}."
    )


def lost_examples(bundle: Bundle, glossary: Path, encoder: Encoder | None = None) -> Iterator[str]:
    """A line for each row of an added glossary that does not win on one of its examples."""
    inventory = bundle.inventory
    nlp = blank_pipeline(inventory.lang or "en")
    examples = [
        (line, row.id, text) for line, _, row in read_glossary(glossary) for text in row.examples
    ]
    docs = [nlp.make_doc(text) for _, _, text in examples]
    found = _answers(bundle, own_encoder(bundle, encoder), docs) if docs else []
    reported = set()
    for (line, sense, text), answers in zip(examples, found, strict=True):
        if sense not in reported and all(sense not in target.senses for target in answers):
            reported.add(sense)
            advice = _advice(inventory, inventory.sense(sense), answers)
            yield f"{glossary}, line {line}: {sense} loses on its example {text!r}: {advice}"


def check_glossary(bundle: Bundle, glossary: Path, encoder: Encoder | None = None) -> None:
    """Warn, once, of the rows that lose on their own examples."""
    if lines := list(lost_examples(bundle, glossary, encoder)):
        if len(lines) > _ROWS_SHOWN:
            lines[_ROWS_SHOWN:] = [f"So do {len(lines) - _ROWS_SHOWN} more rows."]
        warnings.warn("\n".join(lines), stacklevel=3)
