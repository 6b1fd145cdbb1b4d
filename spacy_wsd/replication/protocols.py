"""How one run is trained, stopped and scored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from ..evaluation.scoring import credit
from ..lexicon.inventory import Inventory
from ..own_model.data import hold_out
from .features import Sentence, targets_in
from .learner import Learner

_PATIENCE = 2  # Epochs without a better development score.


@dataclass(frozen=True)
class Experiment:
    inventory: Inventory
    train_docs: Sequence[Doc]
    train: list[Sentence]
    dev: list[Sentence] | None  # Without it, a fifth of each lexelt's instances is held out.
    test: list[Sentence]
    max_epochs: int

    def most_frequent_sense(self) -> list[float]:
        """By the training data. Ties and unseen lexelts follow the inventory's order."""
        counts = Counter((t.lexelt, sense) for t in targets_in(self.train) for sense in t.senses)
        credits = []
        for target in targets_in(self.test):
            senses = [self.inventory.sense_ids[i] for i in self.inventory.candidates(target.lexelt)]
            ranked = sorted(senses, key=lambda sense: -counts[target.lexelt, sense])
            credits.append(credit(target.senses, ranked[:1]))
        return credits

    def _result(self, learner: Learner, epochs: int) -> dict[str, Any]:
        credits, layers = learner.credits(self.test), learner.layer_weights(self.test)
        return {"epochs": epochs, "credits": credits, "layer_weights": layers}

    def run(self, variant: str, seed: int) -> dict[str, Any]:
        if variant == "1nn":
            return self._result(Learner(variant, self.train, seed), 0)
        train, dev = self.train, self.dev
        if dev is None:
            held = set(hold_out(self.train_docs, seed, by_sense=False)[1])
            train, dev = (
                [s for s in self.train if (s.doc in held) == out] for out in (False, True)
            )
        learner = Learner(variant, train, seed)
        best, epochs, result = -1.0, 0, {}
        for epoch in range(1, self.max_epochs + 1):
            learner.epoch()
            if (score := sum(learner.credits(dev))) > best:
                best, epochs = score, epoch
                # Scoring now saves keeping a copy of the weights. The choice never sees it.
                result = self._result(learner, epochs) if self.dev else {}
            elif epoch - epochs >= _PATIENCE:
                break
        if result:
            return result
        learner = Learner(variant, self.train, seed)
        for _ in range(epochs):
            learner.epoch()
        return self._result(learner, epochs)
