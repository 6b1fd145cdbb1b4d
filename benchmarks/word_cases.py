"""Try a model on a file of cases: `python benchmarks/word_cases.py [FILE] [--model en-fast]`.

A case is a line of JSON. The token at character `at` of its `text` must get a sense that starts
with one of `expect`, or none if that list is empty. Cases are counted by their `kind`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly
import typer
from spacy.language import Language

from spacy_wsd.pipeline.loading import load_pipeline

Case = dict[str, Any]
OWN_CASES = Path(__file__).with_name("data") / "word-cases.jsonl"  # Model-written and -labelled.


def failures(nlp: Language, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    """Each case that does not hold, and the sense that it got."""
    for case, doc in zip(cases, nlp.pipe(case["text"] for case in cases), strict=True):
        token = next(token for token in doc if case["at"] < token.idx + len(token))
        sense = token._.sense
        if not (sense.startswith(tuple(case["expect"])) if case["expect"] else not sense):
            yield case, sense


def main(
    file: Path = typer.Argument(OWN_CASES),
    model: str = "en",
) -> None:
    cases = list(srsly.read_jsonl(file))
    totals = Counter(case["kind"] for case in cases)
    held = totals.copy()
    for case, sense in failures(load_pipeline(model), cases):
        held[case["kind"]] -= 1
        print(f"{case['text']!r} at {case['at']}: {sense or 'no sense'}, not {case['expect']}")
    for kind in sorted(totals):
        print(f"{kind:34} {held[kind]:3} of {totals[kind]}")
    print(f"{model}: {held.total()} of {len(cases)} hold ({held.total() / len(cases):.1%})")


if __name__ == "__main__":
    typer.run(main)
