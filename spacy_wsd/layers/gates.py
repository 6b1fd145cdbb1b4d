"""Gates: (targets, width) to (targets, width)."""

from collections.abc import Callable
from typing import Any

from thinc.api import Linear

from .block import Array, Block


def build_no_gate() -> Block:
    """Pass the vectors on unchanged."""
    return Block("NoGate", {}, _forward_unchanged)


def _forward_unchanged(model: Block, h: Array, is_train: bool) -> tuple[Array, Callable]:
    return h, lambda d_h: d_h


def build_glu(dropout: float = 0.1) -> Block:
    """Equation 9: (h + W_h h + b_h) * sigmoid(W_g h + b_g).

    dropout (float): Applied to h in training.
    """
    refs = {"shift": Linear(), "gate": Linear()}
    settings, layers = {"dropout": dropout}, list(refs.values())
    return Block("GLU", settings, _forward_glu, init=_init_glu, layers=layers, refs=refs)


def _init_glu(model: Block, X: Array, Y: None = None) -> None:
    for layer in model.layers:
        layer.initialize(X=X, Y=X)


def _forward_glu(model: Any, h: Array, is_train: bool) -> tuple[Array, Callable]:
    mask = model.ops.get_dropout_mask(h.shape, model.config["dropout"]) if is_train else 1
    h = h * mask
    shift, backprop_shift = model.get_ref("shift")(h, is_train)
    logits, backprop_logits = model.get_ref("gate")(h, is_train)
    value, gate = h + shift, model.ops.sigmoid(logits)

    def backprop(d_out: Array) -> Array:
        d_value = d_out * gate
        d_logits = d_value * value * (1 - gate)
        return (d_value + backprop_shift(d_value) + backprop_logits(d_logits)) * mask

    return value * gate, backprop
