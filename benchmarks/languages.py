"""Score `xx` outside English: `python benchmarks/languages.py assets/multilingual`.

The folder has SemEval-2013 Task 12. All covered languages also get the model-labelled sentences in
data/language-samples.tsv, as raw text. Results go to results/languages.json.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_wsd.corpora.marking import gold_targets, marked_copy
from spacy_wsd.corpora.multilingual import read_multilingual
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.files import read_text
from spacy_wsd.lexicon.interlingual import offset_of
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.lexicon.open_wordnets.catalogue import LANGUAGES
from spacy_wsd.lexicon.open_wordnets.priors import synset_tags
from spacy_wsd.pipeline.loading import find_component, load_pipeline

SAMPLES = Path(__file__).with_name("data") / "language-samples.tsv"
MARK = re.compile(r"\[([^|]+)\|(\w+)\]")
SURE = 0.7


def answer_at(doc: Doc, start: int, inventory: Inventory) -> tuple[list[int], float]:
    """The synsets of the word at a character, best first, and the confidence in that."""
    span = doc.char_span(start, start + 1, alignment_mode="expand")
    if not span or not span[0]._.sense:
        return [], 0.0
    numbers = (inventory.sense_numbers[sense] for sense, _ in span[0]._.sense_candidates)
    return [int(inventory.sense_synsets[i]) for i in numbers], span[0]._.sense_confidence


def judge(synsets: Sequence[int], right: Sequence[bool]) -> dict[str, bool]:
    commonest = max(
        range(len(right)), key=lambda i: (synset_tags()[synsets[i]], -synsets[i]), default=0
    )
    return {"score": any(right[:1]), "baseline": any(right[commonest:][:1]), "ceiling": any(right)}


def summary(rows: Sequence[dict[str, Any]]) -> dict[str, float]:
    shares = {key: percent(mean(row[key] for row in rows)) for key in rows[0]}
    return {"targets": len(rows), **shares}


def task_rows(nlp: Language, references: Sequence[Doc], raw: bool) -> Iterator[dict[str, Any]]:
    inventory = find_component(nlp).inventory
    texts = (doc.text if raw else marked_copy(doc, nlp.vocab) for doc in references)
    for reference, doc in zip(references, nlp.pipe(texts), strict=True):
        for target in gold_targets(reference):
            synsets, confidence = answer_at(doc, reference[target.tokens[0]].idx, inventory)
            row = judge(synsets, [offset_of(inventory.ili(i)) in target.senses for i in synsets])
            yield row | {
                "answered": bool(synsets),
                "confidence": confidence,
                "sure": confidence >= SURE,
                "sure_and_right": confidence >= SURE and row["score"],
            }


def sample_rows(nlp: Language) -> Iterator[dict[str, Any]]:
    lines, inventory = defaultdict(list), find_component(nlp).inventory
    for lang, line in (row.split("\t") for row in read_text(SAMPLES).splitlines()[1:]):
        lines[lang].append(line)
    right = {mark: synsets for mark, *synsets in map(str.split, lines["="])}
    for line in lines[str(nlp.lang)]:
        doc = nlp(MARK.sub(r"\1", line))
        for mark in MARK.finditer(line):
            synsets, _ = answer_at(doc, len(MARK.sub(r"\1", line[: mark.start()])), inventory)
            yield judge(synsets, [inventory.synset_ids[i] in right[mark[2]] for i in synsets])


def main(
    task: Path,
    model: str = "xx",
    development: bool = False,
    langs: str = ",".join(LANGUAGES),
    output: Path = Path("results/languages.json"),
) -> None:
    results: dict[str, dict[str, Any]] = {}
    shared = None  # The languages use one encoder, which loads once.
    for lang in langs.split(","):
        nlp = load_pipeline(model, lang=lang)
        layer, inventory = (
            find_component(nlp).model.get_ref("encoder"),
            find_component(nlp).inventory,
        )
        shared = layer.attrs["encoder"] = shared or layer.attrs["encoder"]
        found = results[lang] = {"lexelts": len(inventory.lexelts), "senses": len(inventory)}
        found["sample"] = summary(list(sample_rows(nlp)))
        if (path := task / f"{lang}.jsonl").exists():
            references = list(read_multilingual(path, development))
            for name in ("marked", "raw"):
                found[name] = summary(list(task_rows(nlp, references, name == "raw")))
        print(lang, found, flush=True)
    write_results(output, results)


if __name__ == "__main__":
    typer.run(main)
