"""The learned suggester: which tokens are targets, of what lexelt, and with which other tokens."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy
from thinc.api import Dropout, Linear, Model, Relu, chain

from ..encoding.passage import Passage
from ..layers.block import Array, Block
from ..layers.softmax import group_softmax
from ..lexicon.lexelts import split_lexelt
from .features import (
    DISTANCE,
    FIRST,
    HASHED,
    HASHED_WEIGHTS,
    IS_ADDED,
    IS_PROPER,
    LAST,
    NAME,
    OTHER,
    OUTPUTS,
    OptionFinder,
    Question,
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
    """Model[Options, Floats1d]: a softmax over each question's options.

    An option's score is a small network's output at its first token, another output at its last
    token, and the weights of its hashed features.
    """

    def __init__(self, settings: dict[str, Any]):
        hidden, output = Relu(settings["hidden_width"]), Linear(OUTPUTS)
        network: Model = chain(Dropout(), hidden, output)
        refs, params = {"hidden": hidden, "output": output}, {"hashed": None}
        super().__init__(
            "Suggester", settings, _forward, layers=[network], params=params, refs=refs
        )

    def fit(self, sample: Array) -> None:
        self.learn_scaling(sample)
        self.layers[0].initialize(X=sample[:2].astype("float32"))
        self.set_param("hashed", self.ops.alloc1f(HASHED_WEIGHTS))

    def suggest(self, finder: OptionFinder, texts: list[str], passage: Passage) -> list[Target]:
        """The passage's targets, chosen from left to right. `texts` are its tokens."""
        questions = finder.questions(texts)
        if not questions:
            return []
        rows = numpy.array([row for question in questions for row in finder.rows(texts, question)])
        lengths = numpy.array([2 + len(question.candidates) for question in questions])
        tokens = numpy.repeat([question.first for question in questions], lengths)
        scores, _ = self(Options(passage.summary, rows, tokens), is_train=False)
        # A glossary lists an expression because it is one.
        scores += _ADDED_EXPRESSION_BONUS * (rows[:, IS_ADDED] & (rows[:, DISTANCE] > 0))
        probabilities = group_softmax(scores, lengths).tolist()
        added, proper = rows[:, IS_ADDED].tolist(), rows[:, IS_PROPER].tolist()
        targets: list[Target] = []
        taken: set[int] = set()
        end = 0
        for first, candidates, of_expressions in questions:
            start, end = end, end + 2 + len(candidates)
            if first in taken:
                continue
            name, best, total = probabilities[start + NAME], None, 0.0
            for i, candidate in enumerate(candidates, start + 2):
                if of_expressions and taken.intersection(first + j for j in candidate.offsets):
                    continue
                probability = probabilities[i]
                if added[i] and candidate.lexelt.endswith(".n"):
                    probability += name  # A glossary may well define names.
                elif name > self.config["max_name"] and not proper[i]:
                    continue
                total += probability
                if best is None or probability > best[0]:
                    best = probability, candidate
            if best and total >= self.config["min_expression" if of_expressions else "min_word"]:
                own = [first + j for j in best[1].offsets]
                taken.update(own)
                targets.append(Target(tuple([passage.start + i for i in own]), best[1].lexelt))
        return targets

    def exercises(
        self,
        finder: OptionFinder,
        lessons: Iterable[tuple[list[str], Passage, dict[int, Label]]],
    ) -> tuple[Options, Array, Array] | None:
        """The options at the labelled tokens, how many each question has, and which are right.

        The options' vectors are those of all the passages' tokens, end to end.
        """
        vectors, lengths, tokens = [], [], []
        rows: list[Row] = []
        gold: list[bool] = []
        offset = 0
        for texts, passage, labels in lessons:
            for question in finder.questions(texts):
                if (label := labels.get(passage.start + question.first)) is not None:
                    rows += finder.rows(texts, question)
                    gold += _right_options(question, label)
                    lengths.append(2 + len(question.candidates))
                    tokens.append(offset + question.first)
            vectors.append(passage.summary)
            offset += len(texts)
        if not rows:
            return None
        summary = numpy.concatenate(vectors, dtype="float32")
        options = Options(summary, numpy.array(rows), numpy.repeat(tokens, lengths))
        return options, numpy.array(lengths), numpy.array(gold)


def _right_options(question: Question, label: Label) -> list[bool]:
    """The candidates of the gold lexelt, or failing that those of its tokens and POS."""
    found = question.candidates
    if not isinstance(label, Target):
        return [label == OTHER, label == NAME, *[False] * len(found)]
    offsets = tuple([i - label.tokens[0] for i in label.tokens])
    same_lexelt = [c.lexelt == label.lexelt for c in found]
    _, pos = split_lexelt(label.lexelt)
    alike = [c.offsets == offsets and split_lexelt(c.lexelt)[1] == pos for c in found]
    exact = [a and b for a, b in zip(same_lexelt, alike, strict=True)]
    right = next((match for match in (exact, same_lexelt, alike) if any(match)), exact)
    return [question.of_expressions and not any(right), False, *right]


def _forward(model: Any, options: Options, is_train: bool) -> tuple[Array, Callable]:
    rows = options.rows
    first = options.tokens, rows[:, FIRST]
    last = options.tokens + rows[:, DISTANCE], rows[:, LAST]
    used, places = numpy.unique([first[0], last[0]], return_inverse=True)
    first, last = (places[0], first[1]), (places[1], last[1])
    outputs, backprop_outputs = model.layers[0](model.standardize(options.vectors[used]), is_train)
    hashed = model.get_param("hashed")
    scores = outputs[first] + outputs[last] + _HASHED_SCALE * hashed[rows[:, HASHED:]].sum(axis=1)

    def backprop(d_scores: Array) -> Array | None:
        d_outputs, d_hashed = numpy.zeros_like(outputs), numpy.zeros_like(hashed)
        numpy.add.at(d_outputs, first, d_scores)
        numpy.add.at(d_outputs, last, d_scores)
        numpy.add.at(d_hashed, rows[:, HASHED:], _HASHED_SCALE * d_scores[:, None])
        model.inc_grad("hashed", d_hashed)
        d_used = backprop_outputs(d_outputs)
        if not model.input_learns:
            return None
        d_vectors = numpy.zeros(options.vectors.shape, "float32")
        d_vectors[used] = d_used / model.arrays["spread"]
        return d_vectors

    return scores, backprop


def build_suggester(
    hidden_width: int = 256,
    min_word: float = 0.3,
    min_expression: float = 0.4,
    max_name: float = 0.3,
) -> Model:
    """
    min_word, min_expression (float): How likely a token must be to start such a target.
    max_name (float): A token that is likelier than this to be a name gets no common word's sense.
    """
    limits = {"min_word": min_word, "min_expression": min_expression, "max_name": max_name}
    return Suggester({"hidden_width": hidden_width, **limits})
