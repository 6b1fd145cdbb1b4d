"""The suggester's hints about the kind of sense, applied to the head's scores."""

from collections.abc import Sequence

import numpy

from ..layers.block import Array, Choices
from ..layers.softmax import group_softmax, group_sums
from .target import Target


def with_hints(scores: Array, targets: Sequence[Target], choices: Choices) -> Array:
    """Hints only shift probability among the lexicon's own senses. Added ones keep theirs.

    targets (Sequence[Target]): Those that `choices` is about.
    """
    if not any(target.hints for target in targets):
        return scores
    lengths = choices.lengths
    pairs = zip(targets, lengths.tolist(), strict=True)
    hints = numpy.array([hint for target, n in pairs for hint in target.hints or [0.0] * n])
    listed = choices.inventory.frequencies[choices.senses] >= 0
    shares = group_softmax(numpy.where(listed, scores, -numpy.inf), lengths)
    gains = numpy.maximum(group_sums(shares * numpy.exp(hints), lengths), 1e-30)
    return scores + (listed * (hints - numpy.log(gains)[choices.owners])).astype(scores.dtype)
