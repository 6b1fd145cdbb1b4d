"""Precision, recall and F1 as the official scorers compute them, for fine-grained senses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..corpora.marking import gold_targets
from ..pipeline.regrouping import mended_targets, string_of
from ..targets.target import SENSES_KEY, Target

Answers = Mapping[Any, Sequence[str]]

# `spacy evaluate` prints a fixed list of scores, and the types of one span group: by default this.
_EVALUATED_KEY = "sc"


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
    for parts in sorted(mended_targets(doc, key), key=lambda parts: parts[0].start_char):
        senses = tuple(dict.fromkeys(string_of(doc, part.label) for part in parts))
        by_id[string_of(doc, parts[0].id), min(part.start_char for part in parts)] = senses
        for part in parts:
            by_char.update(dict.fromkeys(range(*part.extent), senses))
    starts = [(target.id, reference[target.tokens[0]].idx) for target in targets]
    return [by_id.get(start) or by_char.get(start[1], ()) for start in starts]


def score_examples(
    examples: Iterable[Example], *, spans_key: str = SENSES_KEY, **kwargs: object
) -> dict[str, Any]:
    gold: list[tuple[str, ...]] = []
    answers = []
    shown_keys = {spans_key, _EVALUATED_KEY}
    for example in examples:
        targets = gold_targets(example.reference, spans_key)
        gold += [target.senses for target in targets]
        answers += answers_at(targets, example.reference, example.predicted, spans_key)
        if _EVALUATED_KEY in example.reference.spans or _EVALUATED_KEY in example.predicted.spans:
            shown_keys = {spans_key}  # The other is a span categorizer's.
    if not gold:
        return dict.fromkeys(("wsd_p", "wsd_r", "wsd_f"))
    score = score_answers(dict(enumerate(gold)), dict(enumerate(answers)))
    row = {"p": score.precision, "r": score.recall, "f": score.f1}
    scores = {f"wsd_{name}": value for name, value in row.items()}
    return scores | {f"spans_{key}_per_type": {"WSD": row} for key in sorted(shown_keys)}


def make_scorer() -> Callable:
    return score_examples
