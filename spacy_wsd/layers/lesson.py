"""The model's input in training: what is known about the tokens of one Doc."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy

from ..encoding.passage import Passage
from ..lexicon.inventory import Inventory
from ..targets.exercises import Exercise, Label
from ..targets.target import Target
from .block import Choices
from .choices import make_choices

Rows = list[list[int]]  # For each target, the rows of a passage whose mean is its vector.


@dataclass(frozen=True)
class Lesson:
    targets: Sequence[Target] = ()  # With their gold senses.
    labels: Mapping[int, Label] = field(default_factory=dict)  # The suggester's, by token.
    running_text: bool = True  # False for a dictionary's examples.
    soft: Mapping[tuple[int, str], float] = field(default_factory=dict)  # By first token and sense.
    # The suggester's, kept for later epochs: by a passage's first token, and its `sees_context`.
    exercises: dict[tuple[int, bool], list[Exercise]] = field(default_factory=dict, compare=False)

    def choices(self, inventory: Inventory, passage: Passage) -> tuple[Choices, Rows]:
        """The passage's targets that have senses to choose among, with the right ones marked."""
        inside = [t for t in self.targets if passage.start <= t.tokens[0] < passage.end]
        places, choices = make_choices(inventory, passage, inside)
        targets = [inside[place] for place in places]
        owners = (targets[i] for i in choices.owners.tolist())
        senses = (inventory.sense_ids[i] for i in choices.senses.tolist())
        options = list(zip(owners, senses, strict=True))
        soft = numpy.zeros(len(options), "float32")
        if self.soft:
            soft[:] = [self.soft.get((target.tokens[0], sense), 0) for target, sense in options]
        marked = replace(
            choices,
            gold=numpy.array([sense in target.senses for target, sense in options], bool),
            running_text=numpy.full(len(targets), self.running_text),
            soft=soft,
        )
        return marked, [passage.rows_of(target.tokens) for target in targets]
