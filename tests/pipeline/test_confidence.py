import warnings

import numpy
import pytest
import spacy
from miniature import LENDER, RIVERSIDE, ROW
from spacy.tokens import Span

from spacy_wsd import WSDError
from spacy_wsd.layers.fit import build_sense_fit, learn_fit
from spacy_wsd.pipeline.loading import load_pipeline
from spacy_wsd.training.calibration import calibrate_fit

TEXT = "she sat on the bank of the river. the mouse gave the plan up."


def marked(nlp, text, *labels):
    """Each label is (start, end, lexelt)."""
    doc = nlp.make_doc(text)
    doc.spans["wsd_targets"] = [Span(doc, *label) for label in labels]
    return nlp(doc)


def test_confidence_is_the_product_of_all_that_must_hold(exported):
    nlp = load_pipeline(exported)
    component = nlp.get_pipe("bert_wsd")
    component.bundle.blocks["fit"] = build_sense_fit([0, 0, numpy.log(3)], unscored=0.5)
    doc = marked(nlp, TEXT, (4, 5, "bank.n"), (7, 8, "river.n"))
    assert doc[4]._.sense_confidence == pytest.approx(0.75 * doc[4]._.sense_score, abs=1e-5)
    assert (doc[7]._.sense_score, doc[7]._.sense_confidence) == (1.0, 0.5)
    assert doc[0]._.sense_confidence is None
    component.model.suggester.load_state(
        {name: x / 3 for name, x in component.model.suggester.parameters().items()}
    )  # It has learned the miniature corpus by heart, and this makes it less sure.
    (predictions,) = component.predict([nlp.make_doc(TEXT)])
    (river,) = (p for p in predictions if p.target.lexelt == "river.n")
    assert 0.3 < river.target.probability < 0.999
    assert nlp(TEXT)[7]._.sense_confidence == pytest.approx(river.target.probability / 2, abs=1e-5)


def test_min_confidence_drops_exactly_the_senses_below_it(exported, tiny_model):
    everything = [(t._.sense, t._.sense_confidence) for t in load_pipeline(exported)(TEXT)]
    least = float(numpy.median([confidence for sense, confidence in everything if sense]))
    wanted = [sense if sense and confidence >= least else "" for sense, confidence in everything]
    assert 0 < sum(map(bool, wanted)) < sum(bool(sense) for sense, _ in everything)
    for model in exported, tiny_model:
        doc = load_pipeline(model, min_confidence=least)(TEXT)
        assert [token._.sense for token in doc] == wanted
        assert [bool(t._.sense_candidates) for t in doc] == [bool(s) for s, _ in everything]
    with pytest.raises(WSDError, match="min_confidence = 90"):
        load_pipeline(exported, min_confidence=90)


def test_the_fit_follows_the_evidence_at_the_given_rate():
    """For two unit normals one apart, the log odds are x - 1/2, plus those of the rate."""
    random = numpy.random.default_rng(0)
    fitting, unfitting = (random.normal([mean, 0], 1, (20_000, 2)) for mean in (1, 0))
    weights = learn_fit(fitting, unfitting, rate=0.1).config["weights"]
    assert weights == pytest.approx([1, 0, numpy.log(9) - 0.5], abs=0.05)


def test_hiding_the_right_sense_teaches_that_none_fits(exported, reference, tmp_path):
    nlp = load_pipeline(exported)
    component = nlp.get_pipe("bert_wsd")
    calibrate_fit(component, [reference])
    nlp.to_disk(tmp_path)
    fit = spacy.load(tmp_path).get_pipe("bert_wsd").bundle.blocks["fit"]
    targets = component.predict([nlp.make_doc(reference.text)])[0]
    (scored,) = component.model.read([reference], {0: [targets[1].target]})
    senses = [component.inventory.sense_ids[i] for i in scored.choices.senses]
    fits = dict(zip(senses, fit.predict(scored.choices.notes["matches"]), strict=True))
    assert fits[RIVERSIDE] > 0.9 > 0.5 > max(fits[LENDER], fits[ROW])


def test_a_target_without_a_label_gets_its_lexelt_from_the_model(tiny_nlp):
    text = "she gave the mice hot dogs and a zibbet"
    doc = marked(tiny_nlp, text, (3, 4), (4, 6), (8, 9))
    assert [(s.text, s.kb_id_) for s in doc.spans["senses"]] == [
        ("mice", "mouse.n"),
        ("hot dogs", "hot_dog.n"),
    ]


def test_another_language_is_warned_of_once(exported, tmp_path):
    nlp = spacy.blank("es")
    nlp.add_pipe("bert_wsd", config={"pretrained": exported})
    with pytest.warns(UserWarning, match=r"'en'.*'es'.*spacy-wsd train DATA --lang es"):
        nlp("el banco")
    nlp.to_disk(tmp_path)
    with pytest.warns(UserWarning, match="for the language 'en'"):
        spacy.load(tmp_path)("el banco")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*for the language")
        nlp("el banco")
        load_pipeline(exported)("the bank")
