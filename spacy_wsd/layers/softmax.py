"""Softmax and its loss, over groups of different sizes that lie end to end."""

import numpy

from .block import Array


def group_starts(lengths: Array) -> Array:
    return numpy.cumsum(lengths) - lengths


def group_sums(values: Array, lengths: Array) -> Array:
    return numpy.add.reduceat(values, group_starts(lengths))


def group_best(scores: Array, lengths: Array) -> Array:
    """The place of each group's highest score, or of the first of equal ones."""
    owners = numpy.repeat(numpy.arange(len(lengths)), lengths)
    return numpy.lexsort((-scores, owners))[group_starts(lengths)]


def group_softmax(scores: Array, lengths: Array) -> Array:
    """Probabilities within each group. A group whose scores are all -inf gets zeros."""
    peaks = numpy.maximum.reduceat(scores, group_starts(lengths))
    weights = numpy.exp(scores - numpy.repeat(numpy.nan_to_num(peaks, neginf=0), lengths))
    return weights / numpy.repeat(numpy.maximum(group_sums(weights, lengths), 1), lengths)


def group_shares(weights: Array, lengths: Array) -> Array:
    """Each weight's share of its group's total. A group of zeros stays zeros."""
    totals = numpy.repeat(group_sums(weights, lengths), lengths)
    return weights / numpy.where(totals > 0, totals, 1)


def group_loss(
    scores: Array, lengths: Array, gold: Array, soft: Array | None = None
) -> tuple[float, Array]:
    """The mean of -log P(any gold option), and its gradient for the scores.

    A group with no gold option that could be scored adds nothing.

    soft (Array | None): Where a group has such probabilities, its loss is their cross-entropy.
    """
    probabilities = group_softmax(scores, lengths)
    wanted = group_softmax(numpy.where(gold, scores, -numpy.inf), lengths)
    losses = -numpy.log(numpy.maximum(group_sums(probabilities * gold, lengths), 1e-30))
    if soft is not None and soft.any():
        shares = group_shares(soft * numpy.isfinite(scores), lengths)
        taught = group_sums(shares, lengths) > 0
        entropies = -group_sums(shares * numpy.log(numpy.maximum(probabilities, 1e-30)), lengths)
        losses = numpy.where(taught, entropies, losses)
        wanted = numpy.where(numpy.repeat(taught, lengths), shares, wanted)
    known = group_sums(wanted, lengths) > 0
    gradient = (probabilities - wanted) * numpy.repeat(known, lengths) / len(lengths)
    return float(losses[known].sum() / len(lengths)), gradient.astype("float32")
