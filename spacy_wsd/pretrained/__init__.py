"""The shipped weights, their model cards, and the inventory that they share."""

from functools import cache
from pathlib import Path

from ..lexicon.interlingual import wordnet_offsets
from ..lexicon.inventory import Inventory

FOLDER = Path(__file__).parent
# A tuned model's twin on the stock encoder, which is all that a shared transformer can offer.
FROZEN = {"en": "en-frozen", "en-fast": "en-fast-frozen"}
MODELS = ("en", "en-fast", "en-large", "xx", *FROZEN.values())
INVENTORY_FILE = "wordnet-3.0.inventory"
TABLE_FILE = "wordnet-3.0.table"


@cache
def shipped_inventory() -> Inventory:
    return Inventory.from_disk(FOLDER / INVENTORY_FILE)


@cache
def shipped_offsets() -> dict[str, int]:
    """From the ids that other wordnets use, such as 00001740-n, to the inventory's synsets."""
    return {offset: i for i, offset in enumerate(wordnet_offsets())}
