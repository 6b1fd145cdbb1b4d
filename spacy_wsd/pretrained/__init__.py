"""The shipped weights, their model cards, and the inventory that they share."""

from functools import cache
from pathlib import Path

from ..lexicon.inventory import Inventory

FOLDER = Path(__file__).parent
MODELS = ("en", "en-fast")
INVENTORY_FILE = "wordnet-3.0.inventory"


@cache
def shipped_inventory() -> Inventory:
    return Inventory.from_disk(FOLDER / INVENTORY_FILE)
