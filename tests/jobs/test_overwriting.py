"""No command writes over its input or another job's output."""

import json
import sys
from pathlib import Path

import miniature
import pytest

from spacy_wsd import WSDError
from spacy_wsd.files import protect_inputs


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts/more").mkdir(parents=True)
    Path("texts/a.txt").write_text("by the river")
    Path("texts/more/b.txt").write_text("her bank closed")
    return tmp_path / "texts"


@pytest.mark.parametrize(
    "command",
    [
        "annotate texts --output texts/a.txt",
        "annotate texts --output texts/more/../more/b.txt",
        "annotate texts/a.txt --output link.txt",
        "annotate link.txt --output texts/a.txt",
        "annotate texts --glossary g.csv --output g.csv",
        "annotate texts --model model --output model/config.cfg",
        "annotate texts --output done/part-000000-0123456789.jsonl",
        "annotate texts --output done/_SUCCESS",
        "predict x.data.xml --output x.data.xml",
        "predict x.data.xml --output x.gold.key.txt",
        "convert x.data.xml --output x.gold.key.txt",
        "convert x.data.xml --key g.csv --output g.csv",
        "convert semcor --output semcor/br-a01.xml",
    ],
)
def test_a_command_that_would_overwrite_is_refused(cli, texts, benchmark_xml, tmp_path, command):
    Path("link.txt").symlink_to("texts/a.txt")
    for (
        name
    ) in "g.csv model/config.cfg done/part-000000-0123456789.jsonl semcor/br-a01.xml".split():
        miniature.write_files(Path(name).parent, {Path(name).name: "precious"})
    before = snapshot(tmp_path)
    assert "Write to another" in cli(*command.split())[0]
    assert snapshot(tmp_path) == before


def test_a_folder_that_holds_an_input_is_not_replaced(texts):
    with pytest.raises(WSDError, match="holds the input"):
        protect_inputs(texts, [None, "en", "texts/more/b.txt"])
    protect_inputs(texts / "more", ["texts/a.txt"])


def test_texts_under_the_output_folder_are_read_and_shards_are_not(cli, tiny_model, texts):
    for _ in range(2):
        assert cli("annotate", "texts", "--output-dir", "texts/more", "-m", tiny_model)[0] == 0
        (shard,) = texts.glob("more/part-*")
        ids = [json.loads(line)["id"] for line in shard.read_text().splitlines()]
        assert ids == ["texts/a.txt", "texts/more/b.txt"]


def test_a_file_that_the_shell_redirects_to_is_no_input(annotate, texts, monkeypatch):
    (output := texts / "z.txt").touch()
    monkeypatch.setattr(sys.modules["spacy_wsd.cli.annotate"], "_STDOUT", output)
    status, shown, _ = annotate("texts")
    assert (status, shown.count("# texts/")) == (0, 2)
    output.write_text("appended to")
    assert "is also an input" in annotate("texts")[0]
