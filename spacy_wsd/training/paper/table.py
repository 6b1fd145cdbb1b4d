"""All runs of an experiment, on every core, and their rows in a results file."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import srsly
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ...cache import cached
from ...encoding.runtimes import thread_count
from ...evaluation.breakdown import set_of
from ...evaluation.report import percent
from ...evaluation.significance import paired_bootstrap
from ...files import digest
from ..own_data import targets_of
from ..variants import VARIANTS
from .experiment import Experiment, Run

BASELINE = "most frequent sense"
DEV_SET = "semeval2007"

_experiment: Experiment  # In a worker.


def _start_worker(experiment: Experiment) -> None:
    global _experiment
    _experiment = experiment
    threadpool_limits(1)


def _run(variant: str, seed: int, path: Path) -> Run:
    def write(scratch: Path) -> None:
        srsly.write_json(scratch, _experiment.run(variant, seed))

    return cached(path, write, srsly.read_json)


def _row(runs: Sequence[Run], sets: list[str]) -> dict[str, Any]:
    credits = numpy.array([run["credits"] for run in runs])
    names = numpy.array(sets)
    shares = {name: credits[:, names == name].mean(axis=1) for name in dict.fromkeys(sets) if name}
    overall = credits.mean(axis=1)
    if DEV_SET in shares:  # The paper's last column: the plain mean of the test sets.
        overall = numpy.mean([share for name, share in shares.items() if name != DEV_SET], axis=0)
    row: dict[str, Any] = {"score": percent(overall.mean()), "seeds": list(map(percent, overall))}
    row["sets"] = {name: percent(share.mean()) for name, share in shares.items()}
    if runs[0].get("epochs"):
        row["epochs"] = [run["epochs"] for run in runs]
    if runs[0].get("layer_weights"):
        weights = numpy.mean([run["layer_weights"] for run in runs], axis=0)
        row["layer_weights"] = weights.round(3).tolist()
    return row


def _p_value(runs: Sequence[Run], rival: Run, sets: list[str]) -> float:
    """Of the mean credit of the seeds, on the test targets together."""
    credits = numpy.array([numpy.mean([run["credits"] for run in runs], axis=0), rival["credits"]])
    credits = credits[:, numpy.array(sets) != DEV_SET]
    return round(paired_bootstrap(credits.tolist(), (credits >= 0).tolist()).p, 4)


def run_rows(
    experiment: Experiment, variants: Sequence[str], seeds: int, context: str, key: str, runs: Path
) -> dict[str, Any]:
    """Each run's answers are kept in `runs`, so an interrupted experiment goes on where it was.

    key (str): Identifies the data and its vectors.
    """
    paths = {
        (variant, seed): runs
        / f"{digest(key, VARIANTS[variant], seed, experiment.max_epochs)}.json"
        for variant in reversed(variants)  # The slowest first.
        for seed in range(1 if variant == "1nn" else seeds)
    }
    done = defaultdict(list)
    workers = min(thread_count(), len(paths))
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(experiment,)) as pool:
        jobs = {job: pool.submit(_run, *job, path) for job, path in paths.items()}
        for (variant, _), job in tqdm(jobs.items(), desc=f"Training in {context}", unit="run"):
            done[variant].append(job.result())
    tested = targets_of([example.reference for example in experiment.test])
    sets = [set_of(target.id) for target in tested]
    rows = {BASELINE: _row([experiment.most_frequent_sense()], sets)}
    for variant in variants:
        rows[f"{variant}, {context}"] = row = _row(done[variant], sets)
        if variant != "1nn":
            row["p_against_1nn"] = _p_value(done[variant], done["1nn"][0], sets)
    return rows
