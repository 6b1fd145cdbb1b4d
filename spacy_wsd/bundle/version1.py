"""Format 1 named each parameter by its node's position in a walk, as in `head/4.W`."""

from collections.abc import Callable
from typing import Any

from ..errors import WSDError
from ..files import digest
from ..layers.block import Array
from ..lexicon.inventory import Inventory
from ..pretrained import FROZEN
from .model import Bundle

# For each layer, the nodes that had parameters. Node 0 is the layer itself.
_NODES = {
    "spacy-wsd.GLU.v1": {"1": "shift", "2": "gate"},
    "spacy-wsd.GlossHead.v1": {"4": "direct", "6": "hidden", "8": "output"},
    "spacy-wsd.Suggester.v1": {"3": "hidden", "4": "output"},
}


def _renamed(key: str, layers: dict[str, Any]) -> str:
    role, _, name = key.partition("/")
    node, dot, parameter = name.partition(".")
    if not dot:
        return key
    if node == "0":
        return f"{role}/{parameter}"
    return f"{role}/{_NODES[layers[role]['@layers']][node]}.{parameter}"


def language(inventory: Inventory) -> str | None:
    """Format 1 recorded none, but Princeton's WordNet is English."""
    return "en" if inventory.name.startswith("WordNet") else None


def migrate(
    description: dict[str, Any],
    arrays: dict[str, Array],
    inventory: Inventory,
    read_shipped: Callable[[str], Bundle],
) -> dict[str, Array]:
    """The arrays under today's names, with those that an export borrowed from a shipped model."""
    if description["inventory"] != inventory.name:
        raise WSDError("it lies beside another model's inventory. Export it again.")
    layers = description["layers"]
    migrated = {_renamed(key, layers): array for key, array in arrays.items()}
    if borrowed := description.get("borrowed"):
        shipped = read_shipped(FROZEN.get(base := description["base"], base)).arrays()
        for key, wanted in borrowed.items():
            name = _renamed(key, layers)
            migrated[name] = shipped[name].astype("float16") if "." in key else shipped[name]
            if digest(migrated[name]) != wanted:
                raise WSDError("it shares the sense table of another release. Train it anew.")
    return migrated
