"""Score models on MASC's development part as raw text: `python benchmarks/genres.py assets/masc`.

Results go to results/genres.json.
"""

from collections import defaultdict
from pathlib import Path

import typer

from spacy_wsd.corpora.masc import read_masc
from spacy_wsd.evaluation.outcomes import Outcome, predict_outcomes, score_outcomes
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.pipeline.loading import load_pipeline
from spacy_wsd.pretrained import shipped_inventory
from spacy_wsd.targets.target import SENSES_KEY

WORDS = 1500  # Of each document, or else a few long ones would be most of it.


def main(
    masc: Path,
    models: str = "en,en-fast,en-large,en-frozen,en-fast-frozen",
    output: Path = Path("results/genres.json"),
) -> None:
    docs = list(read_masc(masc, shipped_inventory(), "development", WORDS))
    groups = (doc.spans[SENSES_KEY] for doc in docs)
    genres = {span.id_: group.attrs["genre"] for group in groups for span in group}
    results: dict[str, dict[str, float]] = defaultdict(dict)
    for model in models.split(","):
        outcomes = predict_outcomes(load_pipeline(model), docs, raw=True)
        parts: dict[str, list[Outcome]] = defaultdict(list, all=outcomes)
        for outcome in outcomes:
            parts[genres[outcome.target.id]].append(outcome)
        for genre, part in sorted(parts.items()):
            results[genre] |= {"targets": len(part), model: percent(score_outcomes(part).recall)}
        print(model, results["all"][model], flush=True)
    write_results(output, results)


if __name__ == "__main__":
    typer.run(main)
