"""The learned suggester: which tokens are targets, of what lexelt, and with which other tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy
from thinc.api import Dropout, Linear, Relu, chain

from ..encoding.passage import Passage
from ..errors import WSDError
from ..layers.block import Array, Block
from ..layers.softmax import group_softmax, group_sums
from .candidates import WORD
from .features import (
    CROSSED,
    CROSSED_WEIGHTS,
    DISTANCE,
    FIRST,
    HASHED,
    HASHED_WEIGHTS,
    IS_ADDED,
    IS_PROPER,
    LAST,
    NAME,
    OUTPUTS,
    TARGET_OUTPUTS,
    OptionFinder,
    Question,
    Table,
)
from .reading import PROSE, Reading
from .target import Target
from .words import Words

# Adam moves a weight by about the learning rate, and a rare word's weight is touched only a few
# times. Scaling the hashed weights lets those few steps count.
_HASHED_SCALE = 8.0
_CROSSED_SCALE = 4.0
_ADDED_EXPRESSION_BONUS = 8.0  # A glossary lists an expression because it is one.
_ADDED_WORD_BONUS = 1.0  # Its sense of a word makes that part of speech commoner.


@dataclass(frozen=True)
class Options:
    """The options of several questions, end to end."""

    vectors: Array  # (tokens, width)
    rows: Array  # (options, columns), as in features.py.
    firsts: Array  # (options,): the index in `vectors` of each option's first word.
    lasts: Array  # The same for its last word.
    offsets: Array | float = 0.0  # Added to the scores.


class Suggester(Block):
    """Model[Options, Floats1d]: a softmax over each question's options.

    An option's score is a small network's output at its first word, another output at its last
    word, and the weights of its hashed features. Version 2 also has features of the context, and
    gives the head hints.
    """

    def __init__(self, settings: dict[str, Any], version: int):
        self.sees_context = version > 1
        hidden = Relu(settings["hidden_width"])
        output = Linear(OUTPUTS if self.sees_context else TARGET_OUTPUTS)
        super().__init__(
            "Suggester",
            settings,
            _forward,
            version=version,
            layers=[chain(Dropout(), hidden, output)],
            params=dict.fromkeys(["hashed", "crossed"] if self.sees_context else ["hashed"]),
            refs={"hidden": hidden, "output": output},
        )

    def fit(self, sample: Array) -> None:
        self.learn_scaling(sample)
        self.layers[0].initialize(X=sample[:2].astype("float32"))
        self.set_param("hashed", self.ops.alloc1f(HASHED_WEIGHTS))
        if self.sees_context:
            self.set_param("crossed", self.ops.alloc1f(CROSSED_WEIGHTS))

    def start_from(self, other: Block) -> bool:
        """Version 2 can also start from version 1. What that lacks starts at zero."""
        widths = self.config["hidden_width"], other.config.get("hidden_width")
        if not self.sees_context or "crossed" in other.param_names or widths[0] != widths[1]:
            return super().start_from(other)
        state, more = other.state(), OUTPUTS - TARGET_OUTPUTS
        state["output.W"] = numpy.pad(state["output.W"], ((0, more), (0, 0)))
        state["output.b"] = numpy.pad(state["output.b"], (0, more))
        self.load_state(state | {"crossed": numpy.zeros(CROSSED_WEIGHTS)})
        return True

    def _scorer(self, passage: Passage) -> Callable[[Table], Array]:
        """The network runs once, for all that is asked about a passage."""
        self.choose_ops(is_train=False)
        outputs = self.layers[0].predict(self.standardize(passage.summary))

        def scores(table: Table) -> Array:
            first, last = table.firsts - passage.start, table.lasts - passage.start
            return _sum(self, outputs, first, last, table.rows)

        return scores

    def suggest(self, finder: OptionFinder, reading: Reading, passage: Passage) -> list[Target]:
        """The passage's targets, chosen from left to right."""
        words = finder.words(reading, passage.start, passage.end)
        questions = finder.questions(words)
        if not questions:
            return []
        table = finder.table(words, questions, self.sees_context)
        score = self._scorer(passage)
        scores, rows = score(table), table.rows
        bonus = numpy.where(rows[:, DISTANCE] > 0, _ADDED_EXPRESSION_BONUS, _ADDED_WORD_BONUS)
        scores += rows[:, IS_ADDED] * bonus
        probabilities = group_softmax(scores, table.lengths).tolist()
        added, proper = rows[:, IS_ADDED].tolist(), rows[:, IS_PROPER].tolist()
        places, targets = [], []
        taken: set[int] = set()
        free = [1.0] * len(words.texts)  # The chance that no expression that lost has the word.
        end = 0
        for first, candidates, of_expressions in questions:
            start, end = end, end + 2 + len(candidates)
            if first in taken:
                continue
            name, options = probabilities[start + NAME], []
            for i, candidate in enumerate(candidates, start + 2):
                if of_expressions and taken.intersection(first + j for j in candidate.offsets):
                    continue
                if added[i] and candidate.lexelt.endswith(".n"):
                    options.append((probabilities[i] + name, candidate))  # It may define a name.
                elif name <= self.config["max_name"] or proper[i]:
                    options.append((probabilities[i], candidate))
            least = self.config["min_expression" if of_expressions else "min_word"]
            if options and sum(probability for probability, _ in options) >= least:
                probability, best = max(options, key=lambda option: option[0])
                taken.update(first + j for j in best.offsets)
                tokens, probability = words.tokens(first, best.offsets), probability * free[first]
                places.append(first)
                targets.append(Target(tokens, best.lexelt, probability=min(probability, 1.0)))
            elif of_expressions:
                for probability, candidate in options:
                    for j in candidate.offsets:
                        free[first + j] *= max(0.0, 1 - probability)
        return self._with_hints(finder, words, places, targets, score)

    def resolve(
        self, finder: OptionFinder, reading: Reading, passage: Passage, target: Target
    ) -> list[Target]:
        """What a target that starts in the passage and has no lexelt can be, likeliest first.

        The probabilities sum to 1. The list is empty only if the inventory lacks the word.
        """
        words, question = _question_about(finder, reading, passage, target.tokens)
        if not question.candidates:
            return []
        table = finder.table(words, [question], self.sees_context)
        score = self._scorer(passage)
        scores = score(table)[2:].astype("float64")
        probabilities = group_softmax(scores, numpy.array([len(scores)])).tolist()
        targets = [
            replace(target, lexelt=candidate.lexelt, probability=probability)
            for candidate, probability in zip(question.candidates, probabilities, strict=True)
        ]
        targets.sort(key=lambda target: -target.probability)
        return self._with_hints(finder, words, [question.first] * len(targets), targets, score)

    def _with_hints(
        self,
        finder: OptionFinder,
        words: Words,
        places: Sequence[int],
        targets: list[Target],
        score: Callable[[Table], Array],
    ) -> list[Target]:
        """Add what the context says of each sense's kind, such as a food or the name of a place."""
        if not self.sees_context or finder.inventory.forms:
            return targets
        asked = [i for i, t in enumerate(targets) if len(finder.inventory.candidates(t.lexelt)) > 1]
        if not asked:
            return targets
        lexelts = [targets[i].lexelt for i in asked]
        table = finder.sense_table(words, [places[i] for i in asked], lexelts)
        scores, lengths = score(table), table.lengths
        # The head goes by capitals to tell names from words. Where they say nothing, it needs help.
        shares, is_proper = group_softmax(scores, lengths), table.rows[:, IS_PROPER]
        as_name = numpy.repeat(group_sums(shares * is_proper, lengths), lengths)
        alike = numpy.log(numpy.maximum(numpy.where(is_proper, as_name, 1 - as_name), 1e-4))
        caseless = [words.reading.styles[i] != PROSE for i in table.firsts.tolist()]
        hints = self.config["hint_weight"] * scores + self.config["name_weight"] * alike * caseless
        values, start = hints.tolist(), 0
        for i, length in zip(asked, lengths.tolist(), strict=True):
            old, own = targets[i], tuple(values[start : start + length])
            targets[i] = Target(old.tokens, old.lexelt, old.id, (), old.probability, own)
            start += length
        return targets


