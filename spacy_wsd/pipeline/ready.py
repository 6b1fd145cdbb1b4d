"""Vectors that were computed before: the modern lexicon's, which ship, or a model's own."""

from collections.abc import Iterable, Mapping

import numpy

from ..encoding.profiles import text_keys
from ..files import digest
from ..layers.block import Array
from ..layers.gloss_head import GlossHead
from ..lexicon.inventory import Inventory
from ..pretrained import FOLDER

Store = Mapping[str, Array]  # `keys`, and arrays with a row for each key.

READY_FOLDER = FOLDER / "modern"


def shipped_stores(identity: str) -> list[Store]:
    """Those that were made with the encoder, or for the sense table, that has this hash."""
    stores: list[Store] = []
    for path in sorted(READY_FOLDER.glob("*.npz")):
        with numpy.load(path, allow_pickle=False) as store:
            if store["identity"] == identity:
                stores.append(dict(store))
    return stores


def look_up(stores: Iterable[Store], keys: Array, **arrays: Array) -> Array:
    """Fill the `arrays` from those of the same names. Return the places of keys that none has."""
    missing = numpy.ones(len(keys), bool)
    for store in stores:
        known = {key: row for row, key in enumerate(store["keys"].tolist())}
        rows = numpy.array([known.get(key, -1) for key in keys.tolist()], "int64")
        for name, array in arrays.items():
            array[rows >= 0] = store[name][rows[rows >= 0]]
        missing &= rows < 0
    return numpy.flatnonzero(missing)


def table_identity(head: GlossHead) -> str:
    state = head.state()
    return digest(head.config["gloss_encoder"], state["projection"], state["centre"])


def row_keys(inventory: Inventory, synsets: Array) -> Array:
    return text_keys([(inventory.definition(i), inventory.supersenses[i]) for i in synsets])


def table_rows(head: GlossHead, inventory: Inventory, synsets: Array) -> tuple[Array, Array]:
    """Like the head's `encode_rows`, but the rows that ship need no sentence encoder."""
    stores, keys = shipped_stores(table_identity(head)), row_keys(inventory, synsets)
    table = numpy.zeros((len(keys), head.config["width"]), "int8")
    scales = numpy.zeros(len(keys), "float32")
    if len(missing := look_up(stores, keys, table=table, scales=scales)):
        table[missing], scales[missing] = head.encode_rows(inventory, synsets[missing])
    return table, scales
