"""How often a sense wins when it is known only from a glossary.

For each lexelt of SE07, one sense that occurs there and is not the first is taken out of WordNet,
and added back from its bare definition. Results go to results/added-senses.json.
"""

import random
import tempfile
from pathlib import Path

import srsly

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.evaluation.outcomes import predict_outcomes, score_outcomes
from spacy_wsd.evaluation.report import percent, write_results
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.pipeline.user_senses import with_inventory
from spacy_wsd.targets.target import SENSES_KEY, tagged_targets


def main() -> None:
    nlp = load_pipeline("en")
    component = find_component(nlp)
    wordnet = component.inventory
    docs = list(read_corpus(Path("corpus/semeval2007.spacy"), wordnet))
    targets = [target for doc in docs for target in tagged_targets(doc.spans[SENSES_KEY])]
    random.Random(0).shuffle(targets)
    chosen = {
        target.lexelt: wordnet.sense(target.senses[0])
        for target in targets
        if wordnet.sense_numbers[target.senses[0]] != wordnet.candidates(target.lexelt)[0]
    }
    ids = {sense.id for sense in chosen.values()}

    def accuracy() -> dict[str, float]:
        outcomes = [o for o in predict_outcomes(nlp, docs) if o.target.lexelt in chosen]
        added = [o for o in outcomes if ids.intersection(o.target.senses)]
        others = [o for o in outcomes if not ids.intersection(o.target.senses)]
        return {
            "added_targets": len(added),
            "added": percent(score_outcomes(added).recall),
            "other_targets": len(others),
            "others": percent(score_outcomes(others).recall),
        }

    results = {"in WordNet": accuracy()}
    kept = (row for row in wordnet.sense_rows() if row.id not in ids)
    reduced = Inventory.from_rows("reduced", wordnet.synset_rows(), kept, wordnet.exceptions)
    component.bundle = with_inventory(component.bundle, reduced)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            {"lemma": sense.lemma, "pos": sense.pos, "id": sense.id, "definition": sense.gloss}
            for sense in chosen.values()
        ]
        srsly.write_jsonl(Path(scratch, "glossary.jsonl"), rows)
        component.add_senses(Path(scratch, "glossary.jsonl"))
    results["from a glossary"] = accuracy()
    write_results(Path("results/added-senses.json"), results)
    print(results)


if __name__ == "__main__":
    main()
