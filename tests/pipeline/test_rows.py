import spacy
from miniature import RIVERSIDE
from spacy.tokens import DocBin

from spacy_wsd import table
from spacy_wsd.pipeline.annotations import Prediction, annotate
from spacy_wsd.targets.target import Target


def test_a_row_for_each_target_with_a_sense(inventory):
    doc = spacy.blank("en")("the bank of the river")
    predictions = [
        Prediction(Target((1,), "bank.n", senses=(RIVERSIDE,)), [(RIVERSIDE, 0.75)], 0.5),
        Prediction(Target((4,), "river.n"), [("river%1:17:00::", 1.0)], 0.25),
    ]
    annotate(doc, "senses", inventory, predictions)
    (doc,) = DocBin(docs=[doc]).get_docs(doc.vocab)
    assert [token._.sense_confidence for token in doc] == [None, 0.5, None, None, None]
    found = [(r["doc"], r["text"], r["score"], r["confidence"]) for r in table([doc, doc])]
    assert found == [(0, "bank", 0.75, 0.5), (1, "bank", 0.75, 0.5)]
