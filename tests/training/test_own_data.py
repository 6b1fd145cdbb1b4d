import csv
import json
import re
import zipfile

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_wsd.corpora.documents import blank
from spacy_wsd.corpora.examples import read_examples

HEADER = "text,start,end,sense\n"


def found(path, lang="en"):
    examples = read_examples(path, blank(lang))
    spans = [(s.text, s.kb_id_, s.label_) for doc in examples.docs for s in doc.spans["senses"]]
    return spans, [problem.partition(", ")[2] for problem in examples.problems]


@pytest.mark.parametrize(
    "content",
    [
        f'{HEADER}" a Bank, b",3,7,0',
        "\ufeffMy data\r\n\r\nLabel;Start;End;Sentence\r\n;;;\r\n0;3.0;7,0; a Bank, b\r\n",
        'text, start, end, sense\n" a Bank, b", 3, 7, 0\n" a Bank, b", 2, 7, 0',
        '{"Text": " a Bank, b", "start": 3, "end": 7, "sense": 0}\n\n',
    ],
)
def test_examples_as_people_save_them(tmp_path, content):
    (tmp_path / "x.csv").write_bytes(content.encode())
    assert found(tmp_path / "x.csv") == ([("Bank", "bank", "0")], [])


@given(words=st.lists(st.text('ab,;"é中', min_size=1), max_size=4), place=st.integers(0, 4))
def test_offsets_survive_any_text(tmp_path_factory, words, place):
    before, after = " ".join([*words[:place], ""]), " ".join(["", *words[place:]])
    path = tmp_path_factory.mktemp("data") / "x.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(HEADER)
        csv.writer(file).writerow([f"{before}mouse{after}", len(before), len(before) + 5, "x"])
    assert found(path) == ([("mouse", "mouse", "x")], [])


def test_the_check_names_each_bad_row(cli, tmp_path):
    rows = ["a banker,2,6,x", "a bank,2,6,x", "a bank,2,6,y", "a bank,9,12,x", "a bank,two,6,x"]
    (path := tmp_path / "x.csv").write_text(
        HEADER + "\n".join([*rows, "my bank,3,7,", "bank,0,4,z"])
    )
    spans, problems = found(path)
    assert spans == [("bank", "bank", "z")]
    starts = [
        "line 2: the offsets give 'bank'",
        "lines 3, 4: conflicting labels 'x' (bank) and 'y'",
    ]
    starts += ["line 5: the offsets 9 to 12", "line 6: 'start' is 'two'", "line 7: 'sense' is"]
    assert all(map(str.startswith, problems, starts))
    assert len(problems) == 5
    status, _, report = cli("check", path)
    assert "has bad rows" in status
    assert "use 2 and 8, for 'banker'" in report
    assert "'z' of 'bank' has too few examples: only line 8" in report
    assert "has bad rows" in cli("train", path, "-o", tmp_path / "out")[0]
    assert not (tmp_path / "out").exists()


def write_examples(path, frames, words):
    """Each word has the labels 1 and 2, which its frame decides."""
    with path.open("w") as file:
        for number in range(6):
            for label, frame in enumerate(frames, 1):
                for word in words:
                    text = frame.format(word) + "." * number
                    place = {"start": text.index(word), "end": text.index(word) + len(word)}
                    print(json.dumps({"text": text, **place, "sense": label}), file=file)
    return path


@pytest.mark.slow
def test_from_examples_to_a_wheel(cli, tiny_bert, tmp_path):
    frames = ["she sat on the {} of the river ", "her {} gave a loan "]
    data, out = write_examples(tmp_path / "x.jsonl", frames, ["bank", "hot dog"]), tmp_path / "out"
    status, output, _ = cli("train", data, "-o", out, "--encoder", tiny_bert, "--name", "mine")
    assert status == 0
    assert ["all", "4", "100.0", "100.0", "100.0", "50.0"] in map(str.split, output.splitlines())
    wheel = zipfile.ZipFile(out / "en_mine-0.1.0-py3-none-any.whl")
    assert b"Requires-Dist: spacy-wsd" in wheel.read("en_mine-0.1.0.dist-info/METADATA")
    wheel.extractall(tmp_path / "site")
    nlp = spacy.load(tmp_path / "site/en_mine/en_mine-0.1.0")
    texts = [frames[0].format("hot dog"), frames[1].format("bank")]
    senses = [[(s.text, s.label_) for s in doc.spans["senses"]] for doc in nlp.pipe(texts)]
    assert senses == [[("hot dog", "1")], [("bank", "2")]]
    doc = nlp.make_doc(texts[1])
    doc.spans["wsd_targets"] = [Span(doc, 1, 2, "Bank")]
    assert nlp(doc)[1]._.sense == "2"
    (tmp_path / "in.txt").write_text(texts[1])
    annotate = "annotate", tmp_path / "in.txt", "-m", out / "model", "-f"
    (sense,) = json.loads(cli(*annotate, "jsonl")[1])["senses"]
    assert (sense["start"], sense["end"], sense["sense"]) == (4, 8, "2")
    assert re.search(r"^2\tbank\t.*Sense=2\|", cli(*annotate, "conllu")[1], re.MULTILINE)
    assert '>bank<span class="label">2 · ' in cli(*annotate, "html")[1]

    (tmp_path / "new.csv").write_text(f"{HEADER}{texts[1]},4,8,1\n")
    output = cli("evaluate", tmp_path / "new.csv", "--errors", "--model", out / "model")[1]
    assert output.endswith("bank: 1 of 1 wrong\n     1  1 -> 2  (line2)\n")
    assert "knows none of the senses" in cli("evaluate", data)[0]


@pytest.mark.slow
def test_a_language_without_spaces(cli, tiny_bert, tmp_path):
    frames = ["xx{}yy", "{}zzzz"]
    data, out = write_examples(tmp_path / "x.jsonl", frames, ["ab"]), tmp_path / "out"
    assert "Check the language" in cli("check", data)[2]
    assert cli("train", data, "-o", out, "--encoder", tiny_bert, "-l", "zh", "--no-package")[0] == 0
    docs = spacy.load(out / "model").pipe(frame.format("ab") for frame in frames)
    assert [[token._.sense for token in doc] for doc in docs] == [
        ["", "", "1", "1", "", ""],
        ["2", "2", "", "", "", ""],
    ]
