"""The model's forward and backward pass in training."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy
from spacy.tokens import Doc

from ..encoding.passage import Passage
from ..targets.exercises import Exercise, join_exercises, make_exercises
from ..targets.reading import Reading
from .block import Array
from .choices import join_choices
from .lesson import Lesson

if TYPE_CHECKING:
    from .classifier import SenseClassifier


class Answers(NamedTuple):
    """Scored options, in groups that lie end to end: the arguments of `group_loss`."""

    scores: Array
    lengths: Array
    gold: Array
    soft: Array | None = None


class _Item(NamedTuple):
    doc: Doc
    lesson: Lesson
    passage: Passage


# From the gradient of the scores, and into those of the items' passages where they have any.
_Part = tuple[Answers, Callable[[Array, list[Array]], None]]


def _senses(model: "SenseClassifier", items: Sequence[_Item], is_train: bool) -> _Part | None:
    parts = [item.lesson.choices(model.bundle.inventory, item.passage) for item in items]
    if not any(rows for _, rows in parts):
        return None
    choices = join_choices(part for part, _ in parts)
    assert choices.gold is not None
    scores, backprop_scores = model.score(choices, is_train)

    def backprop(d_scores: Array, d_layers: list[Array]) -> None:
        d_vectors = backprop_scores(d_scores)
        if d_layers:
            groups = [(i, rows) for i, (_, own) in enumerate(parts) for rows in own]
            for (i, rows), d_vector in zip(groups, d_vectors, strict=True):
                d_layers[i][rows] += d_vector / len(rows)

    return Answers(scores, choices.lengths, choices.gold, choices.soft), backprop


def _targets(model: "SenseClassifier", items: Sequence[_Item], is_train: bool) -> _Part | None:
    labelled = [i for i, item in enumerate(items) if item.lesson.labels]
    reading, sees_context = cache(Reading), model.suggester.sees_context

    def exercises(doc: Doc, lesson: Lesson, passage: Passage) -> tuple[Passage, list[Exercise]]:
        if (key := (passage.start, sees_context)) not in lesson.exercises:
            words = model.finder.words(reading(doc), passage.start, passage.end)
            made = make_exercises(model.finder, words, lesson.labels, sees_context)
            lesson.exercises[key] = list(made)
        return passage, lesson.exercises[key]

    if (found := join_exercises(exercises(*items[i]) for i in labelled)) is None:
        return None
    options, lengths, gold = found
    scores, backprop_scores = model.suggester(options, is_train)

    def backprop(d_scores: Array, d_summaries: list[Array]) -> None:
        d_vectors = backprop_scores(d_scores)
        if d_summaries:
            ends = numpy.cumsum([len(d_summaries[i]) for i in labelled])
            for i, d_summary in zip(labelled, numpy.split(d_vectors, ends[:-1]), strict=True):
                d_summaries[i] += d_summary

    return Answers(scores, lengths, gold), backprop


def score_lessons(
    model: "SenseClassifier", lessons: Sequence[tuple[Doc, Lesson]], is_train: bool
) -> tuple[dict[str, Answers], Callable[[dict[str, Array]], None]]:
    """The answers about "senses" and of the "suggester". One that can teach nothing is left out."""
    passages = model.passages([doc for doc, _ in lessons], is_train)
    items = [_Item(*lessons[i], passage) for i, passage in passages]
    learning = {role for role, block in model.blocks.items() if not block.frozen}
    parts: dict[str, _Part] = {}
    if learning & {"adapters", "mix", "gate", "head"} and (part := _senses(model, items, is_train)):
        parts["senses"] = part
    has_use = "suggester" in model.blocks and learning & {"adapters", "suggester"}
    if has_use and (part := _targets(model, items, is_train)):
        parts["suggester"] = part

    def backprop(d_scores: dict[str, Array]) -> None:
        tuned = [item.passage for item in items if item.passage.backprop]
        d_inputs = {
            "suggester": [numpy.zeros_like(passage.summary) for passage in tuned],
            "senses": [numpy.zeros_like(passage.layers) for passage in tuned],
        }
        for name, (_, backprop_part) in parts.items():
            backprop_part(d_scores[name], d_inputs[name])
        for passage, d_summary, d_layers in zip(tuned, *d_inputs.values(), strict=True):
            assert passage.backprop
            passage.backprop(d_summary, d_layers)

    return {name: answers for name, (answers, _) in parts.items()}, backprop
