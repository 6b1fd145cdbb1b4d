"""The two promises to the users of each release: their files open, and their programs run."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy
import srsly
import stored
import surface

from spacy_wsd import Concepts
from spacy_wsd.pretrained import FOLDER, INVENTORY_FILE

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("v1")
    shutil.unpack_archive(HERE / "v1.tar.xz", folder, filter="data")
    shutil.copy(FOLDER / INVENTORY_FILE, folder / "borrowing")
    return folder


@pytest.fixture
def expected(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return srsly.read_json("expected.json")


def assert_same_answers(found, wanted):
    assert len(wanted["raw"]) >= 8
    assert found["raw"] == wanted["raw"]
    for place, candidates in wanted["marked"].items():
        if "loan-word" in candidates:  # How an added sense competes is not part of the format.
            assert found["marked"][place].keys() == candidates.keys()
        else:
            assert found["marked"][place] == pytest.approx(candidates, abs=1e-3)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * ("borrow" in name)) for name in stored.MODELS],
)
def test_weights_give_the_same_answers_also_when_saved_again(expected, name, tmp_path):
    nlp = stored.load(name)
    assert_same_answers(stored.answers(nlp), expected[name])
    nlp.to_disk(tmp_path)
    assert_same_answers(stored.answers(spacy.load(tmp_path)), expected[name])


def test_an_inventory(expected):
    assert stored.inventory_values() == expected["inventory"]


@pytest.mark.parametrize("name", stored.DOCS)
def test_senses_and_concepts_on_a_doc(expected, name):
    assert sum(bool(row[0]) for row in expected[name]) > 4
    assert any(row[5] for row in expected["wordnet.spacy"])
    for found, wanted in zip(stored.doc_values(name), expected[name], strict=True):
        assert found == [pytest.approx(value) for value in wanted]


@pytest.mark.slow
def test_a_store_of_concepts(expected):
    found = stored.store_values(Concepts("store"))
    assert found == {name: pytest.approx(x, abs=1e-5) for name, x in expected["store"].items()}


@pytest.mark.slow
def test_version_2_of_weights_and_of_a_store(tmp_path, monkeypatch):
    shutil.unpack_archive(HERE / "v2.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    expected = srsly.read_json("expected.json")
    assert_same_answers(stored.model_answers("pipeline"), expected["pipeline"])
    found = stored.store_values(Concepts("store"))
    assert found == {name: pytest.approx(x, abs=1e-5) for name, x in expected["store"].items()}


def test_no_name_argument_or_flag_is_lost(expected):
    now = surface.describe()
    for name, before in expected["surface"].items():
        plain = [word.rstrip("*") for word in now[name]]
        old = [word.rstrip("*") for word in before]
        assert set(old) <= set(plain), name
        assert {word for word in now[name] if word.endswith("*")} <= set(before), name
        if not name.startswith("spacy_wsd") and name not in ("bert_wsd", "sew_embed"):
            assert plain[: len(old)] == old, name  # Arguments can be passed by position.
    points = {(point.group, point.name) for point in distribution("spacy-wsd").entry_points}
    assert set(map(tuple, expected["entry points"])) <= points


@pytest.mark.slow
def test_a_program_that_uses_every_public_name(folder, tmp_path):
    paths = [HERE.parent, HERE.parent / "concepts", os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, paths)))}
    command = [sys.executable, HERE / "program_v1.py"]
    copy = shutil.copytree(folder, tmp_path / "copy")
    result = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
