"""From the model's scores to predictions: senses, their probabilities and a confidence."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy
from spacy.tokens import Doc

from ..bundle.model import Bundle
from ..layers.block import Array, Block
from ..layers.classifier import Scored
from ..layers.contest import rescore
from ..layers.softmax import group_best, group_softmax, group_starts
from ..targets.target import Target
from .annotations import Prediction


@dataclass(frozen=True)
class Limits:
    """Below either, the component gives no sense."""

    probability: float = 0.0
    confidence: float = 0.0


NO_LIMITS = Limits()


def _fits(fit: Block | None, scored: Scored, scores: Array) -> list[float]:
    """For each target, the probability that one of its senses is right."""
    if fit is None:
        return [1.0] * len(scored.targets)
    fits, choices = numpy.full(len(scored.targets), fit.config["unscored"]), scored.choices
    if "matches" in choices.notes:
        best = group_best(scores, choices.lengths)
        listed = choices.inventory.frequencies[choices.senses[best]] >= 0
        fits[numpy.array(scored.places)[listed]] = fit.predict(
            choices.notes["matches"][best[listed]]
        )
    return fits.tolist()


def decide(
    bundle: Bundle, doc: Doc, scored: Scored, limits: Limits = NO_LIMITS
) -> list[Prediction]:
    """A prediction for each of a passage's targets that has a known lexelt."""
    scores = rescore(bundle.blocks, doc, scored, scored.scores / bundle.temperature)
    inventory, lengths = scored.choices.inventory, scored.choices.lengths
    probabilities = (
        group_softmax(scores.astype("float64"), lengths).round(6).tolist() if scored.places else []
    )
    scorable = numpy.isfinite(scores).tolist()
    starts = dict(zip(scored.places, group_starts(lengths).tolist(), strict=True))
    fits = _fits(bundle.blocks.get("fit"), scored, scores)
    predictions = []
    for place, target in enumerate(scored.targets):
        numbers = inventory.candidates(target.lexelt)
        senses = inventory.sense_ids[numbers.start : numbers.stop]
        if not senses:
            continue
        candidates = [(senses[0], 1.0)] if len(senses) == 1 else []
        if place in starts:
            options = enumerate(senses, starts[place])
            candidates = [(sense, probabilities[i]) for i, sense in options if scorable[i]]
            candidates.sort(key=lambda candidate: -candidate[1])
        # A back-off to the first sense has no probability, so it meets no threshold.
        sense, probability = candidates[0] if candidates else (senses[0], 0.0)
        chance = probability if candidates else 1 / len(senses)
        confidence = round(target.probability * fits[place] * chance, 6)
        is_sure = probability >= limits.probability and confidence >= limits.confidence
        answer = (sense,) if is_sure else ()
        answered = Target(target.tokens, target.lexelt, target.id, answer, target.probability)
        predictions.append(Prediction(answered, candidates, confidence))
    return predictions


def pooled(alternatives: Iterable[Prediction]) -> list[tuple[str, float]]:
    """One ranking of senses, from the predictions for each lexelt that a word could be."""
    shares: dict[str, float] = defaultdict(float)
    for prediction in alternatives:
        target = prediction.target
        for sense, probability in prediction.candidates or [(target.senses[0], 1.0)]:
            shares[sense] += target.probability * probability
    return sorted(
        ((sense, round(share, 6)) for sense, share in shares.items()), key=lambda x: -x[1]
    )
