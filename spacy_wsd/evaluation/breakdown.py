"""Subsets of a corpus's targets that are worth a figure of their own."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import split_lexelt
from .outcomes import Outcome

# The start of senseval2.d000.s000.t000, or of OntoNotes' bc/cctv/00/cctv_0001/0/3/12.
_SET = re.compile(r"\w+(?=\.d\d+\.s\d+\.t\d+$)|[a-z]{2}(?=/)")
_DEVELOPMENT_SET = "semeval2007"  # It is part of ALL, and settings are chosen on it.
_POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}


def set_of(instance: str) -> str:
    """The test set or the genre that an id names, or ""."""
    match = _SET.match(instance)
    return match[0] if match else ""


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
    """All, each set or genre, each POS, and the hard cases.

    seen: The senses of the training corpus, if known.
    """
    sets, pos, hard = defaultdict(list), defaultdict(list), defaultdict(list)
    for outcome, first in zip(outcomes, first_sense_outcomes(outcomes, inventory), strict=True):
        target = outcome.target
        if name := set_of(target.id):
            sets[name].append(outcome)
        pos[split_lexelt(target.lexelt)[1]].append(outcome)
        if first.answer and not first.right:
            hard["non-first senses"].append(outcome)
        if seen is not None and not any(sense in seen for sense in target.senses):
            hard["unseen senses"].append(outcome)
            if not any(inventory.sense_ids[i] in seen for i in inventory.candidates(target.lexelt)):
                hard["unseen lexelts"].append(outcome)
    if _DEVELOPMENT_SET in sets and len(sets) > 1:
        others = (o for name, own in sets.items() if name != _DEVELOPMENT_SET for o in own)
        sets[f"all but {_DEVELOPMENT_SET}"] = list(others)
    by_pos = {name: pos[letter] for letter, name in _POS_NAMES.items() if letter in pos}
    return {"all": list(outcomes), **sets, **by_pos, **dict(sorted(hard.items()))}


def error_lines(outcomes: Sequence[Outcome]) -> list[str]:
    """Each lexelt that has errors, those with most first, and under it each confusion."""
    totals = Counter(outcome.target.lexelt for outcome in outcomes)
    errors: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        if outcome.credit < 1:
            answer = " | ".join(outcome.answer) or "no answer"
            confusion = f"{' | '.join(outcome.target.senses)} -> {answer}"
            errors[outcome.target.lexelt][confusion].append(outcome.target.id)
    counts = Counter({lexelt: sum(map(len, ids.values())) for lexelt, ids in errors.items()})
    lines = []
    for lexelt, count in counts.most_common():
        lines.append(f"{lexelt or 'unknown lexelt'}: {count} of {totals[lexelt]} wrong")
        for confusion, ids in sorted(errors[lexelt].items(), key=lambda item: -len(item[1])):
            lines.append(
                f"{len(ids):6}  {confusion}  ({' '.join(ids[:3])}{' ...' * (len(ids) > 3)})"
            )
    return lines
