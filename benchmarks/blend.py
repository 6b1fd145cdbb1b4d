"""The similarity methods against their neighbours, on development data only.

    python benchmarks/blend.py STORE assets/similarity EN-RG-65.txt wordsim353-combined.tab

Results go to results/blend.json.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

import typer

from spacy_wsd import Concepts
from spacy_wsd.concepts.evaluation.similarity import score_sets
from spacy_wsd.concepts.evaluation.task import SimilaritySet, read_sets
from spacy_wsd.concepts.pairs import read_pairs
from spacy_wsd.concepts.vectors.blend import Recipe
from spacy_wsd.evaluation.report import write_results

CHANGES: dict[str, dict[str, Any]] = {
    "as shipped": {},
    "the word at weight 1": {"word": 1.0},
    "without the concept's name": {"name": 0.0},
    "without shared hypernyms": {"taxonomy": 0.0},
    "four synsets": {"synsets": 4},
    "without Wikipedia's vectors": {"wikipedia": 0.0},
    "Wikipedia's vectors at weight 0.5": {"wikipedia": 0.5},
    "without Wikipedia's candidates": {"titles": 0},
}


def english_set(path: Path) -> SimilaritySet:
    rows = read_pairs(path)
    return SimilaritySet("en", [(a, b) for a, b, _ in rows], [float(row[2]) for row in rows])


def systems(store: Path) -> Iterator[tuple[str, Concepts, str]]:
    concepts = Concepts(store)
    for title, change in CHANGES.items():
        concepts._blender.recipe = replace(Recipe(), **change)
        yield f"blended, {title}", concepts, "blended"
    for method in "explicit", "embedded":
        for stand_ins, title in (True, "as shipped"), (False, "without stand-ins"):
            concepts._stand_ins = stand_ins
            yield f"{method}, {title}", concepts, method


def main(store: Path, semeval: Path, rg65: Path, wordsim353: Path) -> None:
    trial = read_sets(semeval, "trial")
    others = {"RG-65": english_set(rg65), "WordSim-353": english_set(wordsim353)}
    results = {}
    for title, concepts, method in systems(store):
        scores = score_sets(concepts, trial | others, method)["scores"]
        row = {
            "Trial, monolingual": mean(scores[name] for name in trial if "-" not in name),
            "Trial, cross-lingual": mean(scores[name] for name in trial if "-" in name),
            **{name: scores[name] for name in others},
        }
        results[title] = {name: round(score, 3) for name, score in row.items()}
        print(title, results[title])
    write_results(Path("results/blend.json"), results)


if __name__ == "__main__":
    typer.run(main)
