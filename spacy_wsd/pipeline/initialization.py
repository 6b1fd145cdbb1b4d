"""Fresh weights, sized and scaled from the training data."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy
from spacy.training import Example
from spacy.util import minibatch

from ..encoding.cache import passages_of
from ..encoding.embedded import EmbeddedEncoder
from ..encoding.encoder import Encoder
from ..encoding.passage import Passage
from ..errors import WSDError
from ..layers.block import Choices
from ..layers.classifier import SenseClassifier
from ..layers.gates import build_no_gate
from ..layers.gloss_head import GlossHead
from ..layers.lexelt_softmax import build_lexelt_softmax
from ..layers.mixes import build_layer_means
from ..lexicon.inventory import Inventory
from ..targets.suggester import build_suggester
from .choices import join_choices
from .gold import Gold
from .weights import Weights

_SAMPLE_PASSAGES = 200


def fit_weights(
    configured: dict[str, Any],
    encoder: Encoder,
    inventory: Inventory,
    get_examples: Callable[[], Iterable[Example]],
    key: str,
    base: Weights | None,
) -> Weights:
    """Layers that the config leaves out are those of the paper's Simple model."""
    blocks = {
        "mix": build_layer_means([[-1]]),
        "gate": build_no_gate(),
        "head": build_lexelt_softmax(),
        "suggester": build_suggester(),
        **configured,
    }
    if base:
        head, source = blocks["head"], base.blocks["head"]
        if not (isinstance(head, GlossHead) and isinstance(source, GlossHead)):
            raise WSDError("sense_table needs spacy-wsd.GlossHead.v1 in both models. Remove it.")
        head.share_table(source)

    def passages() -> Iterator[tuple[Gold, Passage]]:
        for example in get_examples():
            gold = Gold.from_example(example, key, inventory)
            for _, passage in passages_of([example.predicted], encoder.passages):
                yield gold, passage

    def batches() -> Iterator[Choices]:
        parts = (gold.choices(inventory, passage) for gold, passage in passages())
        return map(join_choices, minibatch((part for part in parts if len(part.lengths)), 32))

    SenseClassifier(EmbeddedEncoder(encoder), blocks).fit(batches())
    sample = [passage.summary for _, passage in islice(passages(), _SAMPLE_PASSAGES)]
    blocks["suggester"].fit(numpy.concatenate(sample, dtype="float32"))
    return Weights(blocks, inventory, encoder.identity)
