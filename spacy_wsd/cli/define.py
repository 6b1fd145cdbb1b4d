"""`spacy-wsd define`."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import WSDError
from ..pipeline import defining
from ..pipeline.loading import find_component, load_pipeline
from .common import GpuOption, LangOption, ModelOption, SensesOption


def define(
    word: Annotated[str, Argument(help="A word as the text has it, or its character offset.")],
    text: Annotated[str, Argument(help="Its sentence, in quotes.")],
    top: Annotated[int | None, Option(min=1, help="Show only this many senses.")] = None,
    model: ModelOption = None,
    lang: LangOption = None,
    senses: SensesOption = None,
    glossary: Annotated[Path | None, Option(help="A glossary of your own senses.")] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Say what one word means in a text: a probability, sense and gloss a line, best first."""
    nlp = load_pipeline(model, gpu_id, senses=senses, lang=lang)
    if glossary:
        find_component(nlp).add_senses(glossary)
    is_offset = word.isdecimal() and not defining.occurrences(nlp.make_doc(text), word)
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        ranked = defining.define(nlp, text, int(word) if is_offset else word)
    for note in notes:
        print(f"Note: {note.message}", file=sys.stderr)
    if not ranked:
        name = f"the word at character {word}" if is_offset else repr(word)
        lexicon = find_component(nlp).inventory.name
        raise WSDError(f"{lexicon} has no sense for {name}. Add one with --glossary.")
    for sense, probability in ranked[:top]:
        print(f"{probability:.2f}", sense.id, " ".join(sense.gloss.split()), sep="\t")
