"""Which model a pipeline's language gets, and the multilingual model in that language."""

import warnings
from dataclasses import replace

import numpy
from scipy.special import logit

from ..bundle.model import Bundle
from ..errors import WSDError
from ..layers import bridge, contest
from ..layers.fit import build_sense_fit
from ..layers.gloss_head import GlossHead
from ..lexicon.inventory import Inventory
from ..lexicon.open_wordnets.catalogue import LANGUAGES, MULTILINGUAL
from ..lexicon.open_wordnets.inventories import coverage, language_inventory
from .ready import whole_table

AUTOMATIC = "auto"  # The default of `pretrained`.
_COVERAGE_RANGE = 0.4, 0.95  # Beyond these, it says little of the words that a lexicon does have.


def default_model(lang: str | None) -> str:
    return MULTILINGUAL if lang in LANGUAGES else "en"


def lexicon_odds(inventory: Inventory) -> float:
    """The log-odds that a lexicon has any word for the concept of a tagged English word."""
    return float(logit(numpy.clip(coverage(inventory), *_COVERAGE_RANGE)))


def with_language(bundle: Bundle, lang: str | None) -> Bundle:
    """Only a multilingual model changes, and not for English."""
    if bundle.lang != MULTILINGUAL or bridge.ROLE not in bundle.blocks or lang in (None, "en"):
        return bundle
    return translated(bundle, language_inventory(str(lang)))


def translated(bundle: Bundle, inventory: Inventory) -> Bundle:
    """The model over another language's inventory. It takes over the head of `bundle`.

    Only WordNet's synsets get rows.
    """
    head, settings = bundle.blocks["head"], bundle.blocks[bridge.ROLE].config
    if not isinstance(head, GlossHead):
        raise WSDError(f"The head {head.name} knows only English senses. Train a gloss head.")
    table, scales = whole_table(head)
    synsets = inventory.ambiguous_synsets()
    synsets = synsets[synsets < len(table)]
    head.arrays.update(synsets=synsets, table=table[synsets], table_scales=scales[synsets])
    head.load_state({"prior": numpy.array([1, 0, 0, 0])})  # These counts are a whole estimate.
    head.config["prior_weight"] = settings["prior_weight"]
    *slopes, bias = settings["fit"]
    blocks = {
        k: block for k, block in bundle.blocks.items() if k not in ("suggester", contest.ROLE)
    }
    blocks["fit"] = build_sense_fit([*slopes, round(bias + lexicon_odds(inventory), 3)])
    return replace(
        bundle,
        blocks=blocks,
        inventory=inventory,
        temperature=settings["temperature"],
        lang=inventory.lang,
    )


def warn_of_other_language(component: str, model: str | None, pipeline: str | None) -> None:
    """A model in a pipeline of another language answers nonsense, and seems sure of it."""
    if model and pipeline and MULTILINGUAL not in (model, pipeline) and model != pipeline:
        shipped = f'set pretrained = "{MULTILINGUAL}", or ' if pipeline in LANGUAGES else ""
        warnings.warn(
            f"{component} has a model for the language {model!r}, but this pipeline's is "
            f"{pipeline!r}, so its senses will be wrong. For text in {pipeline!r}, {shipped}train "
            f"a model on your own examples: `spacy-wsd train DATA --lang {pipeline}`. For text in "
            f'{model!r}, use spacy.blank("{model}").',
            stacklevel=2,
        )