def _question_about(
    finder: OptionFinder, reading: Reading, passage: Passage, tokens: Sequence[int]
) -> tuple[Words, Question]:
    """Which lexelt these tokens are: as the passage's words, or failing that as they are typed."""
    words = finder.words(reading, passage.start, passage.end)
    by_token = {token: place for place, token in enumerate(words.firsts)}
    places = [by_token[i] for i in tokens if i in by_token]
    while len(places) > 1 and not any(map(str.isalnum, words.texts[places[-1]])):
        places.pop()
    while len(places) > 1 and not any(map(str.isalnum, words.texts[places[0]])):
        places.pop(0)
    if places and tokens[-1] < passage.end:
        offsets = tuple(place - places[0] for place in places)
        found = finder.candidates([words.texts[place] for place in places])[0]
        whole = [c._replace(offsets=offsets) for c in found if len(c.offsets) == len(places)]
        if whole:
            return words, Question(places[0], whole, whole[0].kind != WORD)
    typed = " ".join(reading.tokens[i] for i in tokens).strip() or "?"
    found = finder.candidates([typed])[0] or finder.candidates([typed.lower()])[0]
    return Words(reading, [typed], [tokens[0]]), Question(0, found, False)


def _tables(model: Suggester, rows: Array) -> dict[str, tuple[float, Array]]:
    """For each table of weights: its scale, and the options' places in it."""
    crossed = {"crossed": (_CROSSED_SCALE, rows[:, CROSSED:])} if model.sees_context else {}
    return {"hashed": (_HASHED_SCALE, rows[:, HASHED:CROSSED]), **crossed}


