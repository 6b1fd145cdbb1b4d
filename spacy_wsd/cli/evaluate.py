"""`spacy-wsd evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.formats import is_corpus, read_corpus
from ..corpora.keys import read_key, unpadded
from ..errors import WSDError
from ..evaluation.breakdown import error_lines
from ..evaluation.outcomes import Outcome, predict_outcomes
from ..evaluation.summary import comparison_line, score_lines
from ..lexicon.inventory import Inventory
from ..pipeline.loading import find_component, load_pipeline
from ..targets.target import SENSES_KEY, Target, tagged_targets
from .common import GpuOption, KeyOption, ModelOption


def _key_targets(path: Path, inventory: Inventory) -> list[Target]:
    """A lexical sample's ids start with the lemma. Otherwise only sense keys tell the lexelt."""
    key = read_key(path)
    if all("%" in sense for senses in key.values() for sense in senses):
        key = read_key(path, inventory)
    targets = []
    for instance, senses in key.items():
        sense = next(iter(senses))
        lexelt = inventory.lexelt_for(sense, "") if sense in inventory else instance.split(".")[0]
        targets.append(Target((), lexelt, instance, tuple(senses)))
    return targets


def _key_outcomes(targets: list[Target], gold: Path, path: Path) -> list[Outcome]:
    answers = {unpadded(instance): senses for instance, senses in read_key(path).items()}
    found = [answers.get(unpadded(target.id), {}) for target in targets]
    if not any(found):
        raise WSDError(f"{path} answers no instance of {gold}. Check that they are of one set.")
    return [
        Outcome(target, tuple(senses), weights=tuple(senses.values()))
        for target, senses in zip(targets, found, strict=True)
    ]


def evaluate(
    gold: Annotated[Path, Argument(help="A gold key, or a tagged corpus.")],
    answers: Annotated[
        Path | None, Argument(help="A system's key. Without one, the model answers.")
    ] = None,
    other: Annotated[
        Path | None, Argument(help="Another system's key, to compare with the bootstrap.")
    ] = None,
    key: KeyOption = None,
    raw: Annotated[bool, Option("--raw", help="Give the model running text, unmarked.")] = False,
    errors: Annotated[bool, Option("--errors", help="List the errors by lexelt.")] = False,
    model: ModelOption = "en",
    gpu_id: GpuOption = -1,
) -> None:
    """Score keys or a model: any gold sense counts, and several answers share the credit."""
    if answers and raw:
        raise WSDError("--raw says how the model reads the corpus. Leave out the system's key.")
    nlp = load_pipeline(model, gpu_id)
    inventory = find_component(nlp).inventory
    if is_corpus(gold):
        docs = list(read_corpus(gold, inventory, key, nlp))
        targets = [t for doc in docs for t in tagged_targets(doc.spans.get(SENSES_KEY, ()))]
    elif answers:
        targets = _key_targets(gold, inventory)
    else:
        raise WSDError(f"{gold} is no corpus. If it is a gold key, name a system's key after it.")
    if not targets:
        raise WSDError(f"{gold} has no gold senses. Name a tagged corpus or its key.")
    if answers:
        systems = [_key_outcomes(targets, gold, path) for path in (answers, other) if path]
    elif any(sense in inventory for target in targets for sense in target.senses):
        systems = [predict_outcomes(nlp, docs, raw)]
    else:
        raise WSDError(
            f"The model {model!r} knows none of the senses of {gold}. Name one that was trained "
            "on them, with --model; `spacy-wsd train` makes it."
        )
    for path, outcomes in zip((answers, other), systems, strict=False):
        title = [str(path)] if other else []
        print(*title, *score_lines(outcomes, inventory), sep="\n")
        if errors:
            print("", *error_lines(outcomes), sep="\n")
    if other:
        print(comparison_line(*systems))
