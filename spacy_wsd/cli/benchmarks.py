"""The commands for sense-tagged corpora: `predict`, `evaluate` and `convert`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.docbin import write_docs
from ..corpora.formats import is_corpus, read_corpus
from ..corpora.keys import Key, read_key, write_key
from ..corpora.raganato import read_raganato
from ..errors import WSDError
from ..evaluation.breakdown import first_sense_outcomes, subsets
from ..evaluation.outcomes import Outcome, predict_outcomes, run_pipeline, score_outcomes
from ..pipeline.loading import find_component, load_pipeline
from ..targets.target import SENSES_KEY, Target, tagged_targets
from .common import GpuOption, ModelOption

KeyOption = Annotated[Path | None, Option(help="The gold key, if it is not beside the XML.")]
OutputOption = Annotated[Path, Option("--output", "-o", dir_okay=False, help="The file to write.")]


def predict(
    data: Annotated[Path, Argument(help="An all-words X.data.xml.")],
    output: OutputOption,
    model: ModelOption = "en",
    gpu_id: GpuOption = -1,
) -> None:
    """Answer a benchmark's marked targets, in the official key format."""
    nlp = load_pipeline(model, gpu_id)
    component = find_component(nlp)
    docs = run_pipeline(nlp, list(read_raganato(data, component.inventory, None)))
    targets = (t for doc in docs for t in tagged_targets(doc.spans[component.cfg["spans_key"]]))
    answers = {target.id: target.senses for target in targets}
    write_key(output, answers)
    print(f"Wrote {len(answers):,} answers to {output}.", file=sys.stderr)


def _match(targets: list[Target], answers: Key, gold: Path, path: Path) -> list[Outcome]:
    if not any(target.id in answers for target in targets):
        raise WSDError(f"{path} answers no instance of {gold}. Check that they are of one set.")
    return [Outcome(target, answers.get(target.id, ())) for target in targets]


def evaluate(
    gold: Annotated[Path, Argument(help="A gold key, or a corpus: X.data.xml or X.spacy.")],
    answers: Annotated[
        Path | None, Argument(help="A system's key. Without one, the model answers.")
    ] = None,
    key: KeyOption = None,
    raw: Annotated[bool, Option("--raw", help="Give the model running text, unmarked.")] = False,
    model: ModelOption = "en",
    gpu_id: GpuOption = -1,
) -> None:
    """Score a key or a model: any gold sense counts, and several answers share the credit."""
    if answers and raw:
        raise WSDError("--raw says how the model reads the corpus. Leave out the system's key.")
    nlp = load_pipeline(model, gpu_id)
    inventory = find_component(nlp).inventory
    if is_corpus(gold):
        docs = list(read_corpus(gold, inventory, key))
        targets = [t for doc in docs for t in tagged_targets(doc.spans.get(SENSES_KEY, ()))]
    elif answers:
        # Labels that are no sense keys belong to no inventory that we could check them against.
        keyed = all("%" in sense for senses in read_key(gold).values() for sense in senses)
        targets = [
            Target((), inventory.lexelt_of(inventory.sense_numbers[s[0]]) if keyed else "", i, s)
            for i, s in read_key(gold, inventory if keyed else None).items()
        ]
    else:
        raise WSDError(f"{gold} is no corpus. If it is a gold key, name a system's key after it.")
    if not targets:
        raise WSDError(f"{gold} has no gold senses. Name a tagged corpus or its key.")
    if answers:
        outcomes = _match(targets, read_key(answers), gold, answers)
    else:
        outcomes = predict_outcomes(nlp, docs, raw)
    known = any(target.lexelt for target in targets)
    print(f"{'':18}{'targets':>8}{'P':>7}{'R':>7}{'F1':>7}" + known * f"{'first sense':>13}")
    for name, part in (subsets(outcomes, inventory) if known else {"all": outcomes}).items():
        score, first = score_outcomes(part), score_outcomes(first_sense_outcomes(part, inventory))
        figures = "".join(f"{100 * x:7.1f}" for x in (score.precision, score.recall, score.f1))
        print(f"{name:18}{score.total:8}{figures}" + known * f"{100 * first.f1:13.1f}")


def convert(
    corpus: Annotated[
        Path, Argument(help="An all-words X.data.xml, or SemCor's folder or a file.")
    ],
    output: OutputOption,
    key: KeyOption = None,
    model: ModelOption = "en",
) -> None:
    """Write a corpus as Docs with gold doc.spans["senses"], checked against the model's senses."""
    inventory = find_component(load_pipeline(model)).inventory
    count = write_docs(output, read_corpus(corpus, inventory, key))
    print(f"Wrote {count:,} documents to {output}.", file=sys.stderr)
