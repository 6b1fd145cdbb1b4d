"""Compare variants of a config's head on development data: SE07 and held-out SemCor.

    python benchmarks/ablation.py [--config configs/en.cfg] [VARIANT ...]

It needs the workflow's `encode` step. All variants share one copy of the features in memory, and
each trains on one core, without the suggester. Results are added to results/ablation-CONFIG.json.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy
import srsly
import typer
from spacy.language import Language
from spacy.util import fix_random_seed, load_config, load_model_from_config, minibatch, registry
from thinc.api import Config, set_dropout_rate

from spacy_wsd.corpora.training import create_corpus
from spacy_wsd.encoding.cache import passages_of
from spacy_wsd.layers.block import Choices
from spacy_wsd.layers.gloss_head import GlossHead
from spacy_wsd.layers.softmax import group_loss, group_softmax, group_starts
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.choices import join_choices
from spacy_wsd.pipeline.gold import Gold
from spacy_wsd.pipeline.weights import Weights
from spacy_wsd.workflow.report import percent, write_results

PRIOR_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0)
VARIANTS = Path(__file__).with_name("variants.yml")


@dataclass
class Data:
    config: Config
    semcor: list[Choices]
    examples: list[Choices]
    dev: dict[str, list[Choices]]
    seen: numpy.ndarray


_data: Data  # Forked workers inherit it.


def read(nlp: Language, inventory: Inventory, name: str) -> list[Choices]:
    corpus = create_corpus([f"corpus/{name}.spacy"], "cache/features", by_sentence=True)
    return [
        Gold.from_example(example, "senses", inventory).choices(inventory, passage)
        for example in corpus(nlp)
        for _, passage in passages_of([example.predicted], lambda docs: ())
    ]


def epochs(items: list[Choices], size: int) -> Iterator[Choices]:
    while True:
        yield from map(join_choices, minibatch(random.sample(items, len(items)), size))


def accuracy(model: Any) -> dict[str, float]:
    """On polysemous targets. The subsets are of both development sets together."""
    columns = []
    for name, parts in _data.dev.items():
        for batch in map(join_choices, minibatch(parts, 64)):
            assert batch.gold is not None
            shares, starts = (
                group_softmax(model.predict(batch), batch.lengths),
                group_starts(batch.lengths),
            )
            best = numpy.lexsort((-shares, batch.owners))[starts]
            seen = numpy.logical_or.reduceat(batch.gold & _data.seen[batch.senses], starts)
            is_se07 = numpy.full(len(starts), name == "semeval2007")
            columns.append([batch.gold[best], is_se07, ~batch.gold[starts], ~seen])
    right, is_se07, non_first, unseen = numpy.concatenate(columns, axis=1)
    masks = {"se07": is_se07, "held_out": ~is_se07, "non_first": non_first, "unseen": unseen}
    return {name: percent(float(right[mask].mean())) for name, mask in masks.items()}


def train(job: tuple[str, dict[str, Any]]) -> tuple[str, dict[str, Any]]:
    name, variant = job
    fix_random_seed(variant.get("seed", 0))
    changes = {"components": {"bert_wsd": {"model": variant.get("model", {})}}}
    config = _data.config.merge({**changes, "training": variant.get("training", {})}).interpolate()
    model = registry.resolve({"model": config["components"]["bert_wsd"]["model"]})["model"]
    items = _data.semcor + (_data.examples if variant.get("examples", True) else [])
    if base := config["initialize"]["components"]["bert_wsd"].get("sense_table"):
        model.head.share_table(Weights.pretrained(base).blocks["head"])
    model.fit(join_choices(b) for b in minibatch((c for c in items if len(c.lengths)), 32))
    training = config["training"]
    optimizer = registry.resolve({"optimizer": training["optimizer"]})["optimizer"]
    set_dropout_rate(model, training["dropout"])
    for batch in islice(epochs(items, training["batcher"]["size"]), training["max_steps"]):
        assert batch.gold is not None
        scores, backprop = model.begin_update(batch)
        backprop(group_loss(scores, batch.lengths, batch.gold)[1])
        model.finish_update(optimizer)
        optimizer.step_schedules()
    results = {}
    for weight in PRIOR_WEIGHTS if isinstance(model.head, GlossHead) else ["none"]:
        model.head.config["prior_weight"] = weight
        results[str(weight)] = accuracy(model)
    return name, results


def load(config: Path) -> None:
    global _data
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    inventory = Inventory.from_disk(Path("corpus/heldout.inventory"))
    semcor, examples = (read(nlp, inventory, name) for name in ("semcor-train", "examples"))
    dev = {name: read(nlp, inventory, name) for name in ("semeval2007", "semcor-heldout")}
    seen = numpy.zeros(len(inventory), bool)
    seen[numpy.concatenate([choices.senses[choices.gold] for choices in semcor])] = True
    _data = Data(load_config(config), semcor, examples, dev, seen)


def main(
    variants: list[str] | None = typer.Argument(None, help="Names in variants.yml. Default: all."),
    config: Path = Path("configs/en.cfg"),
) -> None:
    known = srsly.read_yaml(VARIANTS)[config.stem]
    jobs = [(name, known[name]) for name in variants or known]
    load(config)
    output = Path(f"results/ablation-{config.stem}.json")
    results = srsly.read_json(output) if output.exists() else {}
    with get_context("fork").Pool(os.cpu_count()) as pool:
        for name, rows in pool.imap_unordered(train, jobs):
            results[name] = rows
            write_results(output, results)
            print(name, *rows.items(), sep="\n  ", flush=True)


if __name__ == "__main__":
    typer.run(main)
