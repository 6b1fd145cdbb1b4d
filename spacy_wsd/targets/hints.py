"""The suggester's hints about the kind of sense, applied to the head's scores."""

from collections.abc import Sequence

import numpy

from ..layers.block import Array, Choices
from ..layers.softmax import group_softmax, group_sums
from .target import Target


def shifted(scores: Array, changes: Array, choices: Choices) -> Array:
    """The changes only shift probability among the lexicon's own senses. Added ones keep theirs."""
    listed, lengths = choices.inventory.frequencies[choices.senses] >= 0, choices.lengths
    shares = group_softmax(numpy.where(listed, scores, -numpy.inf), lengths)
    gains = numpy.maximum(group_sums(shares * numpy.exp(changes), lengths), 1e-30)
    return scores + (listed * (changes - numpy.log(gains)[choices.owners])).astype(scores.dtype)


def with_hints(scores: Array, targets: Sequence[Target], choices: Choices) -> Array:
    """targets (Sequence[Target]): Those that `choices` is about."""
    if not any(target.hints for target in targets):
        return scores
    pairs = zip(targets, choices.lengths.tolist(), strict=True)
    hints = numpy.array([hint for target, n in pairs for hint in target.hints or [0.0] * n])
    return shifted(scores, hints, choices)
