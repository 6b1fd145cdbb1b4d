"""A store of enwik8 against labels: its pages' synsets, and three heuristics' annotations.

    python benchmarks/concept_labels.py STORE [WIKIDATA.json.bz2 WIKIDATA-SYNSETS.tsv]

The store must be built without Wikidata. Results go to results/concept-labels.json.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from spacy_wsd.concepts.settings import SOURCES
from spacy_wsd.concepts.store.corpus import read_corpus
from spacy_wsd.concepts.store.reader import Store
from spacy_wsd.concepts.wikipedia.wikidata import read_item_synsets, read_wikidata
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.files import read_text
from spacy_wsd.pretrained import shipped_inventory

DATA = Path(__file__).parent / "data"

Row = dict[str, float]


def labels(name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_text(DATA / name).splitlines()[2:]]


def row(labelled: int, verdicts: list[bool]) -> Row:
    precision = percent(sum(verdicts) / len(verdicts))
    return {"labelled": labelled, "given": len(verdicts), "precision": precision}


def judge_synsets(store: Store, right: Mapping[str, list[str]]) -> Row:
    concepts = list(filter(None, map(store.find, right)))
    return row(len(concepts), [c.synset in right[c.name] for c in concepts if c.synset])


def judge_annotations(store: Store) -> dict[str, Row]:
    """Of the labelled annotations, those that the store has."""
    sample, found = labels("annotations.tsv"), set()
    starts = defaultdict(set)
    for _, title, start, *_ in sample:
        starts[title].add(int(start))
    for title, _, rows in (article for shard in read_corpus(store) for article in shard):
        for start, _, concept, source in rows.tolist() if title in starts else ():
            if start in starts[title]:
                found.add((SOURCES[source], title, str(start), store.concept(concept).name))
    results = {}
    for name in dict.fromkeys(label[0] for label in sample):
        own = [label for label in sample if label[0] == name]
        results[f"`{name}`"] = row(
            len(own), [x[5] == "right" for x in own if tuple(x[:4]) in found]
        )
    return results


def main(
    folder: Path,
    wikidata: Annotated[Path | None, typer.Argument()] = None,
    item_synsets: Annotated[Path | None, typer.Argument()] = None,
) -> None:
    store, results = Store(folder), {}
    for part in "development", "test":
        right = {
            title: ids.split() for title, own, ids in labels("page-synsets.tsv") if own == part
        }
        results[f"Pages' synsets, {part}"] = judge_synsets(store, right)
    if wikidata and item_synsets:
        table, names = read_item_synsets(item_synsets), shipped_inventory().synset_ids
        items = read_wikidata(wikidata, "en")
        right = {item.title: [names[table[item.id]]] for item in items if item.id in table}
        results["Titles' synsets, by Wikidata"] = judge_synsets(store, right)
    results |= judge_annotations(store)
    print(*results.items(), sep="\n")
    write_results(Path("results/concept-labels.json"), results)


if __name__ == "__main__":
    typer.run(main)
