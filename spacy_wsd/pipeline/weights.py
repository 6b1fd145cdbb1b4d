"""A trained model as files: model.json, weights.safetensors and its inventory."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
import safetensors.numpy
import srsly
from safetensors import SafetensorError
from spacy.util import registry

from ..errors import WSDError, require_choice
from ..files import atomic, digest
from ..layers.block import Array, Block
from ..lexicon.inventory import Inventory
from ..pretrained import FOLDER, INVENTORY_FILE, MODELS, shipped_inventory

FORMAT_VERSION = 1
FILES = ("model.json", "weights.safetensors", "inventory")


@dataclass
class Weights:
    blocks: dict[str, Block]  # The mix, gate, head and suggester.
    inventory: Inventory
    encoder: dict[str, Any]  # The identity of the encoder that they were trained on.
    temperature: float = 1.0

    def _describe(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "encoder": self.encoder,
            "inventory": self.inventory.name,
            "temperature": self.temperature,
            "layers": {name: block.config for name, block in self.blocks.items()},
        }

    def _arrays(self) -> dict[str, Array]:
        return {
            f"{name}/{key}": numpy.ascontiguousarray(array)
            for name, block in self.blocks.items()
            for key, array in block.state().items()
        }

    def digest(self) -> str:
        return digest(self._describe(), sorted(self._arrays().items()))

    def to_files(self) -> dict[str, bytes]:
        description = srsly.json_dumps(self._describe(), indent=2).encode()
        contents = description, safetensors.numpy.save(self._arrays()), self.inventory.to_bytes()
        return dict(zip(FILES, contents, strict=True))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], place: str) -> "Weights":
        try:
            description = srsly.json_loads(files["model.json"])
            _require_known_format(description, place)
            arrays = safetensors.numpy.load(files["weights.safetensors"])
            return cls._build(description, arrays, Inventory.from_bytes(files["inventory"]))
        except WSDError:
            raise
        except (KeyError, ValueError, SafetensorError) as error:
            raise WSDError(
                f"The model in {place} is not whole ({error}). Install or copy it again."
            ) from error

    @classmethod
    def _build(
        cls, description: dict[str, Any], arrays: dict[str, Array], inventory: Inventory
    ) -> "Weights":
        blocks = registry.resolve(description["layers"])
        for name, block in blocks.items():
            prefix = f"{name}/"
            own = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            block.load_state(own)
        return cls(blocks, inventory, description["encoder"], description["temperature"])

    def export(self, folder: Path, base: str | None = None) -> None:
        """Write the compact form that ships: parameters in float16, beside a shared inventory.

        base (str | None): A shipped model. Arrays that equal its own are left out.
        """
        # Only the names of parameters have a dot.
        arrays = {k: v.astype("float16") if "." in k else v for k, v in self._arrays().items()}
        shared = _read_arrays(FOLDER / base) if base else {}
        borrowed = {
            k: digest(v) for k, v in arrays.items() if numpy.array_equal(v, shared.get(k, ()))
        }
        description = {**self._describe(), "base": base, "borrowed": borrowed}
        own = {key: array for key, array in arrays.items() if key not in borrowed}
        with atomic(folder) as scratch:
            scratch.mkdir()
            srsly.write_json(scratch / "model.json", description)
            (scratch / "weights.safetensors").write_bytes(safetensors.numpy.save(own))
        with atomic(folder.with_name(INVENTORY_FILE)) as scratch:
            scratch.write_bytes(self.inventory.to_bytes())

    @classmethod
    def pretrained(cls, name: str) -> "Weights":
        """A shipped model, or a folder that `export` wrote."""
        if name in MODELS or not Path(name, "model.json").exists():
            require_choice("pretrained model", name, MODELS)
            folder, inventory = FOLDER / name, shipped_inventory()
        else:
            folder = Path(name).resolve()
            inventory = Inventory.from_disk(folder.with_name(INVENTORY_FILE))
        description = srsly.read_json(folder / "model.json")
        _require_known_format(description, str(folder))
        if description["inventory"] != inventory.name:
            raise WSDError(f"{folder} lies beside another model's inventory. Export it again.")
        arrays = _read_arrays(folder)
        if description["base"]:
            shared = _read_arrays(FOLDER / description["base"])
            if any(digest(shared[key]) != was for key, was in description["borrowed"].items()):
                raise WSDError(
                    f"{folder} shares the sense table of another release. Train it anew."
                )
            arrays.update({key: shared[key] for key in description["borrowed"]})
        return cls._build(description, arrays, inventory)


def _read_arrays(folder: Path) -> dict[str, Array]:
    return safetensors.numpy.load_file(folder / "weights.safetensors")


def _require_known_format(description: dict[str, Any], place: str) -> None:
    if description["format_version"] > FORMAT_VERSION:
        raise WSDError(
            f"The model in {place} has format {description['format_version']}, and this version "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-wsd."
        )
