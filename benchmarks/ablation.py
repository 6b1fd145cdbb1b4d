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
from spacy.util import fix_random_seed, load_config, load_model_from_config, minibatch, registry
from thinc.api import Config, set_dropout_rate

from spacy_wsd.corpora.training import create_corpus
from spacy_wsd.encoding.cache import passages_of
from spacy_wsd.layers.block import Choices
from spacy_wsd.layers.classifier import BLOCKS, build_classifier
from spacy_wsd.layers.softmax import group_loss, group_softmax, group_starts
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.choices import join_choices
from spacy_wsd.pipeline.gold import Gold
from spacy_wsd.pipeline.weights import Weights
from spacy_wsd.workflow.report import percent, write_results

PRIOR_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0)
TRAIN = ("semcor-train", "examples")
VARIANTS = Path(__file__).with_name("variants.yml")


@dataclass
class Data:
    config: Config
    train: list[Choices]
    teacher: list[numpy.ndarray]  # For each item of `train`, the probabilities that `en` gives.
    dev: dict[str, list[Choices]]
    seen: numpy.ndarray


_data: Data  # Forked workers inherit it.


def read(config: Path, inventory: Inventory, *names: str) -> Iterator[Choices]:
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    corpus = create_corpus([f"corpus/{n}.spacy" for n in names], "cache/features", by_sentence=True)
    return (
        Gold.from_example(example, "senses", inventory).choices(inventory, passage)
        for example in corpus(nlp)
        for _, passage in passages_of([example.predicted], lambda docs: ())
    )


def epochs(count: int, size: int) -> Iterator[list[int]]:
    while True:
        yield from minibatch(random.sample(range(count), count), size)


def teach(inventory: Inventory) -> list[numpy.ndarray]:
    blocks, probabilities = Weights.pretrained("en").blocks, []
    model = build_classifier(None, *(blocks[name] for name in BLOCKS))
    for parts in minibatch(read(Path("configs/en.cfg"), inventory, *TRAIN), 96):
        batch = join_choices(parts)
        shares = group_softmax(model.predict(batch), batch.lengths)
        probabilities += numpy.split(shares, numpy.cumsum([len(p.senses) for p in parts])[:-1])
    return probabilities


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
    items, base = _data.train, config["initialize"]["components"]["bert_wsd"].get("sense_table")
    if base and not variant.get("own_table"):
        model.head.share_table(Weights.pretrained(base).blocks["head"])
    model.fit(join_choices(b) for b in minibatch((c for c in items if len(c.lengths)), 32))
    training = config["training"]
    optimizer = registry.resolve({"optimizer": training["optimizer"]})["optimizer"]
    set_dropout_rate(model, training["dropout"])
    for chosen in islice(epochs(len(items), training["batcher"]["size"]), training["max_steps"]):
        batch = join_choices(items[i] for i in chosen)
        assert batch.gold is not None
        scores, backprop = model.begin_update(batch)
        gradient = group_loss(scores, batch.lengths, batch.gold)[1]
        if share := variant.get("teacher"):
            taught = numpy.concatenate([_data.teacher[i] for i in chosen])
            soft = (group_softmax(scores, batch.lengths) - taught) / len(batch.lengths)
            gradient += share * (soft - gradient)
        backprop(gradient)
        model.finish_update(optimizer)
        optimizer.step_schedules()
    results = {}
    for weight in PRIOR_WEIGHTS:
        model.head.config["prior_weight"] = weight
        results[str(weight)] = accuracy(model)
    return name, results


def load(config: Path, with_teacher: bool) -> None:
    global _data
    inventory = Inventory.from_disk(Path("corpus/heldout.inventory"))
    items = list(read(config, inventory, *TRAIN))
    dev = {name: list(read(config, inventory, name)) for name in ("semeval2007", "semcor-heldout")}
    seen = numpy.zeros(len(inventory), bool)
    for choices in items:
        if numpy.any(choices.running_text):
            seen[choices.senses[choices.gold]] = True
    teacher = teach(inventory) if with_teacher else []
    _data = Data(load_config(config), items, teacher, dev, seen)


def main(
    variants: list[str] | None = typer.Argument(None, help="Names in variants.yml. Default: all."),
    config: Path = Path("configs/en.cfg"),
) -> None:
    known = srsly.read_yaml(VARIANTS)[config.stem]
    jobs = [(name, known[name]) for name in variants or known]
    load(config, any("teacher" in variant for _, variant in jobs))
    output = Path(f"results/ablation-{config.stem}.json")
    results = srsly.read_json(output) if output.exists() else {}
    with get_context("fork").Pool(os.cpu_count()) as pool:
        for name, rows in pool.imap_unordered(train, jobs):
            results[name] = rows
            write_results(output, results)
            print(name, *rows.items(), sep="\n  ", flush=True)


if __name__ == "__main__":
    typer.run(main)
