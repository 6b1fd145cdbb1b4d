"""Subsets of a corpus's targets that are worth a figure of their own."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ..lexicon.inventory import Inventory
from .outcomes import Outcome

_POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


def first_sense_outcomes(outcomes: Sequence[Outcome], inventory: Inventory) -> list[Outcome]:
    """The baseline that always answers a lexelt's first sense."""
    return [
        Outcome(
            outcome.target,
            tuple(inventory.sense_ids[i] for i in inventory.candidates(outcome.target.lexelt)[:1]),
        )
        for outcome in outcomes
    ]


def subsets(
    outcomes: Sequence[Outcome], inventory: Inventory, seen: Collection[str] | None = None
) -> dict[str, list[Outcome]]:
    """All, each set (ids like `senseval2.d000.s000.t000`), each POS, and the hard cases.

    seen: The senses of the training corpus, if known.
    """
    sets, pos, hard = defaultdict(list), defaultdict(list), defaultdict(list)
    for outcome, first in zip(outcomes, first_sense_outcomes(outcomes, inventory), strict=True):
        target = outcome.target
        if target.id.count(".") == 3:
            sets[target.id.partition(".")[0]].append(outcome)
        pos[target.lexelt[-1:]].append(outcome)
        if not first.right:
            hard["non-first senses"].append(outcome)
        if seen is not None and not any(sense in seen for sense in target.senses):
            hard["unseen senses"].append(outcome)
            if not any(inventory.sense_ids[i] in seen for i in inventory.candidates(target.lexelt)):
                hard["unseen lexelts"].append(outcome)
    by_pos = {name: pos[letter] for letter, name in _POS_NAMES.items() if letter in pos}
    return {"all": list(outcomes), **sets, **by_pos, **dict(sorted(hard.items()))}
