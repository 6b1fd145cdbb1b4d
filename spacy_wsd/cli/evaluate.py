"""`spacy-wsd evaluate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.formats import is_corpus, read_corpus
from ..corpora.keys import KEY_FORMATS, full_id, read_answers, read_key
from ..corpora.lexical_sample import is_later_head
from ..corpora.senseval import is_lexical_sample, read_instances
from ..errors import WSDError, require_choice
from ..evaluation.breakdown import error_lines
from ..evaluation.outcomes import Outcome, predict_outcomes
from ..evaluation.summary import comparison_line, score_lines
from ..lexicon.inventory import Inventory
from ..pipeline.loading import find_component, load_pipeline, shipped_for
from ..targets.target import SENSES_KEY, Target, tagged_targets
from .common import GpuOption, KeyOption, LangOption, MinConfidenceOption, ModelOption, SensesOption


def _key_targets(path: Path, inventory: Inventory, key_format: str) -> list[Target]:
    """A lexical sample's ids start with the lemma. Otherwise only sense keys tell the lexelt."""
    key = read_key(path, key_format=key_format)
    if all("%" in sense for senses in key.values() for sense in senses):
        key = read_key(path, inventory, key_format=key_format)
    targets = []
    for instance, senses in key.items():
        if sense := next(iter(senses), None):
            known = sense in inventory
            lexelt = inventory.lexelt_for(sense, "") if known else instance.split(".")[0]
            targets.append(Target((), lexelt, instance, tuple(senses)))
    return targets


def _names(targets: list[Target], gold: Path) -> dict[str, str]:
    """Each target's id, under every name that a key may give it."""
    names = {target.id: target.id for target in targets}
    if len(names) < len(targets):
        raise WSDError(
            f"The targets of {gold} share ids, so no key can answer them. Give each one."
        )
    if is_lexical_sample(gold):
        instances = (found for found in read_instances(gold) if found.id in names)
        names |= {full_id(found.item, found.id): found.id for found in instances}
    return names


def _key_outcomes(targets: list[Target], gold: Path, path: Path) -> list[Outcome]:
    answers, ignored = read_answers(path, _names(targets, gold))
    if not answers:
        raise WSDError(f"{path} answers no instance of {gold}. Check that they are of one set.")
    if ignored:
        print(
            f"Lines skipped, with no sense or no gold instance: {len(ignored):,}. "
            f"The first is {ignored[0]}.",
            file=sys.stderr,
        )
    found = (answers.get(target.id, {}) for target in targets)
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
    key_format: Annotated[
        str,
        Option(help="Of a gold key: all-words (id, senses), senseval (item, id, senses), auto."),
    ] = "auto",
    raw: Annotated[bool, Option("--raw", help="Give the model running text, unmarked.")] = False,
    errors: Annotated[bool, Option("--errors", help="List the errors by lexelt.")] = False,
    min_confidence: MinConfidenceOption = None,
    senses: SensesOption = None,
    model: ModelOption = None,
    lang: LangOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score keys or a model: any gold sense counts, and several answers share the credit."""
    if answers and raw:
        raise WSDError("--raw says how the model reads the corpus. Leave out the system's key.")
    if answers and min_confidence is not None:
        raise WSDError("--min-confidence is for the model's answers. Leave out the system's key.")
    require_choice("--key-format", key_format, KEY_FORMATS)
    lexical_sample = is_lexical_sample(gold)

    def is_scored(target: Target) -> bool:
        return not (lexical_sample and is_later_head(target.id))

    nlp = load_pipeline(model, gpu_id, min_confidence=min_confidence, senses=senses, lang=lang)
    inventory = find_component(nlp).inventory
    if is_corpus(gold):
        docs = list(read_corpus(gold, inventory, key, nlp))
        tagged = (t for doc in docs for t in tagged_targets(doc.spans.get(SENSES_KEY, ())))
        targets = list(filter(is_scored, tagged))
    elif answers:
        targets = _key_targets(gold, inventory, key_format)
    else:
        raise WSDError(f"{gold} is no corpus. If it is a gold key, name a system's key after it.")
    if not targets:
        raise WSDError(f"{gold} has no gold senses. Name a tagged corpus or its key.")
    if answers:
        systems = [_key_outcomes(targets, gold, path) for path in (answers, other) if path]
    elif any(sense in inventory for target in targets for sense in target.senses):
        systems = [[found for found in predict_outcomes(nlp, docs, raw) if is_scored(found.target)]]
    else:
        raise WSDError(
            f"The model {model or shipped_for(lang)!r} knows none of the senses of {gold}. Name "
            "one that was trained on them, with --model; `spacy-wsd train` makes it."
        )
    for path, outcomes in zip((answers, other), systems, strict=False):
        title = [str(path)] if other else []
        print(*title, *score_lines(outcomes, inventory), sep="\n")
        if errors:
            print("", *error_lines(outcomes), sep="\n")
    if other:
        print(comparison_line(*systems))
