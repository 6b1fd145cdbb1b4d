import pytest
import spacy

from spacy_wsd.pipeline.annotations import Prediction, annotate
from spacy_wsd.targets.target import Target


@pytest.fixture(scope="session")
def tokenizer():
    return spacy.blank("en").tokenizer


@pytest.fixture(scope="session")
def predict(inventory):
    """Annotate a Doc with no model: from token numbers, such as (1, 4), to a sense.

    A target at token `i` has probability 0.5 + i / 100, and half as much confidence.
    """

    def predict(doc, senses, key="senses", inventory=inventory, unsure=()):
        predictions = []
        for tokens, sense in senses.items():
            tokens = tokens if isinstance(tokens, tuple) else (tokens,)
            lexelt, score = inventory.lexelt_for(sense, ""), 0.5 + tokens[0] / 100
            others = [inventory.sense_ids[i] for i in inventory.candidates(lexelt)]
            candidates = [(sense, score), *((other, 0.1) for other in others if other != sense)]
            target = Target(tokens, lexelt, senses=() if tokens[0] in unsure else (sense,))
            predictions.append(Prediction(target, candidates, score / 2))
        annotate(doc, key, inventory, predictions)
        return doc

    return predict
