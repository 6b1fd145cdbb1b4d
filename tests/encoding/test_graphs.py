import shutil

import numpy
import pytest
import spacy
import torch
import transformers

from spacy_wsd import WSDError
from spacy_wsd.encoding.encoder import Encoder

DOC = spacy.blank("en")("She sat on the bank of the river.")


def vectors(name, **settings):
    return next(Encoder(str(name), **settings).passages([DOC]))[1].layers


def other_architecture(tiny_bert, folder, kind):
    shutil.copytree(tiny_bert, folder)
    bert = transformers.AutoConfig.from_pretrained(tiny_bert)
    sizes = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads")
    settings = {size: getattr(bert, size) for size in (*sizes, "intermediate_size")}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **settings, initializer_range=0.2)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["bert", "roberta", pytest.param("mpnet", marks=pytest.mark.slow)])
def test_the_graph_computes_what_torch_does(tiny_bert, tmp_path, kind):
    folder = other_architecture(tiny_bert, tmp_path / kind, kind)
    fast, exact = (vectors(folder, runtime=runtime, layers=2) for runtime in ("int8", "torch"))
    assert fast.shape == exact.shape == (len(DOC), 2, 32)
    assert 0 < numpy.abs(fast - exact).mean() < 0.05


def test_fewer_layers_are_the_first_ones(tiny_bert):
    assert (vectors(tiny_bert, layers=2) == vectors(tiny_bert)[:, :2]).all()
    with pytest.raises(WSDError, match="has 3 layers, not 4"):
        vectors(tiny_bert, layers=4)


def test_a_window_alone_takes_all_threads_and_gives_the_same_numbers(tiny_bert, monkeypatch):
    monkeypatch.setenv("SPACY_WSD_THREADS", "2")
    encoder = Encoder(tiny_bert)
    ((_, alone),) = encoder.passages([DOC])
    assert list(encoder.runtime._sessions) == [2]
    assert all((passage.layers == alone.layers).all() for _, passage in encoder.passages([DOC] * 2))


def test_a_model_remembers_its_layers(train, tiny_bert, tmp_path):
    nlp = train(encoder={"name": tiny_bert, "layers": 2}, steps=2)
    nlp.to_disk(tmp_path)

    def load(**encoder):
        other = spacy.blank("en")
        other.add_pipe(
            "bert_wsd", config={"pretrained": str(tmp_path), "model": {"encoder": encoder}}
        )
        return [token._.sense_candidates for token in other(DOC.text)]

    assert load() == [token._.sense_candidates for token in nlp(DOC.text)]
    with pytest.raises(WSDError, match="layers = 2"):
        load(layers=3)


def test_a_long_text_frees_the_session_of_single_windows(tiny_bert, monkeypatch):
    monkeypatch.setenv("SPACY_WSD_THREADS", "2")
    encoder, nlp = Encoder(tiny_bert, context="1sent"), spacy.blank("en")

    def sessions_after(sentences):
        assert len(list(encoder.passages([nlp("the bank closed. " * sentences)]))) == sentences
        return sorted(encoder.runtime._sessions)

    assert [sessions_after(count) for count in (1, 5, 150, 1)] == [[2], [1, 2], [1], [1, 2]]
