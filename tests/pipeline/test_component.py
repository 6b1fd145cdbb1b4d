import json
import pickle
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
from miniature import LENDER, RIVERSIDE
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin, Span

from spacy_wsd import WSDError
from spacy_wsd.pipeline.annotations import readings

TEXT = "she sat on the bank of the river. the bank gave her a loan. she gave the plan up."
LISTENER = {"encoder": {"@architectures": "spacy-wsd.EncoderListener.v1"}}


def view(doc):
    return [(t._.sense, t._.sense_score, t._.sense_candidates, t._.synset, t._.gloss) for t in doc]


@pytest.fixture
def build(exported):
    def build(shared=None, **config):
        nlp = spacy.blank("en")
        if shared:
            nlp.add_pipe("sentencizer")
            model = {"@architectures": "spacy-wsd.SharedEncoder.v1", "name": shared}
            nlp.add_pipe("transformer", config={"model": model})
            config["model"] = LISTENER
        nlp.add_pipe("bert_wsd", config={"pretrained": exported, **config})
        return nlp

    return build


def test_every_entry_point_loads():
    points = distribution("spacy-wsd").entry_points
    assert len(points) > 10
    assert all(callable(point.load()) for point in points)


def test_a_split_target_is_two_spans_of_one_id(tiny_nlp, reference):
    doc = tiny_nlp(reference.text)
    gave, up = (span for span in doc.spans["senses"] if span.label_.startswith("give_up"))
    assert (gave.text, up.text, gave.id) == ("gave", "up", up.id)
    assert gave._.sense == up[0]._.sense == "give_up%2:40:00::"
    assert doc[gave.start : up.end]._.sense == ""


def test_a_text_gets_the_same_senses_in_any_batch(tiny_nlp):
    texts = ["", TEXT, " ", "?!", TEXT * 30, "her bank closed."]
    assert [view(doc) for doc in tiny_nlp.pipe(texts)] == [view(tiny_nlp(t)) for t in texts]


def test_earlier_senses_never_reach_the_prediction(tiny_nlp):
    doc = tiny_nlp.make_doc(TEXT)
    doc.spans["senses"] = [Span(doc, 0, 1, "dog%1:05:00::"), Span(doc, 4, 5, LENDER)]
    assert doc[4]._.sense == LENDER
    assert view(tiny_nlp(doc)) == view(tiny_nlp(doc)) == view(tiny_nlp(TEXT))


def test_a_doc_of_bare_words_gains_only_senses(tiny_nlp):
    doc = tiny_nlp(Doc(tiny_nlp.vocab, words=["her", "bank", "closed"]))
    assert doc[1]._.sense.startswith("bank%")
    assert not doc.has_annotation("SENT_START")
    assert not doc.user_data


def test_marked_targets_are_taken_as_they_are(tiny_nlp):
    doc = tiny_nlp.make_doc("the river  gave a loan")
    marks = {1: "Bank.NOUN", 2: "bank.n", 3: "zibbet.v"}
    doc.spans["wsd_targets"] = [Span(doc, i, i + 1, label) for i, label in marks.items()]
    assert [t._.sense[:5] for t in tiny_nlp(doc)] == ["", "bank%", "bank%", "", "", ""]
    assert doc[2]._.sense_score is None  # Whitespace has no vector to score.
    doc.spans["wsd_targets"] = [Span(doc, 1, 2, "river")]
    with pytest.raises(WSDError, match=r"labelled 'river'.*lemma\.pos"):
        tiny_nlp(doc)


def test_settings(build):
    plain = build()(TEXT)
    doc = build(pos=["NOUN"], spans_key="mine", threshold=1.0)(TEXT.replace("bank", "mouse"))
    assert "senses" not in doc.spans
    assert (plain[1]._.sense, doc[1]._.sense) == ("sit%2:35:00::", "")
    assert (doc[7]._.sense, doc[7]._.sense_score) == ("river%1:17:00::", 1.0)
    unsure = build(threshold=1.0).make_doc("a mouse")
    unsure.spans["wsd_targets"] = [unsure.char_span(2, 7, "mouse.n")]
    mouse = build(threshold=1.0)(unsure)[1]
    assert (mouse._.sense, mouse._.sense_score, len(mouse._.sense_candidates)) == ("", None, 2)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"pretrained": "english"}, "Unknown pretrained model 'english'. Use one of: en, en-fast"),
        ({"pretrained": None}, "has no weights"),
        ({"model": {"encoder": {"context": "2sent"}}}, "Unknown context '2sent'"),
        ({"model": {"gate": {"@layers": "spacy-wsd.GLU.v1"}}}, "configured gate is not"),
        ({"threshold": 70}, "from 0 to 1"),
        ({"pos": ["DET"]}, "Unknown part of speech 'DET'"),
    ],
)
def test_bad_settings(build, config, message):
    with pytest.raises(WSDError, match=message):
        build(**config)(TEXT)


