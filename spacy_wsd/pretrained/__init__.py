"""The shipped weights, their model cards, and the inventory that they share."""

import lzma
from functools import cache
from itertools import accumulate
from pathlib import Path

import srsly

from ..lexicon.inventory import Inventory

FOLDER = Path(__file__).parent
MODELS = ("en", "en-fast")
INVENTORY_FILE = "wordnet-3.0.inventory"
TABLE_FILE = "wordnet-3.0.table"
OFFSETS_FILE = "wordnet-3.0.offsets"


@cache
def shipped_inventory() -> Inventory:
    return Inventory.from_disk(FOLDER / INVENTORY_FILE)


@cache
def shipped_offsets() -> dict[str, int]:
    """From the ids that other wordnets use, such as 00001740-n, to the inventory's synsets."""
    steps = srsly.msgpack_loads(lzma.decompress((FOLDER / OFFSETS_FILE).read_bytes()))
    letters = (name.rsplit(".", 2)[1].replace("s", "a") for name in shipped_inventory().synset_ids)
    pairs = zip(accumulate(steps), letters, strict=True)
    return {f"{offset:08}-{pos}": i for i, (offset, pos) in enumerate(pairs)}
