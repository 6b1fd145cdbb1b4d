"""Whether any of a word's listed senses fits at all. A softmax over them cannot say that."""

from collections.abc import Callable, Sequence

import numpy
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from .block import Array, Block


class SenseFit(Block):
    """Model[Floats2d, Floats1d]: a logistic model of how well the best sense matches its context.

    Its input is (targets, 2): the product and the cosine that the gloss head found for that sense.
    """

    def __init__(self, settings: dict[str, object]):
        super().__init__("SenseFit", settings, _forward)


def _forward(model: SenseFit, matches: Array, is_train: bool) -> tuple[Array, Callable]:
    *slopes, bias = model.config["weights"]
    return expit(matches @ numpy.array(slopes) + bias), lambda d_probabilities: None


def learn_fit(fitting: Array, unfitting: Array, rate: float = 0.05) -> Block:
    """From the matches of the best senses where the right one is listed, and where it is hidden.

    rate (float): The share of polysemous words whose sense the inventory is taken to lack.
    """
    positive, negative = (
        numpy.pad(x, ((0, 0), (0, 1)), constant_values=1) for x in (fitting, unfitting)
    )

    def loss(weights: Array) -> float:
        right, wrong = log_expit(positive @ weights), log_expit(-negative @ weights)
        return -(1 - rate) * right.mean() - rate * wrong.mean() + 1e-6 * weights @ weights

    weights = minimize(loss, numpy.zeros(positive.shape[1])).x
    return build_sense_fit(weights.round(3).tolist())


def build_sense_fit(weights: Sequence[float], unscored: float = 0.98) -> Block:
    """
    weights (Sequence[float]): Of the product, of the cosine, and the bias.
    unscored (float): The probability for a word with one sense, or for an added sense that won.
    """
    return SenseFit({"weights": list(weights), "unscored": unscored})
