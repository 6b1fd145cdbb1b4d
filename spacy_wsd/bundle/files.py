"""A bundle as files. Shipped, exported and saved models all have this form.

`model.json` holds the settings, and a hash of each other file. A folder may lack the inventory or
the sense table only if the package ships one with that hash. Shipped models share them so.
"""

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy
import safetensors.numpy
import srsly
from safetensors import SafetensorError
from spacy.util import registry

from ..errors import WSDError, require_choice
from ..files import atomic, file_digest
from ..layers.block import Array
from ..layers.gloss_head import SENSE_TABLE
from ..lexicon.inventory import Inventory
from ..pretrained import FOLDER, INVENTORY_FILE, MODELS, TABLE_FILE, shipped_inventory
from . import version1
from .model import Bundle

FORMAT_VERSION = 2
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
INVENTORY, TABLE = "inventory", "table.safetensors"
ENCODER = "encoder"  # The encoder's own files, which a saved pipeline has too.
SHARED = {INVENTORY: FOLDER / INVENTORY_FILE, TABLE: FOLDER / TABLE_FILE}

Files = Mapping[str, bytes]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def _shipped_hash(name: str) -> str | None:
    return file_digest(SHARED[name]) if name in SHARED and SHARED[name].exists() else None


def _narrowest(parameter: Array) -> Array:
    """In float16 if that loses nothing."""
    with numpy.errstate(over="ignore"):
        half = parameter.astype("float16")
    return half if numpy.array_equal(half, parameter) else parameter


def to_files(bundle: Bundle) -> dict[str, bytes]:
    arrays = bundle.arrays()
    for role, block in bundle.blocks.items():
        for key in (f"{role}/{name}" for name in block.parameters()):
            arrays[key] = _narrowest(arrays[key])
    table = {key: arrays.pop(key) for name in SENSE_TABLE if (key := f"head/{name}") in arrays}
    files = {WEIGHTS: safetensors.numpy.save(arrays), INVENTORY: bundle.inventory.to_bytes()}
    if table:
        files[TABLE] = safetensors.numpy.save(table)
    hashes = {name: _hash(content) for name, content in files.items()}
    description = {"format_version": FORMAT_VERSION, **bundle.settings(), "files": hashes}
    return files | {DESCRIPTION: srsly.json_dumps(description, indent=2).encode()}


def _content(files: Files, name: str, wanted: str) -> bytes:
    if name in files and _hash(files[name]) == wanted:
        return files[name]
    if _shipped_hash(name) == wanted:
        return SHARED[name].read_bytes()
    raise ValueError(f"{name} is {'damaged or of another model' if name in files else 'missing'}")


def _inventory(content: bytes) -> Inventory:
    is_shipped = _hash(content) == _shipped_hash(INVENTORY)
    return shipped_inventory() if is_shipped else Inventory.from_bytes(content)


def _read_parts(description: dict[str, Any], files: Files) -> tuple[dict[str, Array], Inventory]:
    if description["format_version"] == 1:
        arrays = safetensors.numpy.load(files[WEIGHTS])
        inventory = _inventory(files[INVENTORY])
        return version1.migrate(description, arrays, inventory, read_bundle), inventory
    parts = {name: _content(files, name, wanted) for name, wanted in description["files"].items()}
    arrays = safetensors.numpy.load(parts[WEIGHTS])
    if TABLE in parts:
        arrays |= safetensors.numpy.load(parts[TABLE])
    return arrays, _inventory(parts[INVENTORY])


def from_files(files: Files, place: str) -> Bundle:
    """place (str): Where the files come from, for error messages."""
    try:
        description = srsly.json_loads(files[DESCRIPTION])
        if description["format_version"] > FORMAT_VERSION:
            raise WSDError(
                f"it has format {description['format_version']}, and this version reads up to "
                f"{FORMAT_VERSION}. Upgrade spacy-wsd."
            )
        arrays, inventory = _read_parts(description, files)
        blocks = registry.resolve(description["layers"])
        for role, block in blocks.items():
            prefix = f"{role}/"
            own = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            block.load_state(own)
        lang = description["lang"] if "lang" in description else version1.language(inventory)
        return Bundle(blocks, inventory, description["encoder"], description["temperature"], lang)
    except WSDError as error:
        raise WSDError(f"Cannot load the model in {place}: {error}") from error
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise WSDError(
            f"The model in {place} is not whole ({error}). Install or copy it again."
        ) from error


def read_files(folder: Path, encoder: bool = True) -> dict[str, bytes]:
    """encoder (bool): Whether to read the encoder's files too, if the folder has them."""
    names = [DESCRIPTION, WEIGHTS, INVENTORY, TABLE, *[ENCODER] * encoder]
    paths = {name: folder / name for name in names}
    if not paths[INVENTORY].exists():  # Version 1 exported it beside the folder.
        paths[INVENTORY] = folder.resolve().with_name(INVENTORY_FILE)
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


def write_files(folder: Path, files: Files) -> None:
    with ExitStack() as written:  # No file is replaced before all are written.
        for name, content in files.items():
            written.enter_context(atomic(folder / name)).write_bytes(content)


def bundle_folder(name: str) -> Path:
    """The folder of a shipped model, or of an exported or saved one that `name` gives."""
    if name not in MODELS and Path(name, DESCRIPTION).exists():
        return Path(name)
    if name not in MODELS and len(saved := list(Path(name).glob(f"*/{DESCRIPTION}"))) == 1:
        return saved[0].parent  # A whole pipeline.
    require_choice("pretrained model", name, MODELS)
    return FOLDER / name


def read_bundle(name: str) -> Bundle:
    folder = bundle_folder(name)
    return from_files(read_files(folder, encoder=False), str(folder))


def stored_language(name: str) -> str | None:
    """Without loading the model. If that is damaged, loading it will say so."""
    with suppress(ValueError, AttributeError):
        return srsly.read_json(bundle_folder(name) / DESCRIPTION).get("lang")
    return None
