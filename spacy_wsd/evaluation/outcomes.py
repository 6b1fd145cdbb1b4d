"""What a pipeline answers for each gold target of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..corpora.marking import marked_copy
from ..pipeline.extensions import sense_confidence, sense_score
from ..pipeline.loading import find_component
from ..targets.target import SENSES_KEY, Target, tagged_targets
from .scoring import Score, answers_at, credit


@dataclass(frozen=True)
class Outcome:
    target: Target  # With its gold senses.
    answer: tuple[str, ...]
    probability: float | None = None
    weights: tuple[float, ...] = ()  # Of each sense in `answer`, if they differ.
    confidence: float | None = None

    @property
    def credit(self) -> float:
        return credit(self.target.senses, self.answer, self.weights)

    @property
    def right(self) -> bool:
        return not set(self.answer).isdisjoint(self.target.senses)


def run_pipeline(nlp: Language, references: Sequence[Doc], raw: bool = False) -> Iterator[Doc]:
    """Annotate each reference's text alone, or a copy of its tokens with the targets marked."""
    key = find_component(nlp).cfg["targets_key"]
    inputs = (doc.text if raw else marked_copy(doc, nlp.vocab, key) for doc in references)
    docs = nlp.pipe(inputs, batch_size=4)
    return iter(tqdm(docs, total=len(references), desc="Predicting", unit="doc", delay=2))


def doc_outcomes(reference: Doc, doc: Doc, key: str = SENSES_KEY) -> Iterator[Outcome]:
    targets = tagged_targets(reference.spans.get(SENSES_KEY, ()))
    for target, answer in zip(targets, answers_at(targets, reference, doc, key), strict=True):
        start = reference[target.tokens[0]].idx
        span = doc.char_span(start, start + 1, alignment_mode="expand")
        if span is None:
            yield Outcome(target, answer)
        else:
            yield Outcome(target, answer, sense_score(span[0]), (), sense_confidence(span[0]))


def predict_outcomes(nlp: Language, references: Sequence[Doc], raw: bool = False) -> list[Outcome]:
    key = find_component(nlp).cfg["spans_key"]
    pairs = zip(references, run_pipeline(nlp, references, raw), strict=True)
    return [outcome for reference, doc in pairs for outcome in doc_outcomes(reference, doc, key)]


def score_outcomes(outcomes: Sequence[Outcome]) -> Score:
    answered = [outcome for outcome in outcomes if outcome.answer]
    return Score(sum(outcome.credit for outcome in answered), len(answered), len(outcomes))
