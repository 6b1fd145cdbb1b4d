"""A model's figures on a benchmark, as a small JSON file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..corpora.formats import read_corpus
from ..evaluation.breakdown import first_sense_outcomes, subsets
from ..evaluation.calibration import calibration_error, coverage_curve
from ..evaluation.outcomes import (
    Outcome,
    doc_outcomes,
    predict_outcomes,
    run_pipeline,
    score_outcomes,
)
from ..files import atomic
from ..lexicon.inventory import Inventory
from ..pipeline.loading import find_component, load_pipeline
from ..targets.target import NON_TARGETS_KEY, SENSES_KEY


def percent(share: float) -> float:
    return round(100 * float(share), 1)


def senses_in(paths: Iterable[Path], inventory: Inventory) -> set[str]:
    docs = (doc for path in paths for doc in read_corpus(path, inventory))
    return {span.label_ for doc in docs for span in doc.spans[SENSES_KEY]}


def write_results(path: Path, results: dict[str, Any]) -> None:
    with atomic(path) as scratch:
        srsly.write_json(scratch, results)


def _report(nlp: Language, references: Sequence[Doc], seen: set[str]) -> dict[str, Any]:
    inventory = find_component(nlp).inventory
    outcomes = predict_outcomes(nlp, references)
    raw = subsets(predict_outcomes(nlp, references, raw=True), inventory, seen)

    def has_right_lexelt(outcome: Outcome) -> bool:
        lexelts = (inventory.lexelt_of(inventory.sense_numbers[s]) for s in outcome.answer)
        return outcome.target.lexelt in lexelts

    ambiguous = [o for o in outcomes if len(inventory.candidates(o.target.lexelt)) > 1]
    return {
        "subsets": {
            name: {
                "targets": len(part),
                "first_sense": percent(score_outcomes(first_sense_outcomes(part, inventory)).f1),
                "marked": percent(score_outcomes(part).f1),
                "raw": percent(score_outcomes(raw[name]).recall),
            }
            for name, part in subsets(outcomes, inventory, seen).items()
        },
        "raw_right_lexelt": percent(sum(map(has_right_lexelt, raw["all"])) / len(outcomes)),
        "calibration_error": round(calibration_error(outcomes), 3),
        "calibration_error_polysemous": round(calibration_error(ambiguous), 3),
        "coverage": coverage_curve(raw["all"]),
    }


def evaluate(
    model: str, corpus: Path, output: Path, gpu_id: int = -1, runtime: str = "auto"
) -> None:
    """Score a model on ALL, with marked targets and as raw text."""
    nlp = load_pipeline(model, gpu_id, runtime)
    inventory = find_component(nlp).inventory
    seen = senses_in(corpus.glob("semcor-*.spacy"), inventory)
    results = _report(nlp, list(read_corpus(corpus / "ALL.spacy", inventory)), seen)
    write_results(output, results)
    print(f"{'':20}{'targets':>12}{'first sense':>12}{'marked':>12}{'raw text':>12}")
    for name, row in results["subsets"].items():
        print(f"{name:20}" + "".join(f"{value:12}" for value in row.values()))
    print(f"Expected calibration error: {results['calibration_error']}")


def evaluate_sample(model: str, corpus: Path, output: Path, gpu_id: int = -1) -> None:
    """Score a model on a lexical sample's raw text, and count senses given to known non-targets."""
    nlp = load_pipeline(model, gpu_id)
    references = list(read_corpus(corpus, find_component(nlp).inventory))
    outcomes: list[Outcome] = []
    tagged = stray = 0
    for reference, doc in zip(references, run_pipeline(nlp, references, raw=True), strict=True):
        outcomes += doc_outcomes(reference, doc)
        words = reference.spans.get(NON_TARGETS_KEY, ())
        ruled_out = {i for word in words for i in range(word.start_char, word.end_char)}
        tagged += len(doc.spans[SENSES_KEY])
        stray += sum(span.start_char in ruled_out for span in doc.spans[SENSES_KEY])
    score = score_outcomes(outcomes)
    results = {
        "targets": score.total,
        "found": percent(score.answered / score.total),
        "right": percent(score.recall),
        "tagged": tagged,
        "inside_other_words": percent(stray / max(tagged, 1)),
    }
    write_results(output, results)
    print(results)
