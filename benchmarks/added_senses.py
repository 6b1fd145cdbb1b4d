"""Fit the weights with which added senses compete, and measure them on held-out words.

The trials are model-written glossaries and uses, senses of SE07 that are hidden from WordNet and
brought back as glossary rows, and older text in which no modern sense should win. Each figure comes
from weights that were fitted without its word. The command writes spacy_wsd/pretrained/contest.json
and results/added-senses.json, and keeps the trials in cache/. It needs the workflow's corpus/.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

import numpy
import srsly
from added_trials import GLOSSARIES, HIDDEN, MODERN_USES, OLD_TEXT, Trial, trials_of
from scipy.optimize import minimize

from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.layers.contest import FEATURES, Contest
from spacy_wsd.layers.softmax import group_loss
from spacy_wsd.pipeline.user_senses import OTHER_ENCODERS, WEIGHTS_FILE
from spacy_wsd.pretrained import FOLDER

MODELS = ("en", "en-fast")  # A frozen twin gets the same weights.
FOLDS = 5
PENALTY = 0.02  # On the square of the weights, against the sum of the trials' losses.
# Half of the uses in the glossaries' trials have the added sense. The probabilities are for a text
# in which this share has.
GLOSSARY_SHARE = 1 / 3
# Hidden senses are finer than those of a real glossary, and the head has met them. They count less.
# Old text counts more, as most uses of a common word are in an old sense.
IMPORTANCE = {GLOSSARIES: 1.0, HIDDEN: 0.5, MODERN_USES: 1.0, OLD_TEXT: 2.0}


def fit(trials: Sequence[Trial]) -> dict[str, float]:
    """The weights under which the right answers are likeliest."""
    trials = [trial for trial in trials if trial.entrants and trial.gold.any()]
    contests = [trial.entrants for trial in trials if trial.entrants]
    features = numpy.concatenate([entrants.features for entrants in contests])
    lengths = numpy.array([len(trial.gold) for trial in trials])
    gold = numpy.concatenate([t.gold[e.heirs] for t, e in zip(trials, contests, strict=True)])
    importance = numpy.repeat([IMPORTANCE[trial.kind] for trial in trials], lengths)
    # Hidden senses get a bias of their own, which is not kept.
    hidden = numpy.repeat([trial.kind == HIDDEN for trial in trials], lengths)
    features = numpy.column_stack([features, hidden * features[:, FEATURES.index("glossary")]])
    parts = [(importance == value, value) for value in set(IMPORTANCE.values())]
    starts = lengths.cumsum() - lengths

    def loss(weights: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        total, gradient = PENALTY * weights @ weights / 2, PENALTY * weights
        for rows, value in parts:
            sizes = lengths[rows[starts]]
            mean, d_scores = group_loss(features[rows] @ weights, sizes, gold[rows])
            total += value * len(sizes) * mean
            gradient += value * len(sizes) * d_scores @ features[rows]
        return total, gradient

    found = minimize(loss, numpy.zeros(features.shape[1]), jac=True, method="BFGS", tol=1e-2).x
    found[FEATURES.index("glossary")] += numpy.log(GLOSSARY_SHARE / (1 - GLOSSARY_SHARE))
    return {name: round(float(weight), 3) for name, weight in zip(FEATURES, found, strict=False)}


def held_out(trials: Sequence[Trial]) -> Iterator[tuple[Trial, numpy.ndarray | None]]:
    """Each trial with its senses' probabilities, under weights fitted on other words."""
    folds = [crc32(trial.lexelt.encode()) % FOLDS for trial in trials]
    for fold in range(FOLDS):
        contest = Contest(fit([t for t, its in zip(trials, folds, strict=True) if its != fold]))
        for trial in (t for t, its in zip(trials, folds, strict=True) if its == fold):
            yield trial, contest.predict(trial.entrants) if trial.entrants else None


def summarize(outcomes: Sequence[tuple[Trial, numpy.ndarray | None]]) -> dict[str, float | None]:
    own, others, odds = [], [], []
    for trial, probabilities in outcomes:
        right, added = trial.right, trial.added
        if trial.entrants and probabilities is not None:
            best = probabilities.argmax()
            right, added = trial.gold[best], trial.entrants.added[best]
            odds.append((probabilities[trial.entrants.added].sum(), trial.is_own))
        if trial.is_own:
            own.append(right)
        else:
            others.append(added)
    summary = {"own_uses": len(own), "won": percent(sum(own) / len(own)) if own else None}
    summary |= {"other_uses": len(others), "taken": percent(sum(others) / len(others))}
    claimed, truth = numpy.array(odds).T
    gaps = numpy.bincount(numpy.minimum(claimed * 10, 9).astype(int), claimed - truth)
    return summary | {"calibration_error": percent(abs(gaps).sum() / len(odds))}


def main() -> None:
    trials = {model: trials_of(model) for model in MODELS}
    weights = {OTHER_ENCODERS: fit([trial for model in MODELS for trial in trials[model]])}
    results = {}
    for model in MODELS:
        weights[srsly.read_json(FOLDER / model / "model.json")["encoder"]["name"]] = fit(
            trials[model]
        )
        outcomes = list(held_out(trials[model]))
        results[model] = {
            kind: summarize([pair for pair in outcomes if pair[0].kind == kind])
            for kind in IMPORTANCE
        }
    write_results(WEIGHTS_FILE, weights)
    write_results(Path("results/added-senses.json"), results)
    print(srsly.yaml_dumps(results))


if __name__ == "__main__":
    main()
