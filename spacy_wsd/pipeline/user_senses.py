"""Trained weights over another inventory."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import WSDError
from ..layers.gloss_head import GlossHead
from ..lexicon.glossary import extend_inventory
from ..lexicon.inventory import Inventory
from ..lexicon.wn_lexicon import read_wn
from .weights import Weights


def with_inventory(weights: Weights, inventory: Inventory) -> Weights:
    head = weights.blocks["head"]
    if not isinstance(head, GlossHead):
        raise WSDError(
            f"The head {head.name} knows only the senses that it was trained on. "
            "Use a model with a gloss head, such as 'en'."
        )
    head.change_inventory(weights.inventory, inventory)
    return replace(weights, inventory=inventory)


def with_glossary(weights: Weights, glossary: Path, replace: bool) -> Weights:
    return with_inventory(weights, extend_inventory(weights.inventory, glossary, replace))


def with_lexicon(weights: Weights, lexicon: Any) -> Weights:
    return with_inventory(weights, read_wn(lexicon, weights.inventory))