@pytest.mark.parametrize("value", [RIVERSIDE, {"IN": [RIVERSIDE, "x"]}, {"REGEX": "^bank%1:17"}])
def test_matcher(tiny_nlp, reference, value):
    matcher = Matcher(tiny_nlp.vocab)
    matcher.add("riverside", [[{"_": {"sense": value}}]])
    assert [start for _, start, _ in matcher(tiny_nlp(reference.text))] == [4, 36]


def test_senses_follow_edits_and_merges(tiny_nlp):
    doc = tiny_nlp(TEXT)
    before = view(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert view(doc)[3:] == before[4:]
    doc.spans["senses"].append(Span(doc, 0, 1, "dog%1:05:00::"))
    assert (doc[0]._.synset, doc[0]._.sense_score) == ("dog.n.01", None)


@pytest.mark.slow
def test_stored_docs_are_small_and_open_in_another_process(tiny_nlp, tmp_path):
    doc = tiny_nlp(TEXT)
    assert len(doc.to_bytes()) < 8000
    assert view(Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())) == view(doc)
    assert view(pickle.loads(pickle.dumps(doc))) == view(doc)
    DocBin(docs=[doc]).to_disk(tmp_path / "x.spacy")
    script = (
        "import json, spacy, sys; vocab = spacy.blank('en').vocab;"
        "(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(vocab);"
        "print(json.dumps([[t._.sense, t._.sense_score, t._.gloss] for t in doc]))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "x.spacy"])
    assert json.loads(output) == [[t._.sense, t._.sense_score, t._.gloss] for t in doc]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "runtime"), [("fork", "int8"), ("fork", "torch"), ("spawn", "int8")]
)
def test_two_processes_after_a_first_call(exported, method, runtime):
    script = f"""
import multiprocessing, spacy
multiprocessing.set_start_method({method!r})
nlp = spacy.blank("en")
model = {{"encoder": {{"runtime": {runtime!r}}}}}
nlp.add_pipe("bert_wsd", config={{"pretrained": {exported!r}, "model": model}})
texts = [{TEXT!r} * n for n in range(1, 9)]
runs = (nlp.pipe(texts, n_process=n, batch_size=2) for n in (1, 2))
one, two = ([[t._.sense_candidates for t in doc] for doc in docs] for docs in runs)
print(one == two, any(two[0]))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], timeout=200).split()
        == [b"True"] * 2
    )


def test_shared_and_embedded_encoders_agree(build, tiny_bert, monkeypatch, tmp_path):
    texts = [TEXT, "", TEXT * 20, " "]
    expected = [readings(doc) for doc in build().pipe(texts)]
    build(shared=tiny_bert).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert [readings(doc) for doc in nlp.pipe(texts)] == expected
    monkeypatch.setattr("spacy_wsd.encoding.shared.MAX_KEPT_TOKENS", 50)
    assert [readings(doc) for doc in nlp.pipe(texts)] == expected


def test_a_listener_can_take_a_copy_of_its_encoder(build, tiny_bert, tmp_path):
    nlp = build(shared=tiny_bert)
    expected = readings(nlp(TEXT))
    nlp.replace_listeners("transformer", "bert_wsd", ["model.encoder"])
    nlp.remove_pipe("transformer")
    nlp.to_disk(tmp_path)
    assert readings(nlp(TEXT)) == readings(spacy.load(tmp_path)(TEXT)) == expected != []


@pytest.mark.slow
def test_foreign_or_missing_vectors_are_never_scored(build, tiny_bert, other_bert):
    with pytest.raises(WSDError, match="transformer that has not run"):
        build(shared=tiny_bert)(TEXT, disable=["transformer"])
    for nlp in build(shared=other_bert), build(model={"encoder": {"name": other_bert}}):
        with pytest.raises(WSDError, match="come from other weights"):
            nlp(TEXT)


def test_after_a_stock_transformer(exported, other_bert):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": other_bert}})
    nlp.add_pipe("bert_wsd", config={"pretrained": exported})
    nlp.initialize()
    doc = nlp(TEXT)
    assert doc[7]._.sense == "river%1:17:00::"
    assert "spacy_wsd" not in doc._.trf_data.model_output
    nlp.add_pipe("bert_wsd", "listening", config={"pretrained": exported, "model": LISTENER})
    with pytest.raises(WSDError, match=r"SharedEncoder\.v1"):
        nlp(TEXT)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.json", lambda b: b[:-9], "is not whole"),
        ("weights.safetensors", lambda b: b[:-9], "is not whole"),
        ("encoder", lambda b: b[:-9], "Cannot load the encoder"),
    ],
)
def test_a_damaged_pipeline_is_refused(tiny_model, tmp_path, name, change, message):
    path = shutil.copytree(tiny_model, tmp_path / "copy") / "bert_wsd" / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(WSDError, match=message):
        spacy.load(tmp_path / "copy")
