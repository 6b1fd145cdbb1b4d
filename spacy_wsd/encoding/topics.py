"""What the words around a target are about, from the vectors that the encoder has made anyway."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from .passage import Passage

Array = numpy.ndarray

_STOP_WORD_WEIGHT = 0.2
_OTHER_SENTENCE_WEIGHT = 0.15
_REACH = 20  # In tokens. A word this far from the target counts 1/e.
_SENTENCE_ENDS = frozenset([".", "!", "?", "\n", "\n\n"])


def unit(vectors: Array) -> Array:
    return vectors / numpy.maximum(numpy.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def _number_sentences(words: Sequence[str]) -> Array:
    return numpy.cumsum([False, *(word in _SENTENCE_ENDS for word in words[:-1])])


def sentence_means(words: Sequence[str], passage: Passage) -> tuple[Array, Array]:
    """For each of a passage's sentences, the mean of its summaries. And each token's sentence."""
    numbers = _number_sentences(words)
    inside = numbers == numpy.arange(numbers[-1] + 1)[:, None]
    weights = numpy.where(inside, 1, _OTHER_SENTENCE_WEIGHT) * passage.summary.any(axis=1)
    weights /= numpy.maximum(weights.sum(axis=1, keepdims=True), 1e-6)
    return numpy.einsum("st,tw->sw", weights.astype("float32"), passage.summary), numbers


class Scaling(NamedTuple):
    """What an encoder's tokens have in common, which says nothing of a topic. Each is (width,)."""

    summary_mean: Array
    summary_spread: Array
    last_mean: Array

    @classmethod
    def measure(cls, passages: Sequence[Passage]) -> "Scaling":
        summary = numpy.concatenate([passage.summary for passage in passages])
        last = numpy.concatenate([passage.layers[:, -1] for passage in passages])
        return cls(summary.mean(axis=0), summary.std(axis=0) + 1e-3, last.mean(axis=0))


class Surroundings:
    """A passage's words, ready to be asked about each of its targets."""

    def __init__(self, words: Sequence[str], passage: Passage, scaling: Scaling):
        vectors = unit((passage.summary - scaling.summary_mean) / scaling.summary_spread)
        has_row = passage.rows >= 0
        vectors[has_row] += unit(passage.layers[passage.rows[has_row], -1] - scaling.last_mean)
        self._vectors = unit(vectors)
        self._weights = numpy.array([_weight(word) for word in words], "float32")
        self._sentences = _number_sentences(words)

    def describe(self, target: Sequence[int]) -> Array:
        """(2, width): the topic around these tokens, and their own vector. Both have length 1.

        With no tokens, it is the topic of the whole passage, and zeros.
        """
        own, weights = list(target), self._weights.copy()
        if own:
            weights *= numpy.exp(-abs(numpy.arange(len(weights)) - own[0]) / _REACH)
            weights[self._sentences != self._sentences[own[0]]] *= _OTHER_SENTENCE_WEIGHT
            weights[own] = 0
        topic = numpy.einsum("t,tw->w", weights, self._vectors)
        return unit(numpy.stack([topic, self._vectors[own].sum(axis=0)]))


def _weight(word: str) -> float:
    if not any(map(str.isalpha, word)):
        return 0.0
    return _STOP_WORD_WEIGHT if word.lower() in STOP_WORDS else 1.0