def _sum(model: Any, outputs: Array, firsts: Array, lasts: Array, rows: Array) -> Array:
    """The options' scores. `firsts` and `lasts` are their words' places in `outputs`."""
    tables = _tables(model, rows).items()
    weighed = sum(scale * model.get_param(name)[used].sum(axis=1) for name, (scale, used) in tables)
    return outputs[firsts, rows[:, FIRST]] + outputs[lasts, rows[:, LAST]] + weighed


def _forward(model: Any, options: Options, is_train: bool) -> tuple[Array, Callable]:
    rows = options.rows
    used, places = numpy.unique([options.firsts, options.lasts], return_inverse=True)
    first, last = (places[0], rows[:, FIRST]), (places[1], rows[:, LAST])
    outputs, backprop_outputs = model.layers[0](model.standardize(options.vectors[used]), is_train)
    scores = _sum(model, outputs, places[0], places[1], rows) + options.offsets

    def backprop(d_scores: Array) -> Array | None:
        d_outputs = numpy.zeros_like(outputs)
        numpy.add.at(d_outputs, first, d_scores)
        numpy.add.at(d_outputs, last, d_scores)
        for name, (scale, features) in _tables(model, rows).items():
            d_weights = numpy.zeros_like(model.get_param(name))
            numpy.add.at(d_weights, features, scale * d_scores[:, None])
            model.inc_grad(name, d_weights)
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
) -> Block:
    """
    min_word, min_expression (float): How likely a token must be to start such a target.
    max_name (float): A token that is likelier than this to be a name gets no common word's sense.
    """
    limits = {"min_word": min_word, "min_expression": min_expression, "max_name": max_name}
    return Suggester({"hidden_width": hidden_width, **limits}, version=1)


def build_suggester_v2(
    hidden_width: int = 256,
    min_word: float = 0.3,
    min_expression: float = 0.4,
    max_name: float = 0.3,
    hint_weight: float = 0.3,
    name_weight: float = 1.0,
) -> Block:
    """As `build_suggester`, and:

    hint_weight (float): How much the kind of sense that the suggester expects adds to the head's
        scores. With this and `name_weight` at 0, the head alone chooses the sense.
    name_weight (float): The same for whether the sense is a name, in text whose capitals do not
        tell.
    """
    if min(hint_weight, name_weight) < 0:
        raise WSDError("The suggester's hint_weight and name_weight cannot be below 0. Raise them.")
    limits = {"min_word": min_word, "min_expression": min_expression, "max_name": max_name}
    weights = {"hint_weight": hint_weight, "name_weight": name_weight}
    return Suggester({"hidden_width": hidden_width, **limits, **weights}, version=2)
