"""What becomes of senses and concepts under each of spaCy's operations on a Doc."""

import numpy
import pytest
import spacy
from miniature import LENDER, RIVERSIDE, ROW
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_wsd import WSDError, as_doc, kinds_of, render, table
from spacy_wsd.corpora.marking import marked_copy
from spacy_wsd.evaluation.scoring import score_examples
from spacy_wsd.lexicon.inventory import Inventory, SenseRow, SynsetRow
from spacy_wsd.lexicon.modern import modern_inventory
from spacy_wsd.pipeline.anchoring import AnchoredGroup
from spacy_wsd.pretrained import shipped_inventory

DOG, GIVE_UP, PLAN = "dog%1:05:00::", "give_up%2:40:00::", "plan%1:09:00::"
RIVER = "river%1:17:00::"


@pytest.fixture
def doc(predict, tokenizer):
    text = "Tim Cook gave the plan up for a dog at the river bank"
    return predict(tokenizer(text), {(2, 5): GIVE_UP, 4: PLAN, 8: DOG, 11: RIVER, 12: RIVERSIDE})


def senses(doc):
    return {token.text: token._.sense for token in doc if token._.sense}


def stored(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


def through_json(doc, vocab=None):
    return Doc(doc.vocab if vocab is None else vocab).from_json(doc.to_json())


def merge(doc, start, end):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    return doc


@pytest.mark.parametrize("afterwards", [lambda doc: doc, stored, Doc.copy, through_json])
def test_merge_entities_with_no_read_between(doc, afterwards):
    doc.ents = [Span(doc, 0, 2, "PERSON")]
    doc = afterwards(spacy.pipeline.merge_entities(doc))
    assert [s.text for s in doc.spans["senses"]] == ["gave", "plan", "up", "dog", "river", "bank"]
    assert senses(doc)["bank"] == RIVERSIDE
    assert [span.text for span in kinds_of(doc, "animal.n.01")] == ["dog"]


def test_a_stored_doc_is_merged(doc):
    loaded = merge(stored(doc), 0, 2)
    assert senses(loaded) == senses(doc)
    assert table(stored(merge(loaded, 5, 7))) == table(doc)


def test_a_merged_token_has_a_sense_only_if_its_words_agree(doc):
    rows = table(doc)
    merge(merge(doc, 11, 13), 7, 9)
    assert (doc[7].text, doc[7]._.sense, doc[7]._.sense_score) == ("a dog", DOG, 0.58)
    assert [d[-1]._.sense for d in (doc, stored(doc), through_json(doc))] == [""] * 3
    assert [span._.sense for span in doc.spans["senses"]][-2:] == [RIVER, RIVERSIDE]
    assert table(doc) == rows
    doc = stored(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[-1], ["river ", "bank"], [(doc[-1], 1)] * 2)
    assert [token._.sense for token in doc[-2:]] == [RIVER, RIVERSIDE]


@pytest.mark.parametrize("load", [lambda doc: doc, stored])
def test_edits_to_a_group_that_the_user_holds(doc, load):
    doc = load(doc)
    group = doc.spans["senses"]
    assert senses(doc)["dog"] == DOG
    group[3] = Span(doc, 0, 1, DOG)
    assert (doc[0]._.sense, doc[0]._.sense_score, doc[8]._.sense) == (DOG, None, "")
    group[5] = Span(doc, 12, 13, LENDER)
    assert (doc[12]._.sense, doc[12]._.sense_confidence) == (LENDER, None)
    assert [sense for sense, _ in doc[12]._.sense_candidates] == [RIVERSIDE, LENDER, ROW]
    found = [(row["text"], row["lemma"], row["score"]) for row in table(doc)]
    assert (found[0], found[-1]) == (("Tim", "dog", None), ("bank", "bank", None))
    assert '<span class="label">bank.n.02</span>' in render(doc)


def test_del_removes_the_span_that_is_named(doc):
    del doc.spans["senses"][0]
    del doc.spans["senses"][-2]
    assert list(senses(doc)) == ["plan", "up", "dog", "bank"]
    assert doc[8]._.sense_score == 0.58


@pytest.mark.parametrize("afterwards", [lambda doc: doc, through_json, stored])
def test_joined_docs_keep_their_targets_apart(doc, afterwards):
    joined = afterwards(Doc.from_docs([doc, doc]))
    found = [(row["text"], row["gloss"], row["score"]) for row in table(joined)]
    assert found == [(row["text"], row["gloss"], None) for row in table(doc)] * 2
    assert render(joined).count('<span class="target') == 12
    ids = [span.id for span in joined.spans["senses"] if span.label_ == GIVE_UP]
    assert 0 != ids[0] == ids[1] != ids[2] == ids[3]


def test_joined_docs_are_scored_target_by_target(doc, predict, tokenizer):
    wrong = predict(tokenizer(doc.text), {12: LENDER})
    example = Example(Doc.from_docs([doc, wrong]), Doc.from_docs([doc, doc]))
    scores = score_examples([example])
    assert (scores["wsd_p"], scores["wsd_r"]) == (5 / 6, 5 / 10)


def test_a_sense_of_another_inventory_after_json(predict):
    synset = SynsetRow("llm", ["token", "word_piece"], "a unit of text")
    glossary = Inventory.from_rows("mine", [synset], [SenseRow("t.1", "token.n", "llm")], {})
    doc = predict(Doc(Vocab(), ["one", "token"]), {1: "t.1"}, inventory=glossary)
    for copy in through_json(doc), Doc.from_docs([doc]):
        assert (copy[1]._.gloss, copy[1]._.synonyms) == ("a unit of text", ["word_piece"])
        assert [span.text for span in kinds_of(copy, "llm")] == ["token"]


@pytest.mark.slow
def test_a_sense_that_no_inventory_has():
    doc = Doc(Vocab(), ["token"])
    doc.spans["senses"] = [Span(doc, 0, 1, "t.1")]
    with pytest.warns(UserWarning, match="'t.1' is not a sense of WordNet 3.0"):
        assert (doc[0]._.sense, doc[0]._.gloss) == ("t.1", "")


@pytest.mark.slow
def test_modern_senses_where_no_pipeline_has_run(predict, monkeypatch):
    modern = modern_inventory(shipped_inventory())
    cloud = "cloud.n.computing"
    doc = predict(Doc(Vocab(), ["cloud", "dog"]), {0: cloud, 1: DOG}, inventory=modern)
    attrs = doc.spans["senses"].attrs
    assert cloud in attrs["meanings"]
    assert DOG not in attrs["meanings"]
    monkeypatch.setattr("spacy_wsd.pipeline.meanings._INVENTORIES", {})
    glosses = [modern.sense(sense).gloss for sense in (cloud, DOG)]
    for copy in stored(doc), through_json(doc, Vocab()):
        assert [token._.gloss for token in copy] == glosses
        assert kinds_of(copy, modern.sense(cloud).hypernyms[0])[0].text == "cloud"
    attrs["inventory"] = "WordNet 3.0 + modern 00000000"  # Of another release.
    assert [token._.gloss for token in stored(doc)] == glosses
    with pytest.raises(WSDError, match="Run a pipeline that has it"):
        kinds_of(stored(doc), "dog.n.01")


def test_an_excerpt_keeps_what_lies_inside_it(doc, predict):
    predict(doc, {8: DOG, (11, 12): "hot_dog%1:13:00::", 4: PLAN}, unsure=[4])
    part = stored(as_doc(doc[3:12]))
    assert [(r["text"], r["start"], r["score"]) for r in table(part)] == [("dog", 18, 0.58)]
    assert part[1]._.sense_candidates == [(PLAN, 0.54)]
    assert not senses(doc[3:12].as_doc())


def test_two_components(doc, predict):
    predict(doc, {0: DOG, 11: RIVER, 12: LENDER}, key="other")
    for copy in doc, stored(doc), through_json(doc), as_doc(doc[:]):
        assert (copy[0]._.sense, copy[12]._.sense) == (DOG, RIVERSIDE)
        assert [span._.synset for span in copy.spans["other"]][-1] == "bank.n.02"
        assert [row["sense"] for row in table(copy, spans_key="other")] == [DOG, RIVER, LENDER]
        assert [span.text for span in kinds_of(copy, "dog.n.01")] == ["Tim", "dog"]
        assert [span.text for span in kinds_of(copy, "dog.n.01", spans_key="senses")] == ["dog"]
    assert "bank.n.02 · 62%" in render(doc, spans_key="other")
    with pytest.raises(WSDError, match=r"no span group 'mine'.*'senses', 'other'"):
        table(doc, spans_key="mine")


def test_an_abstention_is_not_overruled_and_gold_is_hidden(predict):
    doc = Doc(Vocab(), ["the", "bank"])
    doc.spans["senses"] = [Span(doc, 0, 1, DOG)]
    predict(predict(doc, {1: LENDER}, key="strict", unsure=[1]), {1: ROW}, key="lax")
    assert (senses(doc), doc[1]._.sense_candidates[0][0]) == ({}, LENDER)


def test_references_with_keys_of_their_own(tokenizer):
    reference = tokenizer("the bank of the river")
    reference.spans["gold"] = [Span(reference, 1, 2, RIVERSIDE, kb_id="bank.n")]
    copy = marked_copy(reference, reference.vocab, "marks", "gold")
    assert [span.label_ for span in copy.spans["marks"]] == ["bank.n"]
    reference.spans["marks"] = [Span(reference, 4, 5, "river.n")]
    copy = marked_copy(reference, reference.vocab, "marks", "gold")
    assert [span.label_ for span in copy.spans["marks"]] == ["river.n"]


@pytest.mark.parametrize("read", [senses, table, render, lambda doc: kinds_of(doc, "dog.n.01")])
def test_a_newer_format_is_refused(doc, read):
    read(doc)
    doc.spans["senses"].attrs["version"] = 99
    for copy in doc, stored(doc):
        with pytest.raises(WSDError, match=r"format 99.*Upgrade"):
            read(copy)


def test_a_doc_without_confidences(doc):
    del doc.spans["senses"].attrs["confidences"], doc.spans["senses"].attrs["details"]
    dog = stored(doc)[8]
    assert (dog._.sense_score, dog._.sense_confidence, dog._.synset) == (0.58, None, "dog.n.01")


def test_spans_have_what_their_tokens_share(doc, predict):
    predict(doc, {(7, 8): "hot_dog%1:13:00::", 11: DOG, 12: "mouse%1:05:00::"})
    names = "sense sense_score sense_confidence sense_candidates synset supersense gloss synonyms"
    values = [[words._.get(name) for name in names.split()] for words in (doc[7:9], doc[7])]
    assert values[0] == values[1]
    assert values[0][1:3] == [pytest.approx(0.57), pytest.approx(0.285)]
    for span in doc[6:9], doc[3:3]:
        assert [span._.get(name) for name in names.split()] == ["", None, None, [], "", "", "", []]
    assert (doc[11:13]._.synset, doc[11:13]._.supersense) == ("", "noun.animal")


@pytest.mark.parametrize("kind", [SpanGroup, AnchoredGroup])
def test_concepts(doc, kind):
    spans = [Span(doc, i, i + 1, "sense", kb_id=name) for i, name in [(8, "Dog"), (12, "Shore")]]
    attrs = {"version": 1, "vectors": {"Shore": numpy.array([1, 2], "<f4").tobytes()}}
    doc.spans["concepts"] = kind(doc, name="concepts", spans=spans, attrs=attrs)
    merge(doc, 0, 2)
    assert [token.text for token in doc if token._.concept] == ["dog", "bank"]
    assert (doc[-1:]._.concept, doc[-2:]._.concept) == ("Shore", "")
    assert stored(as_doc(doc[9:]))[-1:]._.concept_vector.tolist() == [1, 2]
    last = Doc.from_docs([doc, doc])[-1]
    assert (last._.concept, last._.concept_vector) == ("Shore", None)
    assert merge(doc, 7, 12)[-1]._.concept == ""
    doc.spans["concepts"].attrs["version"] = 99
    with pytest.raises(WSDError, match="format 99"):
        doc[0]._.concept  # noqa: B018
