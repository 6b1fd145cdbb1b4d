import pytest
import wiki

from spacy_wsd.concepts.build import Build
from spacy_wsd.concepts.inputs import Inputs
from spacy_wsd.concepts.settings import Settings


@pytest.fixture(scope="session")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("dump") / "mini.xml"
    path.write_text(wiki.dump(), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    path = tmp_path_factory.mktemp("wordnet") / "wn-data-ita.tab"
    path.write_text("# Mini\tita\n09411430-n\tita:lemma\tfiume\n02084071-n\tlemma\tcane\n")
    return path


@pytest.fixture(scope="session")
def store(tmp_path_factory, dump, wordnet):
    """Built with the real encoder and the real WSD model."""
    folder = tmp_path_factory.mktemp("store")
    inputs = Inputs(dump, (wordnet,), model="en-fast")
    Build(inputs, Settings(min_specificity=0.5), folder, wiki.in_this_process).run()
    return folder


@pytest.fixture
def build(cli, tiny_bert, tmp_path):
    def run(dump, *options):
        fixed = "--no-open-wordnets", "--encoder", tiny_bert, "--model", "en-fast"
        return cli("concepts", "build", dump, "-o", tmp_path / "store", *fixed, *options)

    return run
