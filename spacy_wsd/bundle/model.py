"""All that a trained model consists of, apart from its encoder's own files."""

from dataclasses import dataclass
from typing import Any

import numpy

from ..encoding.adapters import Adapters
from ..encoding.passage import EncoderIdentity
from ..files import digest
from ..layers.block import Array, Block
from ..lexicon.inventory import Inventory


@dataclass
class Bundle:
    blocks: dict[str, Block]  # By role: mix, gate, head, suggester and so on.
    inventory: Inventory
    encoder: EncoderIdentity  # The encoder that they were trained on.
    temperature: float = 1.0
    lang: str | None = None  # The language that it was trained on, if that is known.

    @property
    def adapters(self) -> Adapters | None:
        block = self.blocks.get("adapters")
        return block if isinstance(block, Adapters) else None

    def settings(self) -> dict[str, Any]:
        return {
            "lang": self.lang,
            "encoder": self.encoder,
            "inventory": self.inventory.name,
            "temperature": self.temperature,
            "layers": {role: block.config for role, block in self.blocks.items()},
        }

    def arrays(self) -> dict[str, Array]:
        """By role and name, such as `head/direct.W`."""
        return {
            f"{role}/{name}": numpy.ascontiguousarray(array)
            for role, block in self.blocks.items()
            for name, array in block.state().items()
        }

    def digest(self) -> str:
        return digest(self.settings(), sorted(self.arrays().items()))

    def round_parameters(self) -> None:
        """Round to float16. That halves the model on disk, and does not show in its scores."""
        for block in self.blocks.values():
            parameters = block.parameters()
            block.load_state(
                block.state() | {k: v.astype("float16") for k, v in parameters.items()}
            )
