import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
import spacy
import torch
from numpy.testing import assert_allclose
from transformers import AutoModel, AutoTokenizer

from spacy_wsd import WSDError
from spacy_wsd.encoding.cached import CachedEncoder, attach_location
from spacy_wsd.encoding.checkpoint import fetch_checkpoint
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.files import user_cache
from spacy_wsd.training import features
from spacy_wsd.training.features import FeatureCache

nlp = spacy.blank("en")


def layers(encoder, text):
    return numpy.concatenate([p.layers for _, p in encoder.passages([nlp(text)])])


def test_the_torch_runtime_is_hugging_faces_model(tiny_bert):
    inputs = AutoTokenizer.from_pretrained(tiny_bert)("the banks closed", return_tensors="pt")
    states = AutoModel.from_pretrained(tiny_bert)(**inputs, output_hidden_states=True).hidden_states
    pieces = torch.stack(states[1:], dim=2)[0].detach().numpy()  # [CLS] the bank ##s closed [SEP]
    expected = [pieces[1], pieces[2:4].mean(axis=0), pieces[4]]
    actual = layers(Encoder(tiny_bert, runtime="torch"), "the banks closed")
    assert_allclose(actual, expected, atol=1e-5)


@pytest.mark.slow
def test_int8_stays_close_to_float32_on_the_real_encoder():
    text = "She left the bank with a loan, and sat on the bank of the river. It was cold there."
    fast, exact = (layers(Encoder(runtime=runtime), text) for runtime in ("int8", "torch"))
    cosines = torch.cosine_similarity(torch.tensor(fast), torch.tensor(exact), dim=-1)
    assert 0.985 < cosines.mean(dim=0).min() < 0.99999


def test_no_network_on_first_use(monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    with pytest.raises(WSDError, match=r"some/encoder.*network connection"):
        fetch_checkpoint("some/encoder")


@pytest.mark.parametrize(("lost", "named"), [("model*", "safetensors"), ("tok*", "tokenizer")])
def test_half_a_download_is_not_taken_as_whole(tiny_bert, tmp_path, monkeypatch, lost, named):
    half = shutil.copytree(tiny_bert, tmp_path / "half", ignore=shutil.ignore_patterns(lost))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *args, **kwargs: half)
    with pytest.raises(WSDError, match=f"has no {named}"):
        fetch_checkpoint("some/encoder")


def test_the_cache_returns_the_encoders_vectors(tiny_bert, tmp_path):
    encoder = Encoder(tiny_bert)
    entries = [(nlp("the bank closed"), [1]), (nlp("she gave the plan up"), [1, 3, 4])]
    locations = FeatureCache(encoder, tmp_path).fill(entries, "test")
    excerpt = nlp("the plan up")
    attach_location(excerpt, locations[1], offset=2)
    ((_, passage),) = CachedEncoder(None).passages([excerpt])
    assert passage.rows.tolist() == [-1, 0, 1]
    assert_allclose(passage.layers, layers(encoder, "she gave the plan up")[3:], atol=5e-3)


def test_the_cache_is_keyed_on_all_that_affects_it(tiny_bert, other_bert, tmp_path):
    def shard(text="A bank. A loan.", targets=(1,), name=tiny_bert, **settings):
        entries = [(nlp(text), list(targets))]
        return FeatureCache(Encoder(name, **settings), tmp_path).fill(entries, "test")[0][0]

    changes = [{"text": "A bank. A plan."}, {"targets": [4]}, {"context": "1sent"}]
    changes += [{"runtime": "torch"}, {"name": other_bert, "runtime": "torch"}]
    assert shard() == shard()
    assert len({shard(), *(shard(**change) for change in changes)}) == 6


def test_an_interrupted_encoding_resumes(tiny_bert, tmp_path, monkeypatch):
    entries = [(nlp(f"the {word} closed . " * 400), [1]) for word in ("bank", "dog", "plan")]
    save, saved = features.save_file, []

    def save_and_fail_once(tensors, path):
        save(tensors, path)
        saved.append(path)
        if len(saved) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(features, "save_file", save_and_fail_once)
    with pytest.raises(KeyboardInterrupt):
        FeatureCache(Encoder(tiny_bert), tmp_path).fill(entries, "test")
    assert len(list(tmp_path.iterdir())) == 1
    FeatureCache(Encoder(tiny_bert), tmp_path).fill(entries, "test")
    assert (len(saved), len(list(tmp_path.iterdir()))) == (4, 3)


def cut(path):
    path.write_bytes(path.read_bytes()[:40])


def test_a_damaged_shard_or_download_record_is_made_again(tiny_bert, tmp_path, monkeypatch):
    cache, entries = FeatureCache(Encoder(tiny_bert), tmp_path), [(nlp("the bank closed"), [1])]
    ((shard, _),) = cache.fill(entries, "test")
    whole = Path(shard).read_bytes()
    cut(Path(shard))
    cache.fill(entries, "test")
    assert Path(shard).read_bytes() == whole
    monkeypatch.setenv("SPACY_WSD_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *args, **kwargs: tiny_bert)
    fetch_checkpoint("some/encoder")
    cut(next(tmp_path.glob("downloads/*.json")))
    assert fetch_checkpoint("some/encoder").folder == Path(tiny_bert)


def test_a_damaged_graph_is_made_again_by_one_of_its_users(tiny_bert, tmp_path, monkeypatch):
    wanted, prepared = layers(Encoder(tiny_bert), "the bank"), []
    graph = user_cache("int8", f"{fetch_checkpoint(tiny_bert).digest}.v2.onnx")

    def prepare(checkpoint, changes, path):
        prepared.append(path)
        time.sleep(0.2)
        shutil.copy(graph, path)

    monkeypatch.setattr("spacy_wsd.encoding.runtimes._prepare_graph", prepare)
    monkeypatch.setenv("SPACY_WSD_CACHE", str(tmp_path))
    (tmp_path / "int8").mkdir()
    cut(Path(shutil.copy(graph, tmp_path / "int8")))
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda _: layers(Encoder(tiny_bert), "the bank"), range(3)))
    assert len(prepared) == 1
    assert all((vectors == wanted).all() for vectors in found)


def test_a_gpu_that_was_chosen_first_holds_in_other_threads(monkeypatch):
    def device():
        return "cuda:0" if threading.current_thread() is threading.main_thread() else "cpu"

    monkeypatch.setattr("spacy_wsd.encoding.runtimes.get_torch_default_device", device)
    encoder = Encoder()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: encoder.precision).result() == "float16"
        assert pool.submit(lambda: Encoder().precision).result() == "int8"
