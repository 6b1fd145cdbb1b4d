import pytest
import spacy
from miniature import LENDER, RIVERSIDE, ROW
from spacy.tokens import Span
from spacy.training import Example

from spacy_wsd import WSDError
from spacy_wsd.pipeline.annotations import readings
from spacy_wsd.pipeline.loading import load_pipeline

LISTENER = {"@architectures": "spacy-wsd.EncoderListener.v1"}


def spans(doc):
    return [(span.start, span.end, span.label_) for span in doc.spans["senses"]]


@pytest.mark.parametrize(
    "layers",
    [
        {},
        {"head": "NearestNeighbour"},
        {"mix": "LayerWeighting"},
        {"gate": "GLU"},
        {"mix": "LayerWeighting", "gate": "GLU", "head": "GlossHead"},
    ],
    ids=str,
)
def test_each_variant_overfits_and_reloads(train, reference, tmp_path, layers):
    nlp = train(**layers)
    doc = nlp(reference.text)
    assert spans(doc) == spans(reference)
    nlp.to_disk(tmp_path)
    assert readings(spacy.load(tmp_path)(reference.text)) == readings(doc)
    fresh = spacy.blank("en")
    fresh.add_pipe("bert_wsd")
    fresh.get_pipe("bert_wsd").from_bytes(nlp.get_pipe("bert_wsd").to_bytes())
    assert readings(fresh(reference.text)) == readings(doc)


def test_the_papers_head_backs_off_without_a_probability(train):
    nlp = train()
    doc = nlp.make_doc("the mouse by the bank")
    doc.spans["wsd_targets"] = [Span(doc, 1, 2, "mouse.n"), Span(doc, 4, 5, "bank.n")]
    _, mouse, _, _, bank = nlp(doc)
    assert (mouse._.sense, mouse._.sense_score) == ("mouse%1:05:00::", None)
    assert mouse._.sense_candidates == []
    assert {sense for sense, _ in bank._.sense_candidates} == {RIVERSIDE, LENDER}


def test_the_gloss_head_scores_unseen_senses(tiny_nlp, reference):
    assert ROW in dict(tiny_nlp(reference.text)[4]._.sense_candidates)


def test_training_through_a_shared_transformer_with_another_listener(train, tiny_bert, reference):
    nlp = spacy.blank("en")
    shared = {"@architectures": "spacy-wsd.SharedEncoder.v1", "name": tiny_bert}
    nlp.add_pipe("transformer", config={"model": shared})
    tok2vec = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": tok2vec}
    nlp.add_pipe("tagger", config={"model": model})
    for token in reference:
        token.tag_ = "STOP" if token.is_punct else "WORD"
    doc = train(nlp, LISTENER)(reference.text)
    assert spans(doc) == spans(reference)
    assert [token.tag_ for token in doc] == [token.tag_ for token in reference]


def test_gold_on_other_tokens_is_aligned(train, reference):
    nlp = train(steps=0)
    predicted = nlp.make_doc("  " + reference.text)
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 0.01
    for _ in range(100):
        nlp.update([Example(predicted, reference)], sgd=optimizer)
    assert spans(nlp(reference.text)) == spans(reference)


def test_a_second_model_trains_against_an_exported_sense_table(train, exported, reference):
    first = load_pipeline(exported)
    assert spans(first(reference.text)) == spans(reference)
    second = train(head="GlossHead", initialize={"sense_table": exported})
    assert spans(second(reference.text)) == spans(reference)
    tables = [nlp.get_pipe("bert_wsd").model.head.arrays["table"] for nlp in (first, second)]
    assert (tables[0] == tables[1]).all()


def test_a_gold_sense_outside_the_inventory_is_named(tiny_nlp):
    doc = tiny_nlp.make_doc("a bank")
    doc.spans["senses"] = [Span(doc, 1, 2, "bank%9:99:99::")]
    with pytest.raises(WSDError, match=r"bank%9:99:99::.* not in WordNet 0\.1"):
        tiny_nlp.update([Example(tiny_nlp.make_doc("a bank"), doc)])


@pytest.mark.parametrize("head", ["LexeltSoftmax", "GlossHead"])
def test_a_saved_pipeline_trains_on(train, reference, tmp_path, head):
    train(head=head, steps=0).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert spans(nlp(reference.text)) != spans(reference)
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 0.01
    for _ in range(100):
        nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=optimizer)
    assert spans(nlp(reference.text)) == spans(reference)
