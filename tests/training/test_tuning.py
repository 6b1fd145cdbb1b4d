"""Gradients that reach the encoder, and training that goes on from a pretrained model."""

import numpy
import pytest
import spacy
import torch
import transformers
from miniature import LENDER, RIVERSIDE
from numpy.testing import assert_allclose
from spacy.cli.debug_model import debug_model
from spacy.cli.train import train as spacy_train
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import fix_random_seed, load_model_from_config
from thinc.api import Adam, Config

from spacy_wsd import WSDError
from spacy_wsd.corpora.docbin import write_docs
from spacy_wsd.corpora.marking import bare_copy, marked_copy
from spacy_wsd.encoding.adapters import build_adapters
from spacy_wsd.encoding.cached import CachedEncoder, attach_location
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.encoding.tuned import TunedEncoder
from spacy_wsd.training.features import FeatureCache

ADAPTERS = {"@layers": "spacy-wsd.Adapters.v1", "rank": 4}


def spans(doc):
    return [(span.start, span.end, span.label_) for span in doc.spans["senses"]]


def arrays(nlp):
    return {name: array.copy() for name, array in nlp.get_pipe("bert_wsd").bundle.arrays().items()}


def changed(before, after):
    """The roles whose arrays differ."""
    return {
        k.partition("/")[0] for k, x in after.items() if not numpy.array_equal(x, before.get(k))
    }


@pytest.fixture
def config(tmp_path, reference):
    """For `spacy train`, which learns the reference Doc and is scored on it."""

    def make(steps, initialize=None, **component):
        write_docs(tmp_path / "train.spacy", [reference])
        reader = {"@readers": "spacy-wsd.Corpus.v1", "paths": [str(tmp_path / "train.spacy")]}
        reader["cache"] = str(tmp_path / "cache")
        sections = {
            "nlp": {"lang": "en", "pipeline": ["bert_wsd"]},
            "components": {"bert_wsd": {"factory": "bert_wsd", **component}},
            "corpora": {"train": reader | {"by_sentence": True}, "dev": reader},
            "training": {
                "max_steps": steps,
                "eval_frequency": steps,
                "dropout": 0.0,
                "optimizer": {"@optimizers": "Adam.v1", "learn_rate": 0.01},
            },
            "initialize": {"components": {"bert_wsd": initialize or {}}},
        }
        load_model_from_config(Config(sections), auto_fill=True).config.to_disk(tmp_path / "x.cfg")
        return tmp_path / "x.cfg"

    return make


def trained(path):
    spacy_train(path, path.with_name("out"))
    return spacy.load(path.with_name("out") / "model-last")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layers", "tuned", "runtime"), [(None, "012", "torch"), (2, "12", "int8")]
)
def test_a_tuned_encoder_overfits_and_gives_the_same_senses_when_loaded(
    config, train, reference, tmp_path, layers, tuned, runtime
):
    """The head is untrained and frozen, so only the adapters can learn the senses."""
    start = train(head="GlossHead", steps=0)
    start.to_disk(tmp_path / "start")
    model = {"encoder": {"runtime": "torch"}, "adapters": ADAPTERS | {"layers": layers}}
    frozen = ["mix", "gate", "head"]
    nlp = trained(config(100, pretrained=str(tmp_path / "start"), model=model, frozen=frozen))
    assert changed(arrays(start), arrays(nlp)) == {"adapters", "suggester"}
    assert {name.split(".")[2] for name in arrays(nlp) if "adapters" in name} == set(tuned)
    setting = {"components.bert_wsd.model.encoder.runtime": runtime}
    loaded = spacy.load(tmp_path / "out/model-last", config=setting)
    assert spans(nlp(reference.text)) == spans(loaded(reference.text)) == spans(reference)
    assert start.evaluate([Example(marked_copy(reference, nlp.vocab), reference)])["wsd_f"] < 1


def moved_adapters(encoder, layers):
    fix_random_seed(0)
    adapters = build_adapters(layers, rank=2, scale=2.0)
    tuned = TunedEncoder(encoder, adapters)
    tuned.fit()
    state = adapters.state().items()
    adapters.load_state({name: numpy.random.normal(0, 0.3, x.shape) for name, x in state})
    return adapters, tuned


@pytest.mark.parametrize(
    ("family", "layers"),
    [("Bert", None), ("Bert", 1), ("Roberta", 2), ("MPNet", 2), ("DistilBert", 2)],
)
def test_cached_live_and_merged_adapters_agree(tiny_bert, tmp_path, family, layers):
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    inner = {"hidden_dim" if family == "DistilBert" else "intermediate_size": 24}
    settings = getattr(transformers, f"{family}Config")(vocab_size=300, **sizes, **inner)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(settings).save_pretrained(tmp_path)
    plain = Encoder(str(tmp_path), context="1sent+1sur", runtime="torch")
    adapters, tuned = moved_adapters(plain, layers)
    merged = plain.unadapted()
    merged.adapt(adapters)
    doc = spacy.blank("en")("the bank closed.  she gave the zibbet up.")
    cache = FeatureCache(plain, tmp_path / "cache", depth=adapters.frozen_layers(3))
    (location,) = cache.fill([(doc, list(range(len(doc))))], "test")
    attach_location(pointing := doc.copy(), location)

    def vectors(encoder, doc):
        passages = [passage for _, passage in encoder.passages([doc])]
        summary = numpy.concatenate([passage.summary for passage in passages])
        rows = numpy.concatenate([p.layers[p.rows[p.rows >= 0]] for p in passages])
        return numpy.concatenate([summary.ravel(), rows.ravel()])

    wanted = vectors(merged, doc)
    assert abs(vectors(plain, doc) - wanted).max() > 0.05
    assert_allclose(vectors(tuned, doc), wanted, atol=1e-4)
    assert_allclose(vectors(CachedEncoder(None, tuned), pointing), wanted, atol=1e-2)


