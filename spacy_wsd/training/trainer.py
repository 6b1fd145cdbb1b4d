"""spaCy's training loop on Examples in memory, for experiments that keep no checkpoints.

This is the loop that `spacy train` runs, with the same config.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config

from ..pipeline.component import BertWSD
from ..pipeline.loading import find_component


class Trainer:
    def __init__(self, config: Config, examples: Sequence[Example]):
        self.nlp = load_model_from_config(config, auto_fill=True)
        settings = self.nlp.config.interpolate()["training"]
        training = registry.resolve(settings, schema=ConfigSchemaTraining)
        fix_random_seed(training["seed"])
        self.nlp.initialize(lambda: examples, sgd=training["optimizer"])
        self.component: BertWSD = find_component(self.nlp)
        self._steps = train_while_improving(
            self.nlp,
            training["optimizer"],
            create_train_batches(self.nlp, lambda nlp: examples, training["batcher"], 0),
            lambda: (0.0, {}),  # The caller scores the model between calls of `train`.
            dropout=training["dropout"],
            eval_frequency=2**62,
            accumulate_gradient=training["accumulate_gradient"],
            patience=0,
            max_steps=0,
            exclude=training["frozen_components"],
            annotating_components=training["annotating_components"],
            before_update=training["before_update"],
        )

    def train(self, steps: int) -> None:
        deque(islice(self._steps, steps), maxlen=0)
