"""How well a sense's definition goes with what its target's sentence is about."""

from collections.abc import Callable
from typing import NamedTuple

import numpy

from ..encoding.topics import unit
from .block import Array, Block

ROLE = "topic"  # Among a model's blocks.


class Pairs(NamedTuple):
    sentences: Array  # (sentences, width): the mean of each one's tokens' summaries.
    rows: Array  # (candidates, the table's width): the candidates' rows in the sense table.
    owners: Array  # (candidates,): the sentence of each.


class Topic(Block):
    """Model[Pairs, Floats1d]: a cosine for each candidate, times the weight.

    The head learns from tagged text, and so knows little of senses that are rare there. A sentence
    encoder does know their subject, but would cost a second pass. So two linear maps, each with a
    bias as its last row, estimate its vectors: `sentences` and `senses`.
    """

    def __init__(self, settings: dict[str, object]):
        super().__init__("Topic", settings, _forward)

    def place(self, name: str, vectors: Array) -> Array:
        weights, gemm = self.arrays[name].astype("float32"), self.ops.gemm
        return unit(gemm(vectors.astype("float32"), weights[:-1]) + weights[-1])  # type: ignore[arg-type]


def _forward(model: Topic, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    sentences = model.place("sentences", model.standardize(pairs.sentences))
    senses = model.place("senses", unit(pairs.rows))
    cosines = numpy.einsum("cw,cw->c", sentences[pairs.owners], senses)
    return model.config["weight"] * cosines, lambda d_scores: None


def build_topic(weight: float = 3.0) -> Topic:
    """weight (float): How much a cosine of 1 adds to a sense's score."""
    return Topic({"weight": weight})
