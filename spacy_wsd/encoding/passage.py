"""The encoder's vectors for a stretch of tokens, and what every form of encoder offers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NotRequired, Protocol, TypedDict

import numpy
from spacy.tokens import Doc
from thinc.api import NumpyOps

_OPS: Any = NumpyOps()


class EncoderIdentity(TypedDict):
    """What a model records of the encoder that it was trained on."""

    name: str
    revision: str | None
    weights: str  # A hash of its weights, without adapters.
    by_token: NotRequired[bool]  # As in Encoder. A model that does not say so has True.
    layers: NotRequired[int]  # How many of its first layers run, if not all.


@dataclass(frozen=True)
class Passage:
    start: int  # The Doc's index of the first token.
    summary: numpy.ndarray  # (tokens, width): the mean of all layers, for the suggester.
    layers: numpy.ndarray  # (rows, layers, width)
    rows: numpy.ndarray  # (tokens,): each token's row in `layers`, or -1 if it has none.
    encoder: EncoderIdentity | None = None  # In the cache, the file's name vouches for it.
    # From a tuned encoder in training: takes the gradients of `summary` and `layers`.
    backprop: Callable[[numpy.ndarray, numpy.ndarray], None] | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.rows)

    @classmethod
    def from_pieces(
        cls,
        start: int,
        layers: Sequence[numpy.ndarray],
        lengths: Sequence[int] | numpy.ndarray,
        encoder: EncoderIdentity | None = None,
    ) -> "Passage":
        """Average each token's pieces. `layers` holds an array (pieces, width) per layer."""
        counts = numpy.asarray(lengths, "int32")
        pooled = numpy.zeros((len(layers), len(counts), layers[0].shape[1]), "float32")
        for i, layer in enumerate(layers if counts.any() else ()):
            pooled[i] = _OPS.reduce_mean(layer, counts)
        rows = numpy.where(counts > 0, numpy.arange(len(counts)), -1)
        return cls(start, pooled.mean(axis=0), pooled.transpose(1, 0, 2), rows, encoder)

    def rows_of(self, tokens: Sequence[int]) -> list[int]:
        """The rows of those tokens that lie in the passage and have a vector."""
        rows = (self.rows[i - self.start] for i in tokens if self.start <= i < self.end)
        return [row for row in rows if row >= 0]

    def pool(self, groups: Sequence[Sequence[int]]) -> numpy.ndarray:
        """(groups, layers, width): the mean of each group of rows."""
        pooled = self.layers[[rows[0] for rows in groups]]
        for i, rows in enumerate(groups):
            if len(rows) > 1:
                pooled[i] = self.layers[list(rows)].mean(axis=0, dtype="float32")
        return pooled


class Unfinished(NamedTuple):
    """A window whose top layers have yet to run."""

    below: Passage  # The lower layers, and their part of the summary.
    ids: numpy.ndarray
    places: numpy.ndarray  # Those in `ids` of the tokens' pieces, end to end.
    lengths: numpy.ndarray  # Each token's number of pieces.
    inputs: numpy.ndarray | None  # (pieces, width): the output of the last of the lower layers.

    @property
    def depth(self) -> int:
        """How many layers have run."""
        return self.below.layers.shape[1]


class PassageEncoder(Protocol):
    """Its forms: `Encoder` (int8 or torch), `TunedEncoder` and `CachedEncoder`."""

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        """A Doc's index and a passage of it, lazily. Each Doc's passages come in order."""
        ...
