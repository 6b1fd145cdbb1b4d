"""ALL's marked targets under other inventories, each against WordNet 3.0 on the same targets.

    python benchmarks/lexicons.py en modern oewn:2024 omw-en:1.4

wn must have the lexicons that are named. Each adds its row to results/lexicons.json.
"""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy
import typer
from spacy.tokens import Doc

from spacy_wsd import WSDError, to_wn
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.encoding.passage import Passage
from spacy_wsd.evaluation.report import write_results
from spacy_wsd.layers.choices import make_choices
from spacy_wsd.layers.classifier import Scored
from spacy_wsd.lexicon.wn_lexicon import open_lexicon
from spacy_wsd.pipeline.choices import decide
from spacy_wsd.pipeline.component import BertWSD
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.pipeline.user_senses import with_senses
from spacy_wsd.targets.target import Target

RESULTS = Path("results/lexicons.json")


def answers(
    component: BertWSD, docs: Sequence[Doc], passages: Sequence[tuple[int, Passage]]
) -> dict[str, str]:
    """By the targets' ids. The encoder's `passages` serve every inventory."""
    bundle, model, found = component.bundle, component.model, {}
    marked = [gold_targets(doc) for doc in docs]
    for i, passage in passages:
        targets = [
            target for target in marked[i] if passage.start <= target.tokens[0] < passage.end
        ]
        places, choices = make_choices(bundle.inventory, passage, targets)
        scores, asked = numpy.empty(0), [targets[place] for place in places]
        if asked:
            scores = model.with_topic(model.score(choices)[0], docs[i], passage, asked, choices)
        scored = Scored(i, passage, targets, places, choices, scores)
        for prediction in decide(bundle, docs[i], scored):
            found[prediction.target.id] = prediction.target.senses[0]
    return found


def right_senses(targets: Sequence[Target], lexicon: str) -> dict[str, set[str]]:
    """In the lexicon's ids, for the targets of which it has a key."""
    if lexicon == "modern":
        return {target.id: set(target.senses) for target in targets}
    wordnet, ids = open_lexicon(lexicon), {}
    for key in {key for target in targets for key in target.senses}:
        with suppress(WSDError):
            if sense := to_wn(key, wordnet):
                ids[key] = sense.id
    right = {target.id: {ids[key] for key in target.senses if key in ids} for target in targets}
    return {target: senses for target, senses in right.items() if senses}


def main(model: str, lexicons: list[str]) -> None:
    baseline = find_component(load_pipeline(model))
    docs = list(read_corpus(Path("corpus/ALL.spacy"), baseline.inventory))
    targets = [target for doc in docs for target in gold_targets(doc)]
    passages = list(baseline.model.passages(docs))
    before = answers(baseline, docs, passages)
    was_right = {target.id: before.get(target.id) in target.senses for target in targets}
    for lexicon in lexicons:
        component = find_component(load_pipeline(model))
        bundle, start = component.bundle, time.process_time()
        if lexicon == "modern":
            component.bundle = with_senses(bundle, lexicon)
        else:
            component.use_lexicon(lexicon)
        seconds = time.process_time() - start
        after, right = answers(component, docs, passages), right_senses(targets, lexicon)
        row = {
            "targets": len(right),
            "wordnet": round(100 * sum(was_right[t] for t in right) / len(right), 2),
            "score": round(100 * sum(after.get(t) in right[t] for t in right) / len(right), 2),
            "load_cpu_seconds": round(seconds, 1),
        }
        results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
        results[f"{model}, {lexicon}"] = row
        write_results(RESULTS, results)
        print(model, lexicon, row, flush=True)


if __name__ == "__main__":
    typer.run(main)
