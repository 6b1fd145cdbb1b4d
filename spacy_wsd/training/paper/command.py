"""The rows of one of the paper's tables, for one corpus."""

from functools import partial
from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config

from ...cache import cached
from ...cli.common import GpuOption
from ...corpora.formats import read_corpus
from ...corpora.own_labels import has_own_labels, inventory_of_labels
from ...encoding.cached import Location
from ...errors import WSDError, require_choice
from ...evaluation.breakdown import set_of
from ...evaluation.report import write_results
from ...files import digest, protect_inputs
from ...lexicon.inventory import Inventory
from ...pipeline.loading import use_device
from ...pretrained import shipped_inventory
from ...targets.target import SENSES_KEY
from ..corpus import ExampleMaker
from ..gold import lesson_of
from ..own_data import targets_of
from ..variants import VARIANTS, paper_config
from .experiment import Experiment
from .table import run_rows

Split = dict[str, list[Doc]]  # The Docs of each file.


def _read(paths: list[Path], inventory: Inventory, genres: list[str]) -> Split:
    split = {}
    for path in paths:
        if not path.exists():
            raise WSDError(f"{path} is missing. docs/paper.md says where each corpus goes.")
        tagged = ((doc, targets_of([doc])) for doc in read_corpus(path, inventory))
        docs = [d for d, found in tagged if found and (not genres or set_of(found[0].id) in genres)]
        if not docs:
            raise WSDError(f"{path} has no targets{' in those genres' * bool(genres)}. Check it.")
        split[str(path)] = docs
        print(f"{path}: {len(targets_of(docs)):,} targets")
    return split


def _docs(split: Split) -> list[Doc]:
    return [doc for docs in split.values() for doc in docs]


def replicate(
    output: Annotated[Path, typer.Argument(help="The results file, whose other rows are kept.")],
    train: Annotated[list[Path], typer.Option()],
    test: Annotated[Path, typer.Option()],
    dev: Annotated[Path | None, typer.Option(help="Without it: hold out, then retrain.")] = None,
    context: str = "1sent+1sur",
    variants: str = ",".join(VARIANTS),
    genres: Annotated[str, typer.Option(help="Of OntoNotes, such as bc,bn.")] = "",
    inventory: Annotated[Path | None, typer.Option(help="For a corpus of sense keys.")] = None,
    encoder: str | None = None,
    revision: str | None = None,
    runtime: str = "auto",
    max_epochs: Annotated[int, typer.Option(min=1)] = 20,
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    cache: Path = Path("cache"),
    gpu_id: GpuOption = -1,
) -> None:
    """Train and score the paper's variants in one context. 1nn always runs, for the bootstrap."""
    chosen = list(dict.fromkeys(["1nn", *variants.split(",")]))
    for variant in chosen:
        require_choice("variant", variant, tuple(VARIANTS))
    use_device(gpu_id)
    protect_inputs(output, [*train, test, dev, inventory])
    senses = Inventory.from_disk(inventory) if inventory else shipped_inventory()
    wanted = genres.replace(",", " ").split()
    splits = [_read(paths, senses, wanted) for paths in (train, [dev] if dev else [], [test])]
    train_docs = _docs(splits[0])
    if has_own_labels(train_docs[0]):
        senses = inventory_of_labels(train_docs)
    if len(train) > 1 and not dev:
        raise WSDError("Holding out needs one --train file. Give one, or name a --dev file.")
    stored = cache / "inventories" / digest(senses.to_bytes())
    cached(stored, partial(Path.write_bytes, data=senses.to_bytes()), Inventory.from_disk)
    settings = {"name": encoder, "revision": revision, "context": context, "runtime": runtime}
    config = paper_config(settings, stored)
    maker = ExampleMaker(load_model_from_config(config), "bert_wsd", cache / "features")

    def locate(split: Split) -> list[tuple[Doc, Location]]:
        return [
            pair
            for name, docs in split.items()
            for pair in zip(docs, maker.encode(docs, Path(name).name, True, senses), strict=True)
        ]

    def has_choice(example: Example) -> bool:
        targets = lesson_of(example, SENSES_KEY, senses).targets
        return any(len(senses.candidates(target.lexelt)) > 1 for target in targets)

    train_part, dev_part, test_part = map(locate, splits)
    experiment = Experiment(
        config,
        senses,
        train_docs,
        [list(filter(has_choice, maker.for_training(*pair))) for pair in train_part],
        [] if dev else [maker.for_evaluation(*pair) for pair in train_part],
        [maker.for_evaluation(*pair) for pair in dev_part],
        [maker.for_evaluation(*pair) for pair in test_part],
        max_epochs,
    )
    shards = [[Path(shard).name for _, (shard, _) in part] for part in (train_part, test_part)]
    gold = [[repr(targets_of([doc])) for doc in _docs(split)] for split in splits]
    key = digest(shards, [doc.text for doc, _ in dev_part], gold, stored.name)
    rows = run_rows(experiment, chosen, seeds, context, key, cache / "runs")
    write_results(output, (srsly.read_json(output) if output.exists() else {}) | rows)
    for name, row in rows.items():
        print(f"{name:22}{row['score']:6}", *(f" {k} {v}" for k, v in row["sets"].items()))
