"""A store's scores on SemEval-2017 Task 2, by each method, and with word vectors."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy.util import is_package

from ...evaluation.report import percent, write_results
from ..similarity import Concepts
from ..store.index import INDEX
from ..store.reader import CORPUS, Store
from ..vectors.embeddings import from_word_vectors
from .task import SimilaritySet, global_scores, read_sets, task_score


def score_sets(
    concepts: Concepts, sets: Mapping[str, SimilaritySet], method: str
) -> dict[str, Any]:
    """A pair is covered if both of its words have a concept."""
    scores, coverage = {}, {}
    for name, (langs, pairs, gold) in sets.items():
        matches = list(concepts.compare(pairs, langs, method))
        scores[name] = task_score(gold, [match.score for match in matches])
        coverage[name] = percent(sum(bool(m.first and m.second) for m in matches) / len(pairs))
    return {"scores": scores, "coverage": coverage}


def _systems(folder: Path, word_vectors: str) -> Iterator[tuple[str, Concepts, str]]:
    from ..store.weights import write_lengths, write_pages

    concepts, store = Concepts(folder), Store(folder)
    yield from ((method, concepts, method) for method in ("explicit", "embedded", "blended"))
    concepts._stand_ins = False
    for method in "explicit", "embedded":
        yield f"{method}, without stand-ins", concepts, method
    yield "blended, without a store", Concepts(), "blended"
    if not (is_package(word_vectors) or Path(word_vectors).exists()):
        print(f"Warning: {word_vectors} is not installed, so its row is left out.", file=sys.stderr)
        return
    # A build with word vectors would differ only in the pages' vectors.
    titles = [store.concept(page).name for page in range(len(store.pages))]
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "store")
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(CORPUS, INDEX))
        write_pages([from_word_vectors(word_vectors)(titles)], copy)
        write_lengths(copy)
        yield "embedded, word vectors", Concepts(copy), "embedded"


def evaluate_similarity(
    concepts: Path, sets: Path, output: Path, word_vectors: str = "en_core_web_md"
) -> None:
    """Score the 15 test sets."""
    test, results = read_sets(sets, "test"), {}
    for name, system, method in _systems(concepts, word_vectors):
        row = score_sets(system, test, method)
        scores = row["scores"] | global_scores(row["scores"])
        results[name] = row | {"scores": {key: round(x, 3) for key, x in scores.items()}}
        print(f"{name:30}", *(f"{key} {x:.3f}" for key, x in scores.items()), flush=True)
    write_results(output, results)
