"""A model's probabilities as a corpus."""

import pytest
from miniature import LENDER, RIVERSIDE
from spacy.tokens import Span
from spacy.training import Example

from spacy_wsd import WSDError
from spacy_wsd.corpora.docbin import read_docs, write_docs
from spacy_wsd.corpora.marking import bare_copy
from spacy_wsd.training.gold import lesson_of
from spacy_wsd.training.teaching import taught, teach

TEXT = "she sat on the bank of the river ."


def lesson(nlp, doc):
    example = Example(bare_copy(doc, nlp.vocab), doc)
    return lesson_of(example, "senses", nlp.get_pipe("bert_wsd").inventory)


def shares(doc, token):
    group = doc.spans["senses"]
    pairs = zip(group, group.attrs["scores"], strict=True)
    return {span.label_: share for span, share in pairs if span.start == token}


def test_untagged_text_teaches_senses_and_no_suggester(tiny_nlp, tiny_model, tmp_path):
    write_docs(tmp_path / "plain.spacy", [tiny_nlp.make_doc(TEXT)])
    teach(tiny_model, tmp_path / "plain.spacy", tmp_path / "taught.spacy")
    (doc,) = read_docs(tmp_path / "taught.spacy", tiny_nlp.vocab)
    assert shares(doc, 4)[RIVERSIDE] == pytest.approx(tiny_nlp(TEXT)[4]._.sense_score, abs=0.002)
    learned = lesson(tiny_nlp, doc)
    assert [target.lexelt for target in learned.targets] == ["sit.v", "bank.n", "river.n"]
    assert not learned.labels
    with pytest.raises(WSDError, match=r"plain\.spacy"):
        teach(tiny_model, tmp_path / "plain.spacy", tmp_path / "plain.spacy")


def test_a_corpus_with_labels_keeps_its_targets_and_its_tags_count(train):
    nlp = train(steps=0)

    def label(*senses):
        doc = nlp.make_doc(TEXT)
        doc.spans["wsd_non_targets"] = [Span(doc, 0, 1, "other")]
        doc.spans["wsd_targets"] = [Span(doc, 4, 5, "bank.n")]
        doc.spans["senses"] = [Span(doc, 4, 5, sense, kb_id="bank.n") for sense in senses]
        return taught(nlp.get_pipe("bert_wsd"), doc)

    plain, tagged = shares(label(), 4), shares(label(LENDER), 4)
    odds = [found[LENDER] / found[RIVERSIDE] for found in (plain, tagged)]
    assert odds[1] == pytest.approx(10 * odds[0], rel=0.05)
    assert lesson(nlp, label()).labels.keys() == {0, 4}
