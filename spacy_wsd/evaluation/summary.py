"""Scores as lines for a terminal."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from ..lexicon.inventory import Inventory
from .breakdown import first_sense_outcomes, subsets
from .outcomes import Outcome, score_outcomes
from .significance import paired_bootstrap


def _percent(share: float) -> Decimal:
    """Halves round up, as in the official scorer: 1 of 16 is 6.3."""
    return Decimal(f"{100 * share:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP)


def score_lines(outcomes: Sequence[Outcome], inventory: Inventory) -> list[str]:
    """The first-sense baseline is shown if the gold senses are the inventory's."""
    known = 2 * sum(outcome.target.senses[0] in inventory for outcome in outcomes) > len(outcomes)
    lines = [f"{'':18}{'targets':>8}{'P':>7}{'R':>7}{'F1':>7}" + known * f"{'first sense':>13}"]
    for name, part in subsets(outcomes, inventory).items():
        score, first = score_outcomes(part), score_outcomes(first_sense_outcomes(part, inventory))
        figures = "".join(f"{_percent(x):7}" for x in (score.precision, score.recall, score.f1))
        if known or name != "non-first senses":
            lines.append(f"{name:18}{score.total:8}{figures}" + known * f"{_percent(first.f1):13}")
    return lines


def comparison_line(first: Sequence[Outcome], second: Sequence[Outcome]) -> str:
    found = paired_bootstrap(
        [[outcome.credit for outcome in system] for system in (first, second)],
        [[bool(outcome.answer) for outcome in system] for system in (first, second)],
    )
    return (
        f"F1 of the first less the second: {100 * found.value:+.1f}, 95% interval "
        f"{100 * found.low:+.1f} to {100 * found.high:+.1f}, p = {found.p:.4f} (paired bootstrap)"
    )
