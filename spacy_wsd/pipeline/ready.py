"""Vectors that were computed before: those that ship, or a model's own."""

from collections.abc import Iterable, Mapping

import numpy
from safetensors import safe_open

from ..bundle.model import Bundle
from ..encoding.profiles import text_keys
from ..errors import WSDError
from ..files import digest
from ..layers.block import Array
from ..layers.gloss_head import GlossHead
from ..lexicon.inventory import Inventory
from ..pretrained import FOLDER, TABLE_FILE

Store = Mapping[str, Array]  # `keys`, and arrays with a row for each key.

READY_FOLDER = FOLDER / "modern"
REST_FILE = FOLDER / "wordnet-3.0-rest.table"  # For the synsets of no ambiguous English word.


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


def encoder_identity(bundle: Bundle) -> str:
    """A hash of the encoder's weights, as the model has tuned them."""
    weights, adapters = bundle.encoder["weights"], bundle.adapters
    return digest(weights, adapters.factors()) if adapters else weights


def table_identity(head: GlossHead) -> str:
    state = head.state()
    return digest(head.config["gloss_encoder"], state["projection"], state["centre"])


def whole_table(head: GlossHead) -> tuple[Array, Array]:
    """The int8 rows of all of WordNet's synsets, and their scales."""
    with safe_open(REST_FILE, "numpy") as rest, safe_open(FOLDER / TABLE_FILE, "numpy") as trained:
        if rest.metadata()["identity"] != table_identity(head):
            raise WSDError(
                "This model's sense table has no rows for other languages. Train it with the "
                'shipped one: sense_table = "en".'
            )
        synsets, table, scales = (
            numpy.concatenate([trained.get_tensor(f"head/{name}"), rest.get_tensor(name)])
            for name in ("synsets", "table", "table_scales")
        )
    order = synsets.argsort()
    return table[order], scales[order]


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
