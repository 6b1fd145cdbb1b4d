"""One of the paper's variants in training. The targets are marked, so there is no suggester."""

import random
from collections.abc import Sequence
from typing import Any

import numpy
import torch
from spacy.util import minibatch, registry
from thinc.api import Optimizer, fix_random_seed
from torch.optim.adam import adam

from ..evaluation.scoring import credit
from ..layers.classifier import build_classifier
from ..layers.mixes import layer_weights
from ..layers.softmax import group_loss
from ..own_model.config import BATCH_SENTENCES, VARIANTS
from ..pipeline.choices import decide, join_choices
from ..targets.target import Target
from .features import Sentence

_LEARN_RATE = 1e-3


class _FusedAdam(Optimizer):
    """Plain Adam in one pass over each parameter. thinc's takes longer than a batch's products."""

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        values, slope = torch.from_numpy(weights), torch.from_numpy(gradient)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = torch.zeros_like(values), torch.zeros_like(values)
        steps = torch.tensor(float(self.nr_update[key]))
        self.nr_update[key] += 1
        state: tuple = [self.mom1[key]], [self.mom2[key]], [], [steps]
        settings = {"lr": self.learn_rate, "beta1": self.b1, "beta2": self.b2, "eps": self.eps}
        plain = {"amsgrad": False, "weight_decay": 0.0, "maximize": False}
        adam([values], [slope], *state, fused=True, **settings, **plain)
        gradient.fill(0)
        return weights, gradient


class Learner:
    def __init__(self, variant: str, corpus: Sequence[Sentence], seed: int):
        fix_random_seed(seed)
        self._random = random.Random(seed)
        blocks = registry.resolve(VARIANTS[variant])
        self._weighs_layers = blocks["mix"].name == "LayerWeighting"
        self._model = build_classifier(None, **blocks)
        self._optimizer = _FusedAdam(_LEARN_RATE)
        self._items = [s.choices for s in self._view(corpus) if s.places]
        self._model.fit(map(join_choices, minibatch(self._items, 64)))  # type: ignore[attr-defined]

    def _view(self, corpus: Sequence[Sentence]) -> Sequence[Sentence]:
        return corpus if self._weighs_layers else [sentence.last_layer() for sentence in corpus]

    def epoch(self) -> None:
        shuffled = self._random.sample(self._items, len(self._items))
        for batch in map(join_choices, minibatch(shuffled, BATCH_SENTENCES)):
            assert batch.gold is not None
            vectors = torch.from_numpy(batch.vectors).float().numpy()  # NumPy's cast is slow.
            scores, backprop = self._model.begin_update(batch.with_vectors(vectors))
            backprop(group_loss(scores, batch.lengths, batch.gold)[1])
            self._model.finish_update(self._optimizer)

    def credits(self, corpus: Sequence[Sentence]) -> list[float]:
        """1 for each target that gets a gold sense, and otherwise 0."""
        credits = []
        for batch in minibatch(self._view(corpus), 64):
            targets: list[Target] = []
            places: list[int] = []
            for sentence in batch:
                places += [len(targets) + place for place in sentence.places]
                targets += sentence.targets
            choices = join_choices(sentence.choices for sentence in batch)
            scores = self._model.predict(choices) if places else numpy.empty(0)
            found = decide(choices.inventory, targets, places, scores, choices.lengths, 0.0)
            known = (choices.inventory.candidates(target.lexelt) for target in targets)
            answers = iter(found)  # There is none for a lexelt that the inventory lacks.
            credits += [
                credit(target.senses, next(answers).target.senses) if senses else 0.0
                for target, senses in zip(targets, known, strict=True)
            ]
        return credits

    def layer_weights(self, corpus: Sequence[Sentence]) -> list[float]:
        """Equation 8's weight of each layer, averaged over the targets. Empty without LW."""
        if not self._weighs_layers:
            return []
        layers = join_choices(sentence.choices for sentence in corpus).vectors.astype("float32")
        return layer_weights(self._model.get_ref("mix"), layers).mean(axis=0).tolist()
