"""Softmax and its loss, over groups of different sizes that lie end to end."""

import numpy

from .block import Array


def group_starts(lengths: Array) -> Array:
    return numpy.cumsum(lengths) - lengths


def group_sums(values: Array, lengths: Array) -> Array:
    return numpy.add.reduceat(values, group_starts(lengths))


def group_softmax(scores: Array, lengths: Array) -> Array:
    """Probabilities within each group. A group whose scores are all -inf gets zeros."""
    peaks = numpy.maximum.reduceat(scores, group_starts(lengths))
    weights = numpy.exp(scores - numpy.repeat(numpy.nan_to_num(peaks, neginf=0), lengths))
    return weights / numpy.repeat(numpy.maximum(group_sums(weights, lengths), 1), lengths)


def group_loss(scores: Array, lengths: Array, gold: Array) -> tuple[float, Array]:
    """The mean of -log P(any gold option), and its gradient for the scores.

    A group with no gold option that could be scored adds nothing.
    """
    probabilities = group_softmax(scores, lengths)
    among_gold = group_softmax(numpy.where(gold, scores, -numpy.inf), lengths)
    known = group_sums(among_gold, lengths) > 0
    right = group_sums(probabilities * gold, lengths)[known]
    loss = -numpy.log(numpy.maximum(right, 1e-30)).sum() / len(lengths)
    gradient = (probabilities - among_gold) * numpy.repeat(known, lengths) / len(lengths)
    return float(loss), gradient.astype("float32")
