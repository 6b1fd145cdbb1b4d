"""How one run of a paper's variant is trained, stopped and scored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NotRequired, TypedDict

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Config

from ...evaluation.scoring import credit
from ...layers.mixes import layer_weights
from ...lexicon.inventory import Inventory
from ...pipeline.component import BertWSD
from ...targets.target import TARGETS_KEY, marked_targets
from ..own_data import hold_out, targets_of
from ..trainer import Trainer
from ..variants import BATCH_SENTENCES, VARIANTS

_PATIENCE = 2  # Epochs without a better development score.


class Run(TypedDict):
    credits: list[float]  # For each test target, 1 if it gets a gold sense and otherwise 0.
    epochs: NotRequired[int]
    layer_weights: NotRequired[list[float]]


def _credits(component: BertWSD, examples: Sequence[Example]) -> list[float]:
    credits = []
    predicted = component.predict([example.predicted for example in examples])
    for example, predictions in zip(examples, predicted, strict=True):
        answers = {(p.target.tokens, p.target.lexelt): p.target.senses for p in predictions}
        for target in targets_of([example.reference]):
            credits.append(credit(target.senses, answers.get((target.tokens, target.lexelt), ())))
    return credits


def _layer_weights(component: BertWSD, examples: Sequence[Example]) -> list[float]:
    """Equation 8's weight of each layer, averaged over the targets. Empty without LW."""
    mix, docs = component.model.blocks["mix"], [example.predicted for example in examples]
    if mix.name != "LayerWeighting":
        return []
    marked = {i: marked_targets(doc.spans[TARGETS_KEY]) for i, doc in enumerate(docs)}
    vectors = [scored.choices.vectors for scored in component.model.read(docs, marked)]
    return layer_weights(mix, numpy.concatenate(vectors, dtype="float32")).mean(axis=0).tolist()


@dataclass(frozen=True)
class Experiment:
    config: Config  # Of any variant.
    inventory: Inventory
    train_docs: Sequence[Doc]
    train: Sequence[Sequence[Example]]  # Of each of those Docs: its sentences.
    train_marked: Sequence[
        Example
    ]  # The same Docs whole, if a fifth is held out to serve as `dev`.
    dev: Sequence[Example]
    test: Sequence[Example]
    max_epochs: int

    def most_frequent_sense(self) -> Run:
        """By the training data. Ties and unseen lexelts follow the inventory's order."""
        counts = Counter(
            (t.lexelt, sense) for t in targets_of(self.train_docs) for sense in t.senses
        )
        credits = []
        for target in targets_of([example.reference for example in self.test]):
            senses = [self.inventory.sense_ids[i] for i in self.inventory.candidates(target.lexelt)]
            ranked = sorted(senses, key=lambda sense: -counts[target.lexelt, sense])
            credits.append(credit(target.senses, ranked[:1]))
        return {"credits": credits}

    def _start(self, variant: str, seed: int, docs: Sequence[int]) -> tuple[Trainer, int]:
        """A trainer on these training Docs, and its steps in an epoch."""
        config = self.config.copy()
        config["components"]["bert_wsd"]["model"].update(VARIANTS[variant])
        config["system"]["seed"] = seed
        examples = [example for i in docs for example in self.train[i]]
        return Trainer(config, examples), ceil(len(examples) / BATCH_SENTENCES)

    def _result(self, trainer: Trainer, epochs: int) -> Run:
        return {
            "epochs": epochs,
            "credits": _credits(trainer.component, self.test),
            "layer_weights": _layer_weights(trainer.component, self.test),
        }

    def run(self, variant: str, seed: int) -> Run:
        everything = range(len(self.train))
        if variant == "1nn":
            return self._result(self._start(variant, seed, everything)[0], 0)
        kept: Sequence[int] = everything
        dev = self.dev
        if not dev:
            kept, held = hold_out(self.train_docs, seed, by_sense=False)
            dev = [self.train_marked[i] for i in held]
        trainer, steps = self._start(variant, seed, kept)
        best, epochs, result = -1.0, 0, None
        for epoch in range(1, self.max_epochs + 1):
            trainer.train(steps)
            if (score := sum(_credits(trainer.component, dev))) > best:
                best, epochs = score, epoch
                # Scoring now saves keeping a copy of the weights. The choice never sees it.
                result = self._result(trainer, epochs) if self.dev else None
            elif epoch - epochs >= _PATIENCE:
                break
        if result:
            return result
        trainer, steps = self._start(variant, seed, everything)
        trainer.train(steps * epochs)
        return self._result(trainer, epochs)
