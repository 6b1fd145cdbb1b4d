"""From the model's scores to predictions."""

from collections.abc import Sequence

import numpy

from ..layers.block import Array
from ..layers.softmax import group_softmax
from ..lexicon.inventory import Inventory
from ..targets.target import Target
from .annotations import Prediction


def decide(
    inventory: Inventory,
    targets: Sequence[Target],
    places: Sequence[int],
    scores: Array,
    lengths: Array,
    threshold: float,
) -> list[Prediction]:
    """A prediction for each target of a known lexelt. `scores` are those of `places`."""
    probabilities = (
        group_softmax(scores.astype("float64"), lengths).round(6).tolist() if places else []
    )
    scorable = numpy.isfinite(scores).tolist()
    starts = dict(zip(places, (lengths.cumsum() - lengths).tolist(), strict=True))
    predictions = []
    for place, target in enumerate(targets):
        numbers = inventory.candidates(target.lexelt)
        senses = inventory.sense_ids[numbers.start : numbers.stop]
        candidates = [(senses[0], 1.0)] if len(senses) == 1 else []
        if place in starts:
            options = enumerate(senses, starts[place])
            candidates = [(sense, probabilities[i]) for i, sense in options if scorable[i]]
            candidates.sort(key=lambda candidate: -candidate[1])
        if senses:
            # A back-off to the first sense has no probability, so it meets no threshold.
            sense, probability = candidates[0] if candidates else (senses[0], 0.0)
            answer = (sense,) if probability >= threshold else ()
            answered = Target(target.tokens, target.lexelt, target.id, answer)
            predictions.append(Prediction(answered, candidates))
    return predictions
