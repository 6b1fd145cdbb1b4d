"""What an Example teaches, on the tokens of its predicted Doc."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy.training import Example

from ..corpora.documents import require_senses
from ..encoding.passage import Passage
from ..layers.block import Choices
from ..lexicon.inventory import Inventory
from ..targets.features import NAME, OTHER
from ..targets.suggester import Label
from ..targets.target import NAME_LABEL, NON_TARGETS_KEY, Target, tagged_targets
from .choices import gold_choices


def _aligned(example: Example, tokens: Sequence[int]) -> tuple[int, ...]:
    reference, predicted = example.reference, example.predicted
    if len(reference) == len(predicted) and all(
        reference[i].idx == predicted[i].idx for i in tokens
    ):
        return tuple(tokens)
    return tuple(sorted({int(j) for i in tokens for j in example.alignment.y2x[i]}))


@dataclass(frozen=True)
class Gold:
    targets: list[Target]
    running_text: bool

    @classmethod
    def from_example(cls, example: Example, key: str, inventory: Inventory) -> "Gold":
        group = example.reference.spans.get(key)
        if group is None:
            return cls([], False)
        targets = []
        for target in tagged_targets(group):
            require_senses(target.senses, inventory, f"doc.spans[{key!r}] of a training Doc")
            lexelt = inventory.lexelt_for(target.senses[0], target.lexelt)
            if tokens := _aligned(example, target.tokens):
                targets.append(Target(tokens, lexelt, target.id, target.senses))
        return cls(targets, group.attrs.get("running_text", True))

    def choices(self, inventory: Inventory, passage: Passage) -> Choices:
        targets = [t for t in self.targets if passage.start <= t.tokens[0] < passage.end]
        return gold_choices(inventory, passage, targets, self.running_text)[1]

    def labels(self, example: Example) -> dict[int, Label]:
        """The suggester's labels. A token that is neither tagged nor ruled out has none."""
        labels: dict[int, Label] = {}
        for span in example.reference.spans.get(NON_TARGETS_KEY, ()):
            label = NAME if span.label_ == NAME_LABEL else OTHER
            labels.update(dict.fromkeys(_aligned(example, range(span.start, span.end)), label))
        return labels | {target.tokens[0]: target for target in self.targets}
