"""Linear models that are fitted in one go, on vectors that no longer change."""

import numpy
from scipy.optimize import minimize
from scipy.special import log_softmax

from ..layers.block import Array


def with_bias(vectors: Array) -> Array:
    return numpy.pad(vectors.astype("float32"), ((0, 0), (0, 1)), constant_values=1)


def ridge(inputs: Array, outputs: Array, penalty: float) -> Array:
    """(inputs' width, outputs' width): least squares, with a penalty on the squared weights."""
    products = inputs.T @ inputs + penalty * numpy.eye(inputs.shape[1])
    return numpy.linalg.solve(products, inputs.T @ outputs).astype("float32")


def logistic(inputs: Array, labels: Array, classes: int, penalty: float) -> Array:
    """(inputs' width, classes): a softmax regression. The penalty is added to the mean loss."""
    wanted = numpy.eye(classes, dtype="float32")[labels]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, classes).astype("float32")
        logs = log_softmax(inputs @ weights, axis=1)
        gradient = inputs.T @ (numpy.exp(logs) - wanted) / len(inputs) + 2 * penalty * weights
        value = -(logs * wanted).sum(dtype="float64") / len(inputs) + penalty * flat @ flat
        return value, gradient.ravel().astype("float64")

    start = numpy.zeros(inputs.shape[1] * classes)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return found.x.reshape(-1, classes).astype("float32")
