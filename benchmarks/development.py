"""Compare whole models on development data: `python benchmarks/development.py [MODEL ...]`.

It needs the workflow's `convert` step. Results are added to results/development.json.
"""

from collections.abc import Iterator
from pathlib import Path

import srsly
import typer
from spacy.tokens import Doc

from spacy_wsd.corpora.documents import blank, set_gold
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.evaluation.breakdown import subsets
from spacy_wsd.evaluation.outcomes import predict_outcomes, score_outcomes
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.files import read_text
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.targets.target import Target

MODELS = ("en-frozen", "en", "en-fast-frozen", "en-fast", "en-large")
RARE = Path(__file__).parent / "data/rare-senses.tsv"
OUTPUT = Path("results/development.json")


def rare_senses(inventory: Inventory) -> Iterator[Doc]:
    """The target of each sentence stands between asterisks."""
    for line in read_text(RARE).splitlines()[2:]:
        _, sense, sentence = line.split("\t")
        doc, start = blank("en").make_doc(sentence.replace("*", "")), sentence.index("*")
        token = next(token.i for token in doc if token.idx == start)
        target = Target((token,), inventory.lexelt_for(sense, ""), "rare", (sense,))
        set_gold(doc, [target], inventory.name)
        yield doc


def score(model: str) -> dict[str, float]:
    nlp = load_pipeline(model)
    inventory = find_component(nlp).inventory
    se07, masc = (
        predict_outcomes(nlp, list(read_corpus(Path(f"corpus/{name}.spacy"), inventory)))
        for name in ("semeval2007", "masc-dev")
    )
    rare = list(rare_senses(inventory))
    parts = {
        "SE07": se07,
        "MASC": masc,
        "Pooled": se07 + masc,
        "Non-first": subsets(se07 + masc, inventory)["non-first senses"],
        "Rare": predict_outcomes(nlp, rare),
        "Rare, raw": predict_outcomes(nlp, rare, raw=True),
    }
    return {name: percent(score_outcomes(part).recall) for name, part in parts.items()}


def main(models: list[str] | None = typer.Argument(None)) -> None:
    results = srsly.read_json(OUTPUT) if OUTPUT.exists() else {}
    for model in models or MODELS:
        results[model] = score(model)
        print(model, results[model], flush=True)
        write_results(OUTPUT, results)


if __name__ == "__main__":
    typer.run(main)
