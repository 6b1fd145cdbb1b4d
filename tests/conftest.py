import os
import sys

import miniature
import pytest
import spacy
from hypothesis import settings
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_wsd.bundle.files import to_files, write_files
from spacy_wsd.cli import main
from spacy_wsd.corpora.marking import bare_copy
from spacy_wsd.corpora.semcor import read_semcor
from spacy_wsd.lexicon.wordnet import read_wordnet

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that both workers end together."""
    for item in items:
        if {"en", "store"} & set(item.fixturenames):  # These load real models.
            item.add_marker(pytest.mark.slow)
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path not in slow, "workflow" not in item.path.parts))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave the user's cache alone. `make test` names one that it keeps between runs."""
    os.environ.setdefault("SPACY_WSD_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def nltk_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nltk_data")
    miniature.write_files(folder / "corpora" / "wordnet", miniature.wordnet_files())
    return folder


@pytest.fixture(scope="session")
def inventory(nltk_data):
    return read_wordnet(nltk_data)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return miniature.write_bert(tmp_path_factory.mktemp("bert"), seed=0)


@pytest.fixture(scope="session")
def other_bert(tmp_path_factory):
    return miniature.write_bert(tmp_path_factory.mktemp("bert"), seed=1)


@pytest.fixture(scope="session")
def reference(tmp_path_factory, inventory):
    files = {"br-a01.xml": miniature.semcor_file()}
    (doc,) = read_semcor(miniature.write_files(tmp_path_factory.mktemp("semcor"), files), inventory)
    return doc


@pytest.fixture
def benchmark_xml(tmp_path):
    return miniature.write_files(tmp_path, miniature.benchmark_files("x")) / "x.data.xml"


@pytest.fixture(scope="session")
def mini_inventory(tmp_path_factory, inventory):
    path = tmp_path_factory.mktemp("inventory") / "mini.inventory"
    path.write_bytes(inventory.to_bytes())
    return str(path)


@pytest.fixture(scope="session")
def train(tiny_bert, mini_inventory, reference):
    """Train bert_wsd on the miniature corpus.

    A layer is its name without `spacy-wsd.` and `.v1`, or a pair of that and its settings.
    """

    def train(nlp=None, encoder=None, steps=100, initialize=None, **layers):
        fix_random_seed(0)
        nlp = nlp or spacy.blank("en")
        model = {}
        for role, layer in layers.items():
            name, settings = (layer, {}) if isinstance(layer, str) else layer
            model[role] = {"@layers": f"spacy-wsd.{name}.v1", **settings}
        if layers.get("head") == "GlossHead":
            model["head"].update(gloss_encoder=tiny_bert, width=16, hidden_width=16)
        model["encoder"] = encoder or {"name": tiny_bert}
        nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": model})
        start = initialize or {"inventory": mini_inventory}
        nlp.config["initialize"]["components"]["bert_wsd"] = start
        examples = [Example(bare_copy(reference, nlp.vocab), reference)]
        optimizer = nlp.initialize(lambda: examples)
        optimizer.learn_rate = 0.01
        for _ in range(steps):
            nlp.update(examples, sgd=optimizer)
        return nlp

    return train


@pytest.fixture(scope="session")
def tiny_nlp(train):
    return train(head="GlossHead")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_nlp):
    folder = tmp_path_factory.mktemp("pipeline")
    tiny_nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="session")
def exported(tmp_path_factory, tiny_nlp):
    folder = tmp_path_factory.mktemp("exported") / "tiny"
    write_files(folder, to_files(tiny_nlp.get_pipe("bert_wsd").bundle))
    return str(folder)


@pytest.fixture(scope="session")
def en():
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd")
    return nlp


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `spacy-wsd`, and return its exit status or error message, its output and its stderr."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["spacy-wsd", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
