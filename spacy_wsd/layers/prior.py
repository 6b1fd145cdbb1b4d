"""What a sense's frequency says before any context is read."""

import numpy

from .block import Array, Choices
from .softmax import group_starts

INITIAL_PRIOR = (0.5, -0.3, 0.0, 0.0)


def prior_features(choices: Choices) -> Array:
    """(candidates, 4): log count, log rank, whether it is first, whether it was ever tagged."""
    lengths, owners = choices.lengths, choices.owners
    starts = group_starts(lengths)
    counts = choices.inventory.frequencies[choices.senses].astype("float32")
    ranks = numpy.arange(len(owners)) - starts[owners]
    added = counts < 0
    if added.any():
        # An added sense starts level with the most frequent of its rivals.
        counts[added] = numpy.maximum(numpy.maximum.reduceat(counts, starts), 0)[owners][added]
        before = added.cumsum() - added
        ranks = numpy.where(added, 0, ranks - (before - before[starts][owners]))
    features = numpy.stack([numpy.log1p(counts), numpy.log1p(ranks), ranks == 0, counts > 0], 1)
    if choices.running_text is not None:
        features *= choices.running_text[owners, None]
    return features.astype("float32")
