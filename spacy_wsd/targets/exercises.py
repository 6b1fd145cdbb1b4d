"""The suggester's questions at labelled tokens, with their right answers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy

from ..encoding.passage import Passage
from ..layers.block import Array
from ..lexicon.lexelts import split_lexelt
from .features import NAME, OTHER, OptionFinder, Question, Table
from .suggester import Options
from .target import Target
from .words import Words

Label = Target | int  # At a token: the target that starts there, or OTHER, or NAME.


class Exercise(NamedTuple):
    table: Table
    gold: list[bool]
    offsets: Array


def join_exercises(
    lessons: Iterable[tuple[Passage, Iterable[Exercise]]],
) -> tuple[Options, Array, Array] | None:
    """The options, how many each question has, and which are right.

    The options' vectors are those of all the passages' tokens, end to end.
    """
    vectors, found = [], []
    shift = 0
    for passage, exercises in lessons:
        for table, gold, offsets in exercises:
            firsts, lasts = (i + shift - passage.start for i in (table.firsts, table.lasts))
            found.append((table.rows, firsts, lasts, offsets, table.lengths, gold))
        vectors.append(passage.summary)
        shift += len(passage.summary)
    if not found:
        return None
    rows, firsts, lasts, offsets, lengths, right = map(numpy.concatenate, zip(*found, strict=True))
    summary = numpy.concatenate(vectors, dtype="float32")
    return Options(summary, rows, firsts, lasts, offsets), lengths, right


def make_exercises(
    finder: OptionFinder, words: Words, labels: Mapping[int, Label], sees_context: bool
) -> Iterator[Exercise]:
    questions = [q for q in finder.questions(words) if words.firsts[q.first] in labels]
    if not questions:
        return
    table = finder.table(words, questions, sees_context)
    answers = (_right_options(words, q, labels[words.firsts[q.first]]) for q in questions)
    gold = [right for answer in answers for right in answer]
    yield Exercise(table, gold, numpy.zeros(len(gold), "float32"))

    inventory, tagged = finder.inventory, {}
    for question in questions if sees_context and not inventory.forms else ():
        label = labels[words.firsts[question.first]]
        if isinstance(label, Target) and 0 < len(label.senses) < len(
            inventory.candidates(label.lexelt)
        ):
            tagged[question.first] = label
    if tagged:
        table = finder.sense_table(words, list(tagged), [t.lexelt for t in tagged.values()])
        senses = [(t, i) for t in tagged.values() for i in inventory.candidates(t.lexelt)]
        gold = [inventory.sense_ids[i] in target.senses for target, i in senses]
        # The head knows how common a sense is, so the hints must learn only what the context adds.
        counts = numpy.maximum(inventory.frequencies[[i for _, i in senses]], 0)
        yield Exercise(table, gold, numpy.log1p(counts, dtype="float32"))


def _right_options(words: Words, question: Question, label: Label) -> list[bool]:
    """The candidates of the gold lexelt, or failing that those of its tokens and POS."""
    found = question.candidates
    if not isinstance(label, Target):
        return [label == OTHER, label == NAME, *[False] * len(found)]
    _, pos = split_lexelt(label.lexelt)
    same_lexelt = [c.lexelt == label.lexelt for c in found]
    alike = [
        split_lexelt(c.lexelt)[1] == pos and words.tokens(question.first, c.offsets) == label.tokens
        for c in found
    ]
    exact = [a and b for a, b in zip(same_lexelt, alike, strict=True)]
    right = next((match for match in (exact, same_lexelt, alike) if any(match)), exact)
    return [question.of_expressions and not any(right), False, *right]
