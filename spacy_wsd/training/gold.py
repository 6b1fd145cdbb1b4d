"""What an Example teaches, on the tokens of its predicted Doc."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, SpanGroup
from spacy.training import Example

from ..corpora.documents import require_senses
from ..corpora.marking import gold_targets
from ..encoding.cached import location_of
from ..errors import WSDError
from ..layers.lesson import Lesson
from ..lexicon.inventory import Inventory
from ..targets.exercises import Label
from ..targets.features import NAME, OTHER
from ..targets.target import (
    NAME_LABEL,
    NON_TARGETS_KEY,
    SENSES_KEY,
    TARGETS_KEY,
    Target,
    marked_targets,
)

# A Doc that points into the feature cache cannot change, so its lesson serves every epoch.
_LESSONS: WeakKeyDictionary[Doc, tuple[Inventory, str, Lesson]] = WeakKeyDictionary()


def _aligned(example: Example, tokens: Sequence[int]) -> tuple[int, ...]:
    reference, predicted = example.reference, example.predicted
    if len(reference) == len(predicted) and all(
        reference[i].idx == predicted[i].idx for i in tokens
    ):
        return tuple(tokens)
    return tuple(sorted({int(j) for i in tokens for j in example.alignment.y2x[i]}))


def _soft_targets(example: Example, group: SpanGroup) -> dict[tuple[int, str], float]:
    """From the group's `scores`, which as in spancat has a probability for each span."""
    if "scores" not in group.attrs:
        return {}
    scores = group.attrs["scores"]
    if len(scores) != len(group) or not all(0 <= score <= 1 for score in scores):
        raise WSDError(
            f"doc.spans[{group.name!r}] of a training Doc has {len(group)} spans. Give its "
            'attrs["scores"] a probability for each, or remove that.'
        )
    return {
        (tokens[0], span.label_): float(score)
        for span, score in zip(group, scores, strict=True)
        if (tokens := _aligned(example, range(span.start, span.end)))
    }


def _read_lesson(example: Example, key: str, inventory: Inventory) -> Lesson:
    # The suggester has no label for a token that is neither tagged nor ruled out.
    labels: dict[int, Label] = {}
    for span in example.reference.spans.get(NON_TARGETS_KEY, ()):
        label = NAME if span.label_ == NAME_LABEL else OTHER
        labels.update(dict.fromkeys(_aligned(example, range(span.start, span.end)), label))
    for target in marked_targets(example.reference.spans.get(TARGETS_KEY, ())):
        if tokens := _aligned(example, target.tokens):  # A lexelt without a sense teaches it too.
            labels[tokens[0]] = Target(tokens, target.lexelt)
    group = example.reference.spans.get(key if key in example.reference.spans else SENSES_KEY)
    if group is None:
        return Lesson(labels=labels)
    targets = []
    for target in gold_targets(example.reference, key):
        require_senses(target.senses, inventory, f"doc.spans[{key!r}] of a training Doc")
        lexelt = inventory.lexelt_for(target.senses[0], target.lexelt)
        if tokens := _aligned(example, target.tokens):
            targets.append(Target(tokens, lexelt, target.id, target.senses))
    if not group.attrs.get("senses_only"):
        labels |= {target.tokens[0]: target for target in targets}
    running_text = group.attrs.get("running_text", True)
    return Lesson(targets, labels, running_text, _soft_targets(example, group))


def lesson_of(example: Example, key: str, inventory: Inventory) -> Lesson:
    if location_of(example.predicted) is None:
        return _read_lesson(example, key, inventory)
    known = _LESSONS.get(example.reference)
    if known is None or known[0] is not inventory or known[1] != key:
        known = _LESSONS[example.reference] = inventory, key, _read_lesson(example, key, inventory)
    return known[2]
