"""From targets and a passage's vectors to the input of the mix, the gate and the head."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy

from ..encoding.passage import Passage
from ..lexicon.inventory import Inventory
from ..targets.target import Target
from .block import Choices


def make_choices(
    inventory: Inventory, passage: Passage, targets: Sequence[Target]
) -> tuple[list[int], Choices]:
    """The places of the targets that are ambiguous and have a vector, and their candidates."""
    places, groups, ranges = [], [], []
    for place, target in enumerate(targets):
        senses = inventory.candidates(target.lexelt)
        if len(senses) >= inventory.fewest_scored and (rows := passage.rows_of(target.tokens)):
            places.append(place)
            groups.append(rows)
            ranges.append(senses)
    numbers = numpy.array([number for senses in ranges for number in senses], "int32")
    lengths = numpy.array([len(senses) for senses in ranges], "int32")
    return places, Choices(inventory, passage.pool(groups), numbers, lengths)


def join_choices(parts: Iterable[Choices]) -> Choices:
    first, *rest = parts
    fields = ("vectors", "senses", "lengths", "gold", "running_text", "soft")
    joined = {
        field: numpy.concatenate([getattr(part, field) for part in (first, *rest)])
        for field in fields
        if getattr(first, field) is not None
    }
    return replace(first, **joined)  # type: ignore[arg-type]
