"""The paired bootstrap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

_RESAMPLES = 10_000


class Difference(NamedTuple):
    value: float  # The first system's F1 less the second's.
    low: float  # The ends of its 95% interval.
    high: float
    p: float  # The share of resamples in which the system that leads does not.


def paired_bootstrap(
    credits: Sequence[Sequence[float]], answered: Sequence[Sequence[bool]]
) -> Difference:
    """Resample targets. Each argument has a row for each of two systems, a column per target."""
    columns = numpy.vstack([credits, answered]).T
    # Targets with the same outcomes are interchangeable, so a resample is a count of each kind.
    kinds, counts = numpy.unique(columns, axis=0, return_counts=True)
    total = len(columns)
    drawn = numpy.random.default_rng(0).multinomial(total, counts / total, _RESAMPLES)
    sums = numpy.vstack([counts, drawn]) @ kinds
    f1 = 2 * sums[:, :2] / (sums[:, 2:] + total)
    value, resampled = f1[0, 0] - f1[0, 1], f1[1:, 0] - f1[1:, 1]
    low, high = numpy.quantile(resampled, [0.025, 0.975])
    upsets = numpy.count_nonzero(resampled * numpy.sign(value) <= 1e-12)
    return Difference(float(value), float(low), float(high), (1 + upsets) / (1 + _RESAMPLES))
