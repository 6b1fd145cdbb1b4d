from pathlib import Path

import numpy
import pytest
import spacy
from numpy.testing import assert_allclose

from spacy_wsd import WSDError
from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.corpora.docbin import write_docs
from spacy_wsd.encoding.definitions import embed_texts, summarize_texts
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.encoding.passage import Passage
from spacy_wsd.encoding.topics import sentence_means, unit
from spacy_wsd.layers.topic import Pairs
from spacy_wsd.training.export import export
from spacy_wsd.training.topic import fit_topic

TEXT = "she sat on the bank of the river."


def test_a_sentences_own_words_count_most_and_words_without_a_vector_not_at_all():
    summary = numpy.array([[1, 0], [1, 0], [0, 0], [0, 1], [0, 1]], "float32")
    passage = Passage(7, summary, numpy.empty(0), numpy.arange(5))
    means, numbers = sentence_means(["Go", ".", " ", "Stay", "."], passage)
    assert numbers.tolist() == [0, 0, 1, 1, 1]
    assert_allclose(means.sum(axis=1), 1, atol=1e-6)
    assert_allclose(means, means.T, atol=1e-6)
    assert 0.8 < means[0, 0] < 1


def test_the_fitted_topic_follows_its_teacher_and_survives_saving(train, other_bert, tmp_path):
    nlp = train(head="GlossHead", steps=5)
    component, teacher = nlp.get_pipe("bert_wsd"), Encoder(other_bert)
    before = dict(nlp(TEXT)[4]._.sense_candidates)
    fit_topic(component, 2.0, teacher)
    inventory, head = component.inventory, component.model.head
    synsets = head.arrays["synsets"]
    glosses = [inventory.gloss(i) for i in synsets]
    sentences = summarize_texts(component.model.get_ref("encoder").attrs["encoder"], glosses)
    owners, rows = numpy.divmod(numpy.arange(len(synsets) ** 2), len(synsets))
    pairs = Pairs(sentences, head.rows(synsets)[rows], owners)
    scores = component.bundle.blocks["topic"].predict(pairs)
    texts = glosses, [inventory.definition(i) for i in synsets]
    left, right = (unit(x - x.mean(axis=0)) for x in (embed_texts(teacher, t) for t in texts))
    assert numpy.corrcoef(scores, (left @ right.T).ravel())[0, 1] > 0.8
    assert 1 < abs(scores).max() <= 2.001

    after = nlp(TEXT)[4]._.sense_candidates
    assert dict(after) != pytest.approx(before, rel=0.2)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT)[4]._.sense_candidates == after


def test_the_papers_heads_have_no_topic(train):
    with pytest.raises(WSDError, match="Leave out --topic"):
        fit_topic(train(steps=1).get_pipe("bert_wsd"), 1.0)


def test_export_sets_the_weight_of_a_gloss_heads_prior(train, tiny_model, reference, tmp_path):
    write_docs(dev := tmp_path / "dev.spacy", [reference])
    export(Path(tiny_model), dev, tmp_path / "out", prior=0.1)
    assert read_bundle(str(tmp_path / "out")).blocks["head"].config["prior_weight"] == 0.1
    train(steps=1).to_disk(tmp_path / "simple")
    with pytest.raises(WSDError, match="Leave out --prior"):
        export(tmp_path / "simple", dev, tmp_path / "out", prior=0.1)
