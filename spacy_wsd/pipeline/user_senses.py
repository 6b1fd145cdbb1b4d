"""Trained weights over another inventory."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..bundle.model import Bundle
from ..errors import WSDError
from ..layers.gloss_head import GlossHead
from ..lexicon.glossary import extend_inventory
from ..lexicon.inventory import Inventory
from ..lexicon.wn_lexicon import read_wn


def with_inventory(bundle: Bundle, inventory: Inventory) -> Bundle:
    head = bundle.blocks["head"]
    if not isinstance(head, GlossHead):
        raise WSDError(
            f"The head {head.name} knows only the senses that it was trained on. "
            "Use a model with a gloss head, such as 'en'."
        )
    head.change_inventory(bundle.inventory, inventory)
    return replace(bundle, inventory=inventory)


def with_glossary(bundle: Bundle, glossary: Path, replace: bool) -> Bundle:
    return with_inventory(bundle, extend_inventory(bundle.inventory, glossary, replace))


def with_lexicon(bundle: Bundle, lexicon: Any) -> Bundle:
    return with_inventory(bundle, read_wn(lexicon, bundle.inventory))
