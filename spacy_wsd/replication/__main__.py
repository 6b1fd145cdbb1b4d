"""`python -m spacy_wsd.replication`: the rows of one of the paper's tables, for one corpus."""

from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.tokens import Doc

from ..cli.common import GpuOption, run
from ..corpora.formats import read_corpus
from ..corpora.own_labels import has_own_labels, inventory_of_labels
from ..encoding.encoder import Encoder
from ..errors import WSDError, require_choice
from ..evaluation.breakdown import set_of
from ..files import digest
from ..lexicon.inventory import Inventory
from ..own_model.config import VARIANTS
from ..own_model.data import targets_of
from ..pipeline.loading import use_device
from ..pretrained import shipped_inventory
from ..workflow.report import write_results
from .features import Sentence, load_sentences
from .protocols import Experiment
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
    frozen = Encoder(encoder, revision, context, runtime=runtime)
    senses = Inventory.from_disk(inventory) if inventory else shipped_inventory()
    wanted = genres.replace(",", " ").split()
    splits = [_read(paths, senses, wanted) for paths in (train, [dev] if dev else [], [test])]
    train_docs = _docs(splits[0])
    if has_own_labels(train_docs[0]):
        senses = inventory_of_labels(train_docs)
    if len(train) > 1 and not dev:
        raise WSDError("Holding out needs one --train file. Give one, or name a --dev file.")

    def load(split: Split) -> list[Sentence]:
        return [
            sentence
            for name, docs in split.items()
            for sentence in load_sentences(
                docs, senses, frozen, cache / "features", Path(name).name
            )
        ]

    train_part, dev_part, test_part = map(load, splits)
    experiment = Experiment(senses, train_docs, train_part, dev_part or None, test_part, max_epochs)
    content = [[(d.text, repr(targets_of([d]))) for d in _docs(split)] for split in splits]
    key = digest(frozen.fingerprint, context, senses.name, content)
    rows = run_rows(experiment, chosen, seeds, context, key, cache / "runs")
    write_results(output, (srsly.read_json(output) if output.exists() else {}) | rows)
    for name, row in rows.items():
        print(f"{name:22}{row['score']:6}", *(f" {k} {v}" for k, v in row["sets"].items()))


app = typer.Typer(add_completion=False)
app.command()(replicate)
run(app)
