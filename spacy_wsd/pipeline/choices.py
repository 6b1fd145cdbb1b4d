"""From targets to the model's input, and from its scores to predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy

from ..encoding.passage import Passage
from ..layers.block import Array, Choices
from ..layers.softmax import group_softmax
from ..lexicon.inventory import Inventory
from ..targets.target import Target
from .annotations import Prediction


def make_choices(
    inventory: Inventory, passage: Passage, targets: Sequence[Target]
) -> tuple[list[int], Choices]:
    """The places of the targets that are ambiguous and have a vector, and their candidates."""
    places, groups, ranges = [], [], []
    for place, target in enumerate(targets):
        senses = inventory.candidates(target.lexelt)
        if len(senses) > 1 and (rows := passage.rows_of(target.tokens)):
            places.append(place)
            groups.append(rows)
            ranges.append(senses)
    numbers = numpy.array([number for senses in ranges for number in senses], "int32")
    lengths = numpy.array([len(senses) for senses in ranges], "int32")
    return places, Choices(inventory, passage.pool(groups), numbers, lengths)


def gold_choices(
    inventory: Inventory, passage: Passage, targets: Sequence[Target], running_text: bool = True
) -> tuple[list[int], Choices]:
    """The same for training: the targets have their gold senses."""
    places, choices = make_choices(inventory, passage, targets)
    gold = [
        inventory.sense_ids[number] in targets[place].senses
        for place in places
        for number in inventory.candidates(targets[place].lexelt)
    ]
    running = numpy.full(len(places), running_text)
    return places, replace(choices, gold=numpy.array(gold, bool), running_text=running)


def join_choices(parts: Iterable[Choices]) -> Choices:
    first, *rest = parts
    fields = ("vectors", "senses", "lengths", "gold", "running_text")
    joined = {f: numpy.concatenate([getattr(part, f) for part in (first, *rest)]) for f in fields}
    return replace(first, **joined)  # type: ignore[arg-type]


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
