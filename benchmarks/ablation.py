"""Compare variants of a config's head on development data: SE07 and held-out SemCor.

    python benchmarks/ablation.py [--config configs/en.cfg] [VARIANT ...]

It needs the workflow's `encode` step. Each variant trains on one core, without the suggester.
Results are added to results/ablation-CONFIG.json.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Span, SpanGroup
from spacy.training import Example
from spacy.util import load_config, load_model_from_config
from thinc.api import Config
from threadpoolctl import threadpool_limits

from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.encoding.runtimes import thread_count
from spacy_wsd.evaluation.report import percent, senses_in, write_results
from spacy_wsd.pipeline.component import BertWSD
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.targets.target import SENSES_KEY
from spacy_wsd.training.corpus import create_corpus
from spacy_wsd.training.trainer import Trainer

PRIOR_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0)
TRAIN = ("semcor-train", "examples")
INVENTORY = "corpus/heldout.inventory"
VARIANTS = Path(__file__).with_name("variants.yml")


def read(nlp: Language, *names: str, by_sentence: bool = True) -> list[Example]:
    paths = [f"corpus/{name}.spacy" for name in names]
    return list(create_corpus(paths, "cache/features", by_sentence)(nlp))


def teach(examples: Sequence[Example], share: float) -> None:
    """Mix `en-frozen`'s probabilities into the gold senses, as soft targets."""
    nlp = load_pipeline("en-frozen")
    teacher = find_component(nlp)
    for example, lesson in zip(examples, read(nlp, *TRAIN), strict=True):
        reference, spans, scores = example.reference, [], []
        targets = gold_targets(reference)
        for target, candidates in zip(targets, ranked(teacher, lesson), strict=True):
            weights = {sense: share * probability for sense, probability in candidates}
            for sense in target.senses:
                weights[sense] = weights.get(sense, 0) + (1 - share) / len(target.senses)
            for sense, weight in weights.items():
                for start, end in target.parts:
                    spans.append(
                        Span(reference, start, end, sense, kb_id=target.lexelt, span_id=target.id)
                    )
                    scores.append(min(weight, 1))
        attrs = reference.spans[SENSES_KEY].attrs | {"scores": scores}
        reference.spans[SENSES_KEY] = SpanGroup(reference, spans=spans, attrs=attrs)


def ranked(component: BertWSD, example: Example) -> Iterator[Sequence[tuple[str, float]]]:
    """For each gold target, its senses and their probabilities, best first."""
    targets = gold_targets(example.reference)
    (predictions,) = component.answer([example.predicted], {0: targets})
    found = {prediction.target.tokens: prediction.candidates for prediction in predictions}
    return (found.get(target.tokens, ()) for target in targets)


def accuracy(component: BertWSD, dev: dict[str, list[Example]], seen: set[str]) -> dict[str, float]:
    """On polysemous targets. The subsets are of both development sets together."""
    inventory, rows = component.inventory, []
    for name, examples in dev.items():
        for example in examples:
            targets = gold_targets(example.reference)
            for target, candidates in zip(targets, ranked(component, example), strict=True):
                if len(candidates) > 1:
                    first = inventory.sense_ids[inventory.candidates(target.lexelt)[0]]
                    gold, is_se07 = set(target.senses), name == "semeval2007"
                    rows.append(
                        [candidates[0][0] in gold, is_se07, first not in gold, not gold & seen]
                    )
    right, is_se07, non_first, unseen = numpy.array(rows).T
    masks = {"se07": is_se07, "held_out": ~is_se07, "non_first": non_first, "unseen": unseen}
    return {name: percent(float(right[mask].mean())) for name, mask in masks.items()}


def variant_config(path: Path, variant: dict[str, Any]) -> Config:
    component = {"model": variant.get("model", {}), "frozen": []}
    changes = {"components": {"bert_wsd": component}, "training": variant.get("training", {})}
    config = load_config(path).merge(changes | {"system": {"seed": variant.get("seed", 0)}})
    start = config["initialize"]["components"]["bert_wsd"]
    start["inventory"] = INVENTORY
    if variant.get("own_table"):
        del start["sense_table"]
    return config


def train(path: Path, variant: dict[str, Any]) -> dict[str, Any]:
    threadpool_limits(1)
    config = variant_config(path, variant)
    nlp = load_model_from_config(config, auto_fill=True)
    examples = read(nlp, *TRAIN)
    dev = {name: read(nlp, name, by_sentence=False) for name in ("semeval2007", "semcor-heldout")}
    if share := variant.get("teacher"):
        teach(examples, share)
    config["components"]["bert_wsd"]["frozen"] = ["suggester"]  # After reading the shared cache.
    trainer = Trainer(config, examples)
    trainer.train(config["training"]["max_steps"])
    component, results = trainer.component, {}
    seen = senses_in([Path("corpus/semcor-train.spacy")], component.inventory)
    for weight in PRIOR_WEIGHTS:
        component.model.head.config["prior_weight"] = weight
        results[str(weight)] = accuracy(component, dev, seen)
    return results


def main(
    variants: list[str] | None = typer.Argument(None, help="Names in variants.yml. Default: all."),
    config: Path = Path("configs/en.cfg"),
) -> None:
    known = srsly.read_yaml(VARIANTS)[config.stem]
    output = Path(f"results/ablation-{config.stem}.json")
    results = srsly.read_json(output) if output.exists() else {}
    with ProcessPoolExecutor(thread_count()) as pool:
        jobs = {name: pool.submit(train, config, known[name]) for name in variants or known}
        for name, job in jobs.items():
            results[name] = job.result()
            write_results(output, results)
            print(name, *results[name].items(), sep="\n  ", flush=True)


if __name__ == "__main__":
    typer.run(main)
