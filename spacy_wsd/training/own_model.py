"""Train, score and package a pipeline in one folder."""

import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..corpora.docbin import write_docs
from ..errors import WSDError
from ..evaluation.breakdown import error_lines, first_sense_outcomes
from ..evaluation.outcomes import doc_outcomes, score_outcomes
from ..evaluation.summary import score_lines
from ..files import atomic
from ..pipeline.loading import find_component
from .corpus import create_corpus
from .own_data import targets_of
from .variants import BATCH_SENTENCES

OUTPUTS = ("model", "config.cfg", "train.spacy", "dev.spacy", "scores.json", "report.txt")

_LEAST_STEPS = 300  # However few the examples, the suggester needs about this many.


def _spacy_train(config: Config, folder: Path, steps: int, gpu_id: int, output: Path) -> Language:
    """The last step is kept, so the held-out examples choose nothing and their score is fair."""
    from spacy.cli.train import train

    config["training"].update(max_steps=steps, eval_frequency=steps)
    with atomic(folder / "config.cfg") as scratch:
        config.to_disk(scratch, interpolate=False)
    train(folder / "config.cfg", output, use_gpu=gpu_id)
    return spacy.load(output / "model-last")


def _steps(docs: Sequence[Doc], epochs: int) -> int:
    return max(_LEAST_STEPS, epochs * len(targets_of(docs)) // BATCH_SENTENCES)


def _score(nlp: Language, config: Config) -> tuple[dict[str, float], list[str]]:
    settings = config["corpora"]["dev"]
    examples = list(create_corpus(settings["paths"], settings["cache"])(nlp))
    docs = nlp.pipe(example.predicted for example in examples)
    outcomes = [
        o for e, doc in zip(examples, docs, strict=True) for o in doc_outcomes(e.reference, doc)
    ]
    inventory = find_component(nlp).inventory
    score, first = map(score_outcomes, (outcomes, first_sense_outcomes(outcomes, inventory)))
    scores = {"wsd_p": score.precision, "wsd_r": score.recall, "wsd_f": score.f1}
    lines = [*score_lines(outcomes, inventory), "", *error_lines(outcomes)]
    return scores | {"first_sense_f": first.f1}, lines


def train_pipeline(
    config: Config,
    train: Sequence[Doc],
    dev: Sequence[Doc],
    retrain: bool,
    folder: Path,
    epochs: int,
    gpu_id: int,
) -> list[str]:
    """Write `folder`/model, and return the report on `dev`. With `retrain`, it learns `dev` too."""
    write_docs(folder / "train.spacy", train)
    write_docs(folder / "dev.spacy", dev)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        nlp = _spacy_train(config, folder, _steps(train, epochs), gpu_id, Path(scratch, "part"))
        scores, report = _score(nlp, config)
        if retrain:
            config["corpora"]["train"]["paths"].append(str(folder / "dev.spacy"))
            steps = _steps([*train, *dev], epochs)
            nlp = _spacy_train(config, folder, steps, gpu_id, Path(scratch, "all"))
    nlp.meta.update(
        version="0.1.0", performance=scores, requirements=[f"spacy-wsd>={version('spacy-wsd')}"]
    )
    with atomic(folder / "model") as scratch_model:
        nlp.to_disk(scratch_model)
    with atomic(folder / "scores.json") as scratch_scores:
        srsly.write_json(scratch_scores, scores)
    with atomic(folder / "report.txt") as scratch_report:
        scratch_report.write_text("\n".join([*report, ""]), encoding="utf-8")
    return report


def package_pipeline(folder: Path, name: str) -> Path:
    """Build a wheel of `folder`/model, in `folder`."""
    from spacy.cli.package import package

    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        package(folder / "model", Path(scratch), name=name, create_sdist=False, create_wheel=True)
        wheel = next(Path(scratch).glob("*/dist/*.whl"), None)
        if wheel is None:
            raise WSDError(
                f"The pipeline is in {folder / 'model'}, but its wheel could not be built. That "
                "needs a package index: check the network, or pass --no-package."
            )
        return wheel.replace(folder / wheel.name)
