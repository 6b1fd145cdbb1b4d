"""Explicit vectors: their weights, and their comparison."""

import numpy
from scipy.special import gammaln

from ...layers.block import Array


def _log_choose(n: Array | int, k: Array) -> Array:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def lexical_specificity(f: Array, successes: Array, draws: Array, population: int) -> Array:
    """-log10 P(X >= f) for a hypergeometric X. SciPy's `logsf` takes one at a time."""
    k, successes, draws = (array.astype("float64") for array in (f, successes, draws))
    failures = population - successes
    term = (
        _log_choose(successes, k)
        + _log_choose(failures, draws - k)
        - _log_choose(population, draws)
    )
    total, active = term.copy(), numpy.arange(len(k))
    while len(active):
        ratio = (successes - k) * (draws - k) / ((k + 1) * (failures - draws + k + 1))
        going = (ratio > 0) & (term > total[active] - 30)
        active, k, successes, failures, draws = (
            a[going] for a in (active, k + 1, successes, failures, draws)
        )
        term = term[going] + numpy.log(ratio[going])
        total[active] = numpy.logaddexp(total[active], term)
    return numpy.maximum(-total / numpy.log(10), 0)


def _ranks(weights: Array) -> Array:
    ranks = numpy.empty(len(weights))
    ranks[numpy.argsort(-weights, kind="stable")] = numpy.arange(1, len(weights) + 1)
    return ranks


def weighted_overlap(first: tuple[Array, Array], second: tuple[Array, Array]) -> float:
    """Of two vectors, each given as its dimensions and its weights."""
    shared, i, j = numpy.intersect1d(first[0], second[0], assume_unique=True, return_indices=True)
    if not len(shared):
        return 0.0
    best = (1 / (2 * numpy.arange(1, len(shared) + 1))).sum()
    return float((1 / (_ranks(first[1])[i] + _ranks(second[1])[j])).sum() / best)
