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
from spacy_wsd.concepts.store.reader import Store
from spacy_wsd.concepts.vectors.blend import Blender, Recipe
from spacy_wsd.evaluation.report import write_results
from spacy_wsd.files import read_text

TRANSLATIONS = Path(__file__).parent / "data/translated-words.tsv"
CHANGES: dict[str, dict[str, Any]] = {
    "as shipped": {},
    "without centring": {"centring": 0.0},
    "without the hypernym's name": {"hypernym": 0.0},
    "without shared ancestors": {"taxonomy": 0.0},
    "without the mean senses": {"all_senses": 0.0},
    "without the allowance": {"allowance": 0.0},
    "without Wikipedia's vectors": {"wikipedia": 0.0},
    "without Wikipedia's candidates": {"titles": 0},
}


def translated_sets(path: Path) -> dict[str, SimilaritySet]:
    """An English set, and its pairs in other languages where both words have translations."""
    header, *lines = (line.split("\t") for line in read_text(TRANSLATIONS).splitlines()[1:])
    words = {line[0]: dict(zip(header, line, strict=True)) for line in lines}
    rows = read_pairs(path)
    sets = {"en": SimilaritySet("en", [(a, b) for a, b, _ in rows], [float(r[2]) for r in rows])}
    rows = [row for row in rows if row[0] in words and row[1] in words]
    for langs in "de", "es", "it", "en-de", "es-it":
        pairs = [(words[a][langs[:2]], words[b][langs[-2:]]) for a, b, _ in rows]
        sets[langs] = SimilaritySet(langs, pairs, [float(row[2]) for row in rows])
    return sets


def systems(store: Path) -> Iterator[tuple[str, Concepts, str]]:
    concepts = Concepts(store)
    for method in "explicit", "embedded":
        for stand_ins, title in (True, "as shipped"), (False, "without stand-ins"):
            concepts._stand_ins = stand_ins
            yield f"{method}, {title}", concepts, method
    for title, change in CHANGES.items():
        concepts._blender = Blender(Store(store), replace(Recipe(), **change))
        yield f"blended, {title}", concepts, "blended"


def main(store: Path, semeval: Path, rg65: Path, wordsim353: Path) -> None:
    trial = read_sets(semeval, "trial")
    others = {"RG-65": translated_sets(rg65), "WordSim-353": translated_sets(wordsim353)}
    results = {}
    for title, concepts, method in systems(store):
        scores = score_sets(concepts, trial, method)["scores"]
        row = {
            "Trial, monolingual": mean(scores[name] for name in trial if "-" not in name),
            "Trial, cross-lingual": mean(scores[name] for name in trial if "-" in name),
        }
        for name, sets in others.items():
            scores = score_sets(concepts, sets, method)["scores"]
            row |= {name: scores.pop("en"), f"{name}, translated": mean(scores.values())}
        results[title] = {name: round(score, 3) for name, score in row.items()}
        print(title, results[title], flush=True)
    write_results(Path("results/blend.json"), results)


if __name__ == "__main__":
    typer.run(main)