@pytest.mark.parametrize("is_bert", [True, False])
def test_windows_that_share_a_call_get_the_vectors_that_they_have_alone(
    tiny_bert, monkeypatch, is_bert
):
    monkeypatch.setattr("spacy_wsd.encoding.tuned.has_bert_layout", lambda config: is_bert)
    tuned = moved_adapters(Encoder(tiny_bert, runtime="torch"), 2)[1]
    docs = list(spacy.blank("en").pipe(["the bank", "she sat on the bank of the river.", "a dog"]))
    together, alone = (list(tuned.passages(docs, is_train)) for is_train in (True, False))
    assert [i for i, _ in together] == [0, 1, 2]
    for (_, padded), (_, passage) in zip(together, alone, strict=True):
        assert_allclose(padded.layers, passage.layers, atol=1e-4)


@pytest.mark.parametrize(("mix", "is_bert"), [("LayerWeighting", True), ("LayerMeans", False)])
def test_the_adapters_gradient_is_the_slope_of_the_logged_loss(
    train, reference, monkeypatch, mix, is_bert
):
    monkeypatch.setattr("spacy_wsd.encoding.tuned.has_bert_layout", lambda config: is_bert)
    options = {"groups": [[1, 3], [2]]} if mix == "LayerMeans" else {}
    nlp = train(steps=3, adapters=("Adapters", {"rank": 2, "scale": 2.0}), mix=(mix, options))
    adapters = nlp.get_pipe("bert_wsd").model.get_ref("adapters")
    examples = [Example(bare_copy(reference, nlp.vocab), reference)]
    losses = nlp.update(examples, sgd=False)
    assert losses["bert_wsd"] > losses["bert_wsd_suggester"] > 0
    start = adapters.state()
    gradient = {name: adapters.get_grad(name).copy() for name in start}
    norm = numpy.sqrt(sum((d**2).sum() for d in gradient.values()))

    def loss(step):
        adapters.load_state({name: x + step * gradient[name] / norm for name, x in start.items()})
        return nlp.update(examples, sgd=False)["bert_wsd"]

    assert (loss(0.003) - loss(-0.003)) / 0.006 == pytest.approx(norm, rel=0.03)


def test_a_tuned_model_needs_an_encoder_of_its_own(train, tiny_bert):
    nlp = spacy.blank("en")
    shared = {"@architectures": "spacy-wsd.SharedEncoder.v1", "name": tiny_bert}
    nlp.add_pipe("transformer", config={"model": shared})
    with pytest.raises(WSDError, match="an encoder of its own"):
        train(nlp, {"@architectures": "spacy-wsd.EncoderListener.v1"}, adapters="Adapters")
    with pytest.raises(WSDError, match="has 3 layers, not 4"):
        train(adapters=("Adapters", {"layers": 4}))


@pytest.mark.parametrize(
    ("frozen", "learning"), [([], {"head", "suggester"}), (["mix", "gate", "head"], {"suggester"})]
)
def test_spacy_train_fine_tunes_the_pretrained_model(
    config, tiny_nlp, tiny_model, reference, frozen, learning
):
    nlp = trained(config(1, pretrained=tiny_model, frozen=frozen))
    assert changed(arrays(tiny_nlp), arrays(nlp)) == learning
    assert spans(nlp(reference.text)) == spans(reference)  # One step could not have taught that.


def test_training_says_when_it_cannot_use_the_pretrained_model(config, tiny_model, mini_inventory):
    model = {"head": {"@layers": "spacy-wsd.LexeltSoftmax.v1"}}
    path = config(1, {"inventory": mini_inventory}, pretrained=tiny_model, model=model)
    with pytest.warns(UserWarning, match="does not fine-tune.*another head"):
        assert trained(path).get_pipe("bert_wsd").model.head.name == "LexeltSoftmax"


def test_soft_targets_are_learned_as_probabilities(train):
    nlp = train(steps=0)
    reference = nlp.make_doc("her bank closed")
    reference.spans["senses"] = [Span(reference, 1, 2, sense) for sense in (RIVERSIDE, LENDER)]
    reference.spans["senses"].attrs["scores"] = [0.2, 0.8]
    examples, optimizer = [Example(nlp.make_doc(reference.text), reference)], Adam(0.005)
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    bank = nlp(reference.text)[1]
    assert dict(bank._.sense_candidates) == pytest.approx({LENDER: 0.8, RIVERSIDE: 0.2}, abs=0.02)
    reference.spans["senses"].attrs["scores"] = [1.0]
    with pytest.raises(WSDError, match="a probability for each"):
        nlp.update(examples)


def test_averaged_parameters_cover_the_whole_model(train, reference):
    nlp = train(steps=0, head="GlossHead", adapters="Adapters")
    optimizer = Adam(0.01, use_averages=True)
    for _ in range(3):
        nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=optimizer)
    last = arrays(nlp)
    with nlp.use_params(optimizer.averages):
        assert changed(last, arrays(nlp)) == {"adapters", "suggester", "head"}


def test_spacy_debug_model(config, tiny_model, capsys):
    settings = spacy.util.load_config(config(1, pretrained=tiny_model), interpolate=True)
    nlp = load_model_from_config(settings)
    printed = dict.fromkeys(["print_after_training", "parameters", "print_prediction"], True)
    debug_model(
        settings, settings["training"], nlp, nlp.get_pipe("bert_wsd"), print_settings=printed
    )
    output = capsys.readouterr().out
    assert all(word in output for word in ("EmbeddedEncoder", "Suggester", "GlossHead", "good"))
