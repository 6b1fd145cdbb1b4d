"""Precision, recall and F1 as the official scorers compute them, for fine-grained senses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..targets.target import SENSES_KEY, Target, tagged_targets

Answers = Mapping[Any, Sequence[str]]


@dataclass(frozen=True)
class Score:
    credit: float
    answered: int
    total: int

    @property
    def precision(self) -> float:
        return self.credit / self.answered if self.answered else 0.0

    @property
    def recall(self) -> float:
        return self.credit / self.total if self.total else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.credit / (self.answered + self.total) if self.total else 0.0


def credit(gold: Sequence[str], answer: Sequence[str], weights: Sequence[float] = ()) -> float:
    """Any gold sense is right, and several answers share the credit, by their weights if any."""
    shares = dict(zip(answer, weights or [1.0] * len(answer), strict=True))
    return sum(shares.get(sense, 0.0) for sense in set(gold)) / (sum(shares.values()) or 1)


def score_answers(gold: Answers, answers: Answers) -> Score:
    """Answers to other ids are ignored."""
    credits = [credit(senses, answers[i]) for i, senses in gold.items() if answers.get(i)]
    return Score(sum(credits), len(credits), len(gold))


def answers_at(
    targets: Sequence[Target], reference: Doc, doc: Doc, key: str
) -> list[tuple[str, ...]]:
    """For each of the reference's targets, the senses that `doc` has at its first character.

    A predicted target with the same id and start answers for itself, even if another overlaps it.
    """
    by_char: dict[int, tuple[str, ...]] = {}
    by_id = {}
    for found in tagged_targets(doc.spans.get(key, ())):
        by_id[found.id, doc[found.tokens[0]].idx] = found.senses
        for token in (doc[i] for i in found.tokens):
            by_char.update(dict.fromkeys(range(token.idx, token.idx + len(token)), found.senses))
    starts = [(target.id, reference[target.tokens[0]].idx) for target in targets]
    return [by_id.get(start) or by_char.get(start[1], ()) for start in starts]


def score_examples(
    examples: Iterable[Example], *, spans_key: str = SENSES_KEY, **kwargs: Any
) -> dict[str, float | None]:
    gold: list[tuple[str, ...]] = []
    answers = []
    for example in examples:
        targets = tagged_targets(example.reference.spans.get(spans_key, ()))
        gold += [target.senses for target in targets]
        answers += answers_at(targets, example.reference, example.predicted, spans_key)
    score = score_answers(dict(enumerate(gold)), dict(enumerate(answers)))
    scores = {"wsd_p": score.precision, "wsd_r": score.recall, "wsd_f": score.f1}
    return {name: value if gold else None for name, value in scores.items()}


def make_scorer() -> Callable:
    return score_examples
