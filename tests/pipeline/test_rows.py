import pytest
from miniature import RIVERSIDE
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_wsd import render, table
from spacy_wsd.pretrained import shipped_inventory


def test_a_row_for_each_target_with_a_sense(predict, tokenizer):
    senses = {(0, 2): "give_up%2:40:00::", 4: RIVERSIDE, 5: "river%1:17:00::"}
    doc = predict(tokenizer("gave it up by bank river"), senses, unsure=[5])
    (doc,) = DocBin(docs=[doc]).get_docs(doc.vocab)
    rows = table(iter([tokenizer("no senses"), doc]))
    assert [(row["doc"], row["text"], row["lemma"], row["confidence"]) for row in rows] == [
        (1, "gave it up", "give_up", 0.25),
        (1, "bank", "bank", 0.27),
    ]
    assert [token._.sense_confidence for token in doc[3:]] == [None, 0.27, None]
    assert render(doc).count("Confidence: ") == 3
    assert "Confidence: 27%" in render(doc)


@pytest.mark.slow
def test_wordnets_columns_and_synonyms(predict):
    senses = {0: "car%1:06:00::", 1: "bank%1:17:01::", 2: "earth%1:17:00::"}
    doc = predict(Doc(Vocab(), ["Cars", "bank", "Earth"]), senses, inventory=shipped_inventory())
    assert doc[0]._.synonyms == ["auto", "automobile", "machine", "motorcar"]
    assert (doc[1]._.synonyms, doc[2]._.synonyms) == ([], ["world", "globe"])
    row = table(doc)[1]
    assert row.pop("gloss").startswith("sloping land")
    assert row == {
        "doc": 0,
        "start": 5,
        "end": 9,
        "text": "bank",
        "lemma": "bank",
        "pos": "n",
        "sense": "bank%1:17:01::",
        "synset": "bank.n.01",
        "offset": "09213565-n",
        "supersense": "noun.object",
        "score": 0.51,
        "confidence": 0.255,
    }
