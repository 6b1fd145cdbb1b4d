"""Compare ways to tune a frozen model, each for the same few steps, on development data.

    python benchmarks/tuning.py [VARIANT ...]

It needs the corpora of the workflow `tuned`. Results are added to results/ablation-tuning.json.
"""

from pathlib import Path
from typing import Any

import numpy
import srsly
import typer
from ablation import VARIANTS, ranked, read
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.pipeline.component import BertWSD
from spacy_wsd.training.trainer import Trainer

CONFIG, OUTPUT = Path("configs/en-fast-tuned.cfg"), Path("results/ablation-tuning.json")
DEVELOPMENT = ("semeval2007", "masc-dev")  # The frozen models have seen all of SemCor.
STEPS = 120


def accuracy(component: BertWSD, examples: list[Example]) -> dict[str, float]:
    """On the polysemous targets, and on those whose sense is not the first."""
    inventory, rows = component.inventory, []
    for example in examples:
        targets = gold_targets(example.reference)
        for target, candidates in zip(targets, ranked(component, example), strict=True):
            if len(candidates) > 1:
                first = inventory.sense_ids[inventory.candidates(target.lexelt)[0]]
                rows.append([candidates[0][0] in target.senses, first not in target.senses])
    right, non_first = numpy.array(rows).T
    return {"all": percent(right.mean()), "non_first": percent(right[non_first].mean())}


def train(variant: dict[str, Any]) -> dict[str, float]:
    training = {"max_steps": STEPS, "optimizer": {"learn_rate": {"warmup_steps": STEPS // 10}}}
    config = load_config(CONFIG).merge({"training": training}).merge(variant.get("config", {}))
    nlp = load_model_from_config(config, auto_fill=True)
    trainer = Trainer(config, read(nlp, *variant.get("corpora", ["words-semcor"])))
    trainer.train(variant.get("steps", STEPS))
    return accuracy(trainer.component, read(nlp, *DEVELOPMENT, by_sentence=False))


def main(variants: list[str] | None = typer.Argument(None, help="Default: all.")) -> None:
    known = srsly.read_yaml(VARIANTS)["tuning"]
    results = srsly.read_json(OUTPUT) if OUTPUT.exists() else {}
    for name in variants or known:
        results[name] = train(known[name])
        write_results(OUTPUT, results)
        print(name, results[name], flush=True)


if __name__ == "__main__":
    typer.run(main)
