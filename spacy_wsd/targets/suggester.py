"""The learned suggester: which tokens are targets, of what lexelt, and with which other tokens."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from thinc.api import Dropout, Linear, Model, Relu, chain

from ..encoding.passage import Passage
from ..layers.block import Array, Block
from ..layers.softmax import group_loss, group_softmax
from .candidates import Candidate
from .features import (
    DISTANCE,
    FIRST,
    HASHED,
    HASHED_WEIGHTS,
    IS_ADDED,
    LAST,
    NAME,
    OTHER,
    OUTPUTS,
    OptionFinder,
    Row,
)
from .target import Target

# Adam moves a weight by about the learning rate, and a rare word's weight is touched only a few
# times. Scaling the hashed weights lets those few steps count.
_HASHED_SCALE = 8.0
_ADDED_EXPRESSION_BONUS = 8.0

Label = Target | int  # At a token: the target that starts there, or OTHER, or NAME.


@dataclass(frozen=True)
class Options:
    """The options of several tokens, end to end."""

    vectors: Array  # (tokens, width)
    rows: Array  # (options, columns), as in features.py.
    tokens: Array  # (options,): the index in `vectors` of each option's first token.


class Suggester(Block):
    """Model[Options, Floats1d]: a softmax over each token's options.

    An option's score is a small network's output at its first token, another output at its last
    token, and the weights of its hashed features.
    """

    def __init__(self, hidden_width: int, min_probability: float):
        network: Model = chain(Dropout(), Relu(hidden_width), Linear(OUTPUTS))
        settings = {"hidden_width": hidden_width, "min_probability": min_probability}
        super().__init__("Suggester", settings, _forward, layers=[network], params={"hashed": None})

    def fit(self, sample: Array) -> None:
        self.learn_scaling(sample)
        self.layers[0].initialize(X=sample[:2].astype("float32"))
        self.set_param("hashed", self.ops.alloc1f(HASHED_WEIGHTS))

    def suggest(self, finder: OptionFinder, texts: list[str], passage: Passage) -> list[Target]:
        """The passage's targets, chosen from left to right. `texts` are its tokens."""
        choices = [(i, found) for i, found in enumerate(finder.candidates(texts)) if found]
        if not choices:
            return []
        rows = numpy.array([row for i, found in choices for row in finder.rows(texts, i, found)])
        lengths = numpy.array([2 + len(found) for _, found in choices])
        tokens = numpy.repeat([i for i, _ in choices], lengths)
        scores, _ = self(Options(passage.summary, rows, tokens), is_train=False)
        # A glossary lists an expression because it is one.
        scores += _ADDED_EXPRESSION_BONUS * (rows[:, IS_ADDED] & (rows[:, DISTANCE] > 0))
        probabilities = group_softmax(scores, lengths).tolist()
        added = rows[:, IS_ADDED].tolist()
        targets: list[Target] = []
        taken: set[int] = set()
        end = 0
        for first, found in choices:
            start, end = end, end + 2 + len(found)
            if first in taken:
                continue
            name, best, total = probabilities[start + NAME], None, 0.0
            for i, candidate in enumerate(found, start + 2):
                if candidate.kind and taken.intersection(first + j for j in candidate.offsets):
                    continue
                probability = probabilities[i]
                if added[i] and candidate.lexelt.endswith(".n"):
                    probability += name  # A glossary may well define names.
                total += probability
                if best is None or probability > best[0]:
                    best = probability, candidate
            if best and total >= self.config["min_probability"]:
                own = [first + j for j in best[1].offsets]
                taken.update(own)
                targets.append(Target(tuple([passage.start + i for i in own]), best[1].lexelt))
        return targets

    def learn(
        self,
        finder: OptionFinder,
        lessons: Iterable[tuple[list[str], Passage, dict[int, Label]]],
    ) -> float:
        """Add the gradient of the labelled tokens of some passages, and return their loss."""
        vectors, lengths, tokens = [], [], []
        rows: list[Row] = []
        gold: list[bool] = []
        offset = 0
        for texts, passage, labels in lessons:
            for i, found in enumerate(finder.candidates(texts)):
                if found and (label := labels.get(passage.start + i)) is not None:
                    rows += finder.rows(texts, i, found)
                    gold += [label == OTHER, label == NAME, *_matches(found, label)]
                    lengths.append(2 + len(found))
                    tokens.append(offset + i)
            vectors.append(passage.summary)
            offset += len(texts)
        if not rows:
            return 0.0
        summary = numpy.concatenate(vectors, dtype="float32")
        options = Options(summary, numpy.array(rows), numpy.repeat(tokens, lengths))
        scores, backprop = self(options, is_train=True)
        loss, d_scores = group_loss(scores, numpy.array(lengths), numpy.array(gold))
        backprop(d_scores)
        return loss


def _matches(found: Sequence[Candidate], label: Label) -> list[bool]:
    """The candidates of the gold lexelt, or failing that those of its tokens and POS."""
    if not isinstance(label, Target):
        return [False] * len(found)
    offsets = tuple([i - label.tokens[0] for i in label.tokens])
    alike = [c.offsets == offsets and c.lexelt[-1] == label.lexelt[-1] for c in found]
    exact = [same and c.lexelt == label.lexelt for same, c in zip(alike, found, strict=True)]
    if any(exact):
        return exact
    moved = [c.lexelt == label.lexelt for c in found]
    return moved if any(moved) else alike


def _forward(model: Any, options: Options, is_train: bool) -> tuple[Array, Callable]:
    rows = options.rows
    first = options.tokens, rows[:, FIRST]
    last = options.tokens + rows[:, DISTANCE], rows[:, LAST]
    used, places = numpy.unique([first[0], last[0]], return_inverse=True)
    first, last = (places[0], first[1]), (places[1], last[1])
    outputs, backprop_outputs = model.layers[0](model.standardize(options.vectors[used]), is_train)
    hashed = model.get_param("hashed")
    scores = outputs[first] + outputs[last] + _HASHED_SCALE * hashed[rows[:, HASHED:]].sum(axis=1)

    def backprop(d_scores: Array) -> None:
        d_outputs, d_hashed = numpy.zeros_like(outputs), numpy.zeros_like(hashed)
        numpy.add.at(d_outputs, first, d_scores)
        numpy.add.at(d_outputs, last, d_scores)
        numpy.add.at(d_hashed, rows[:, HASHED:], _HASHED_SCALE * d_scores[:, None])
        model.inc_grad("hashed", d_hashed)
        backprop_outputs(d_outputs)

    return scores, backprop


def build_suggester(hidden_width: int = 256, min_probability: float = 0.3) -> Model:
    """min_probability (float): How likely a token must be to start any target at all."""
    return Suggester(hidden_width, min_probability)
