"""Similarity with no store, and the open wordnets."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
import srsly

from spacy_wsd import Concepts, WSDError
from spacy_wsd.concepts.spelling import language_code
from spacy_wsd.lexicon.open_wordnets import files as wordnets

pytestmark = pytest.mark.slow

RIVER, DOG = "09411430-n", "02084071-n"
ARCHIVES = {
    "omw-1.4": {
        "ita/wn-data-ita.tab": f"{RIVER}\tita:lemma\tfiume\n",
        "iwn/wn-data-ita.tab": f"{DOG}\tita:lemma\tcane\n",
        "mcr/wn-data-glg.tab": f"{DOG}\tglg:lemma\tcan\n",
    },
    "extended_omw": {"wikt/wn-wikt-epo.tab": f"{DOG}\tepo:lemma\thundo\n"},
}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    for name, files in ARCHIVES.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            for path, text in files.items():
                archive.writestr(f"{name}/{path}", text)
    monkeypatch.setenv("SPACY_WSD_MIRROR", str(tmp_path))
    monkeypatch.setattr(wordnets, "user_cache", lambda name: tmp_path / name)
    return tmp_path


def test_english_needs_no_store_and_no_wordnet(cli, mirror):
    status, output, _ = cli("similarity", "river", "stream", "--explain")
    score, *names = output.split()
    assert (status, names) == (0, ["river.n.01", "stream.n.01"])
    assert 1 > float(score) > Concepts().similarity("river", "loan") + 0.3
    assert not (mirror / "wordnets").exists()


def test_other_languages_fetch_the_open_wordnets(mirror):
    concepts = Concepts()
    # The two Italian wordnets' files have one name.
    for word, lang in ("cane", "it"), ("cani", "ita"), ("can", "gl"), ("hundo", "eo"):
        assert concepts.candidates(word, lang) == ["dog.n.01"]
    near, far = concepts.compare([("fiume", "stream"), ("cane", "stream")], "it-en")
    assert near.first == "river.n.01"
    assert near.score > far.score
    assert concepts.candidates("volleyball", "it")[0] == "volleyball.n.01"
    with pytest.raises(WSDError, match="Unknown languages"):
        concepts.similarity("a", "b", "qq")


def test_a_word_is_found_however_it_is_written():
    concepts = Concepts()
    written = {
        "café": "cafe",
        "geese": "goose",
        "credit-cards": "credit card",
        "air port": "airport",
    }
    for word, lemma in written.items():
        assert concepts.candidates(word) == concepts.candidates(lemma) != []
    assert concepts.similarity("qwzx", "qwzx") == pytest.approx(1, abs=1e-5)


def test_what_needs_a_store_says_so(cli):
    assert "needs --concepts" in cli("similarity", "river", "--neighbours", 3)[0]
    assert "concepts build" in cli("similarity", "river", "sea", "--method", "explicit")[0]
    assert Concepts().vector("river.n.01").shape == (384,)
    with pytest.raises(WSDError, match="no synset"):
        Concepts().vector("River")


def test_a_store_that_has_galician_under_three_letters(store, tmp_path):
    copy = shutil.copytree(store, tmp_path / "copy")
    with closing(sqlite3.connect(copy / "names.sqlite")) as database, database:
        database.execute("UPDATE names SET lang = 'glg' WHERE lang = 'es'")
    description = srsly.read_json(copy / "concepts.json")
    srsly.write_json(copy / "concepts.json", description | {"languages": ["en", "glg"]})
    assert language_code("glg") == "gl"
    assert Concepts(copy).candidates("río", "gl") == ["River"]
