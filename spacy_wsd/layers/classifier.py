"""The component's model: encoder, layer mix, gate and head."""

from collections.abc import Callable, Iterator
from itertools import chain

from thinc.api import Model, Optimizer

from ..encoding.embedded import EmbeddedEncoder
from ..encoding.encoder import Encoder
from ..errors import WSDError
from .block import Array, Block, Choices, Head

BLOCKS = ("mix", "gate", "head")


class SenseClassifier(Model):
    """Model[Choices, Floats1d]. The suggester works between its encoder and its other layers."""

    def __init__(self, encoder: Model, blocks: dict[str, Block]):
        super().__init__("SenseClassifier", _forward, layers=[encoder], refs={"encoder": encoder})
        self.blocks: dict[str, Block] = {}
        self.set_blocks(blocks)

    def set_blocks(self, blocks: dict[str, Block]) -> None:
        self.blocks = {name: blocks[name] for name in BLOCKS if name in blocks}
        self.layers[1:] = self.blocks.values()
        for name, block in self.blocks.items():
            self.set_ref(name, block)

    @property
    def head(self) -> Head:
        head = self.blocks["head"]
        if not isinstance(head, Head):
            raise WSDError(f"{head.name} is not a head. Name one, such as spacy-wsd.GlossHead.v1.")
        return head

    def fit(self, batches: Iterator[Choices]) -> None:
        """Initialize the layers from the training data."""
        first = next(batches, None)
        if first is None:
            raise WSDError("The training data has no sense of a polysemous word. Add some.")
        mix, gate = self.blocks["mix"], self.blocks["gate"]
        mix.initialize(X=first.vectors)
        gate.initialize(X=mix.predict(first.vectors))
        mixed = (
            batch.with_vectors(gate.predict(mix.predict(batch.vectors)))
            for batch in chain([first], batches)
        )
        self.head.fit(first.inventory, mixed)

    def finish_update(self, optimizer: Optimizer) -> None:
        for block in self.blocks.values():
            block.finish_update(optimizer)


def _forward(model: SenseClassifier, choices: Choices, is_train: bool) -> tuple[Array, Callable]:
    mixed, backprop_mix = model.blocks["mix"](choices.vectors, is_train)
    gated, backprop_gate = model.blocks["gate"](mixed, is_train)
    scores, backprop_head = model.head(choices.with_vectors(gated), is_train)
    return scores, lambda d_scores: backprop_mix(backprop_gate(backprop_head(d_scores)))


def build_classifier(
    encoder: Model | None = None,
    mix: Model | None = None,
    gate: Model | None = None,
    head: Model | None = None,
) -> Model:
    """A layer that is left out is the pretrained model's, or in training the paper's Simple."""
    blocks = {}
    for name, block in zip(BLOCKS, (mix, gate, head), strict=True):
        if isinstance(block, Block):
            blocks[name] = block
        elif block is not None:
            raise WSDError(
                f"The {name} {block.name!r} is not a spacy-wsd layer. Name one of those."
            )
    return SenseClassifier(encoder or EmbeddedEncoder(Encoder()), blocks)
