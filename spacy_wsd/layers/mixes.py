"""Layer mixes: (targets, layers, width) to (targets, width).

The gradient of all those layers is large, so a mix passes it back only to a tuned encoder.
"""

from collections.abc import Callable
from typing import Any

import numpy
from thinc.api import glorot_uniform_init

from ..errors import WSDError
from .block import Array, Block


def build_layer_means(groups: list[list[int]]) -> Block:
    """The mean of each group of layers, side by side.

    groups (list[list[int]]): Layers count from 1, or back from -1. The paper's h^L is [[-1]].
    """
    if not groups or not all(groups) or any(0 in group for group in groups):
        raise WSDError(f"groups = {groups} is not valid. List layers from 1, as in [[11, 12]].")
    return Block("LayerMeans", {"groups": groups}, _forward_means)


def _forward_means(model: Block, layers: Array, is_train: bool) -> tuple[Array, Callable]:
    groups = []
    for group in model.config["groups"]:
        if max(map(abs, group)) > layers.shape[1]:
            raise WSDError(f"The encoder has {layers.shape[1]} layers. Take {group} from those.")
        groups.append([number - 1 if number > 0 else number for number in group])
    means = [layers[:, group].astype("float32", copy=False).mean(axis=1) for group in groups]

    def backprop(d_mixed: Array) -> Array | None:
        if not model.input_learns:
            return None
        d_layers = numpy.zeros(layers.shape, "float32")
        for group, d_mean in zip(groups, numpy.hsplit(d_mixed, len(groups)), strict=True):
            for index in group:
                d_layers[:, index] += d_mean / len(group)
        return d_layers

    return numpy.hstack(means), backprop


def build_layer_weighting() -> Block:
    """Equation 8: h = sum_l a_l h^l, with a = softmax_l(m . W_s h^l), for each target."""
    params = {"m": None, "W_s": None}
    return Block("LayerWeighting", {}, _forward_weighting, init=_init_weighting, params=params)


def _init_weighting(model: Block, X: Array, Y: None = None) -> None:
    width = X.shape[-1]
    model.set_param("W_s", glorot_uniform_init(model.ops, (width, width)))
    model.set_param("m", model.ops.alloc1f(width))  # All layers start with equal weight.


def layer_weights(model: Any, layers: Array) -> Array:
    """(targets, layers): equation 8's a."""
    query = model.ops.gemm(model.get_param("m")[None], model.get_param("W_s"))[0]  # (width,)
    return model.ops.softmax(numpy.einsum("tlw,w->tl", layers, query))


def _forward_weighting(model: Any, layers: Array, is_train: bool) -> tuple[Array, Callable]:
    m, W_s = model.get_param("m"), model.get_param("W_s")
    layers = layers.astype("float32", copy=False)
    weights = layer_weights(model, layers)

    def backprop(d_mixed: Array) -> Array | None:
        d_weights = (layers @ d_mixed[:, :, None])[:, :, 0]
        d_logits = model.ops.backprop_softmax(weights, d_weights)
        d_query = numpy.tensordot(d_logits, layers, 2)
        model.inc_grad("m", W_s @ d_query)
        model.inc_grad("W_s", numpy.outer(m, d_query))
        if not model.input_learns:
            return None
        return weights[:, :, None] * d_mixed[:, None] + d_logits[:, :, None] * (m @ W_s)

    return numpy.einsum("tl,tlw->tw", weights, layers), backprop
