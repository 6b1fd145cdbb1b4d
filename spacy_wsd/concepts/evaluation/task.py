"""Word similarity, scored by the rules of SemEval-2017 Task 2."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from scipy.stats import pearsonr, spearmanr

from ...errors import WSDError
from ...files import read_text
from ..pairs import read_pairs


class SimilaritySet(NamedTuple):
    langs: str
    pairs: list[tuple[str, str]]
    gold: list[float]


def read_sets(folder: Path, split: str) -> dict[str, SimilaritySet]:
    """The task's `trial` or `test` sets: the monolingual ones, and then the rest."""
    sets = {}
    for path in sorted(folder.glob(f"*.{split}.data.txt"), key=lambda p: (len(p.name), p.name)):
        langs = path.name.partition(".")[0]
        gold = read_text(path.with_name(f"{langs}.{split}.gold.txt")).split()
        pairs = [(row[0], row[1]) for row in read_pairs(path)]
        if len(gold) != len(pairs):
            raise WSDError(f"{path} has {len(pairs)} pairs and {len(gold)} scores. Fetch it again.")
        sets[langs] = SimilaritySet(langs, pairs, [float(score) for score in gold])
    if not sets:
        raise WSDError(f"{folder} has no *.{split}.data.txt. Run the workflow's fetch step.")
    return sets


def task_score(gold: Sequence[float], scores: Sequence[float]) -> float:
    """The harmonic mean of Pearson's and Spearman's correlations, or 0 unless both are positive."""
    if len(set(scores)) < 2:
        return 0.0
    r, rho = pearsonr(gold, scores)[0], spearmanr(gold, scores)[0]
    return float(2 * r * rho / (r + rho)) if min(r, rho) > 0 else 0.0


def global_scores(scores: Mapping[str, float]) -> dict[str, float]:
    """The means of the best four monolingual sets, and of the best six cross-lingual ones."""

    def best(crossing: bool, count: int) -> float:
        own = sorted(score for langs, score in scores.items() if ("-" in langs) == crossing)
        return float(numpy.mean(own[-count:]))

    return {"monolingual": best(False, 4), "cross-lingual": best(True, 6)}
