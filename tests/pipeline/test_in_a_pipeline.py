"""bert_wsd among other components, and under spaCy's own commands."""

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.tokens import DocBin, Token
from spacy.training import Example

from spacy_wsd import WSDError, table
from spacy_wsd.evaluation.scoring import score_examples
from spacy_wsd.pipeline.extensions import require_extensions

TEXT = "Tim Cook sat on the bank of the river"


@pytest.mark.slow
def test_merge_entities_in_two_processes(tiny_nlp, tiny_model):
    nlp = spacy.load(tiny_model)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Tim Cook"}])
    nlp.add_pipe("merge_entities")
    docs = list(nlp.pipe([TEXT] * 2, n_process=2, batch_size=1))
    assert (docs[1][0].text, docs[1].spans["senses"][-1].text) == ("Tim Cook", "river")
    assert table(docs) == table(tiny_nlp.pipe([TEXT] * 2))


def test_two_components_share_the_words(exported):
    nlp = spacy.blank("en")
    for key, pos in ("nouns", "n"), ("verbs", "v"):
        nlp.add_pipe(
            "bert_wsd", key, config={"pretrained": exported, "spans_key": key, "pos": [pos]}
        )
    doc = nlp("she sat on the bank of the river .")
    assert [token.text for token in doc if token._.sense_score] == ["sat", "bank", "river"]
    assert [row["text"] for row in table(doc, spans_key="verbs")] == ["sat"]


def test_spacy_evaluate_has_a_row(tiny_model, reference, tmp_path, capsys):
    DocBin(docs=[reference]).to_disk(tmp_path / "dev.spacy")
    scores = evaluate(tiny_model, tmp_path / "dev.spacy", silent=False)
    f1 = scores["spans_sc_per_type"]["WSD"]["f"]
    (row,) = (line.split() for line in capsys.readouterr().out.splitlines() if "WSD" in line)
    assert f1 > 0.8
    assert row[-1] == f"{f1 * 100:.2f}"


def test_a_span_categorizer_keeps_its_scores(reference):
    predicted = reference.copy()
    predicted.spans["sc"] = []
    scores = score_examples([Example(predicted, reference)])
    assert set(scores) == {"wsd_p", "wsd_r", "wsd_f", "spans_senses_per_type"}


@pytest.mark.parametrize("name", ["synonyms", "gloss"])
def test_other_code_may_keep_only_the_newer_names(name):
    getter = Token.get_extension(name)[2]
    Token.set_extension(name, default="theirs", force=True)
    try:
        if name == "gloss":
            with pytest.raises(WSDError, match="remove_extension"):
                require_extensions("bert_wsd")
        else:
            require_extensions("bert_wsd")
        assert Token.get_extension(name)[0] == "theirs"
    finally:
        Token.set_extension(name, getter=getter, force=True)
