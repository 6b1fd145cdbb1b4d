"""Whether probabilities match accuracy, and the temperature that makes them."""

from collections.abc import Sequence

import numpy
from scipy.optimize import minimize_scalar

from ..layers.block import Array
from ..layers.softmax import group_loss
from .outcomes import Outcome, score_outcomes

_BINS = 10


def fit_temperature(scores: Array, lengths: Array, gold: Array) -> float:
    """The divisor of the scores under which the gold senses are likeliest."""
    fit = minimize_scalar(lambda t: group_loss(scores / t, lengths, gold)[0], bounds=(0.2, 10))
    return round(float(fit.x), 3)


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The expected gap between probability and accuracy, over ten bins of equal width."""
    pairs = numpy.array([(o.probability, o.right) for o in outcomes if o.probability is not None])
    probabilities, right = pairs.reshape(-1, 2).T
    bins = numpy.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    return float(numpy.abs(numpy.bincount(bins, probabilities - right)).sum() / max(len(bins), 1))


def coverage_curve(outcomes: Sequence[Outcome]) -> list[dict[str, float]]:
    """For each `min_confidence`: the share of targets that are answered, and of those, right."""
    curve = []
    for least in (step / 20 for step in range(20)):
        kept = [o for o in outcomes if o.answer and (o.confidence or 0) >= least]
        coverage, accuracy = 100 * len(kept) / len(outcomes), 100 * score_outcomes(kept).recall
        curve.append(
            {"confidence": least, "coverage": round(coverage, 1), "accuracy": round(accuracy, 1)}
        )
    return curve
