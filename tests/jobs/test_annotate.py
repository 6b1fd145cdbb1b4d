import csv
import io
import json
import shutil
import sys
import unicodedata
from dataclasses import replace

import conllu
import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_wsd import WSDError, table
from spacy_wsd.jobs import annotator
from spacy_wsd.jobs.annotator import Annotator, Job, RemoteJob
from spacy_wsd.jobs.formats import FORMATS
from spacy_wsd.jobs.records import Record
from spacy_wsd.pipeline.annotations import Prediction
from spacy_wsd.pipeline.annotations import annotate as set_senses
from spacy_wsd.targets.target import Target

TEXT = "she gave the plan up.\n\nher bank closed."


@pytest.fixture
def records(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": 7, "tags": ["é"], "text": TEXT}))
    return tmp_path / "in.jsonl"


def test_json_lines_keep_their_fields(annotate, records):
    output = json.loads(annotate(records, "--format", "jsonl")[1])
    assert (output["id"], output["tags"], output["text"]) == (7, ["é"], TEXT)
    verb = {"lemma": "give_up", "pos": "v", "sense": "give_up%2:40:00::", "score": 1.0}
    del output["senses"][0]["confidence"]
    assert output["senses"][0] == {"start": 4, "end": 20, "parts": [[4, 8], [18, 20]], **verb}
    assert "parts" not in output["senses"][1]


def test_standard_input_as_a_table(annotate, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"by the river")))
    (line,) = annotate("-")[1].splitlines()
    assert line.split()[:6] == "river river%1:17:00:: 1.00 a large stream".split()


def test_conllu(annotate, records):
    first, second = conllu.parse(annotate(records, "--format", "conllu")[1])
    assert (first.metadata["newdoc id"], second.metadata["text"]) == ("7", "her bank closed.")
    assert first[1]["misc"]["Sense"] == first[4]["misc"]["Sense"] == "give_up%2:40:00::"
    assert (first[3]["lemma"], first[3]["upos"], first[4]["misc"]["SpaceAfter"]) == (
        "plan",
        "NOUN",
        "No",
    )


def test_a_folder_to_a_docbin(annotate, records, tmp_path):
    (tmp_path / "a.txt").write_text("by the river")
    assert annotate(tmp_path, "--output", tmp_path / "out.spacy", "--shard-size", 1)[0] == 0
    first, second = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert (first[2]._.gloss, second.user_data["id"]) == ("a large stream", 7)


def test_stopping_keeps_the_old_output_and_skipping_goes_on(annotate, records, tmp_path):
    records.write_text(records.read_text() + '\nbroken\n{"text": "a dog"}')
    (output := tmp_path / "out.jsonl").write_text("old")
    assert "in.jsonl, line 2" in annotate(records, "-o", output, "--shard-size", 1)[0]
    assert output.read_text() == "old"
    status, _, errors = annotate(records, "-o", output, "--on-error", "skip")
    assert (status, len(output.read_text().splitlines())) == (0, 2)
    assert "in.jsonl, line 2" in errors


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["absent.txt"], "Cannot find absent.txt"),
        (["--format", "xml"], "Unknown --format 'xml'"),
        (["--model", "absent"], "Cannot find the model 'absent'"),
        (["--output-field", "text"], "Name another --output-field"),
        (["--glossary", "absent.csv"], "Cannot read absent.csv"),
        (["--senses", "old"], "Unknown senses 'old'"),
        (["--gpu-id", "99"], "Cannot use GPU 99"),
    ],
)
def test_bad_arguments(annotate, records, args, message):
    assert message in annotate(records, *args)[0]


def test_shards_of_other_input_or_settings_are_not_mixed(annotate, records, tmp_path):
    assert annotate(records, "--output-dir", tmp_path / "out")[0] == 0
    assert (
        "other settings" in annotate(records, "--output-dir", tmp_path / "out", "--threshold", 1)[0]
    )
    records.write_text('{"text": "a dog"}')
    assert "other input" in annotate(records, "--output-dir", tmp_path / "out")[0]


def test_another_text_field_overwrites_nothing(annotate, records):
    records.write_text('{"text": "a title", "body": "by the river"}')
    output = json.loads(annotate(records, "--text-field", "body", "--format", "jsonl")[1])
    assert (output["text"], output["body"]) == ("a title", "by the river")
    assert output["senses"][0]["start"] == 7


def test_a_records_own_senses_are_kept(annotate, records):
    records.write_text('{"text": "by the river", "senses": "mine"}')
    assert "line 1: the record has its own field 'senses'" in annotate(records, "-f", "jsonl")[0]
    output = json.loads(annotate(records, "-f", "jsonl", "--output-field", "found")[1])
    assert (output["senses"], output["found"][0]["lemma"]) == ("mine", "river")


def test_a_number_too_large_for_a_docbin_is_a_bad_record(annotate, records, tmp_path):
    records.write_text(json.dumps({"id": [2**70], "text": "a dog"}))
    assert "line 1: the field 'id' has a number" in annotate(records, "-o", tmp_path / "x.spacy")[0]
    assert json.loads(annotate(records, "-f", "jsonl")[1])["id"] == [2**70]


def test_csv_has_the_rows_of_table(annotate, records, tiny_model, tmp_path):
    records.write_text(records.read_text() + '\n{"text": "by the river"}')
    assert annotate(records, "-o", tmp_path / "out.csv", "--shard-size", 1)[0] == 0
    rows = table(spacy.load(tiny_model).pipe([TEXT, "by the river"]))
    expected = [{**row, "doc": 7 if row["doc"] == 0 else 1} for row in rows]
    assert len(expected) > 3
    with (tmp_path / "out.csv").open(newline="") as file:
        assert list(csv.DictReader(file)) == [
            {name: "" if cell is None else str(cell) for name, cell in row.items()}
            for row in expected
        ]


def with_one_sense(inventory, text, record):
    doc = spacy.blank("en")(text)
    sense = "river%1:17:00::"
    prediction = Prediction(Target((0,), "river.n", senses=(sense,)), [(sense, 0.75)], 0.625)
    set_senses(doc, "senses", inventory, [prediction])
    return [(doc, record)]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1"])
def test_csv_cells_stay_text(inventory, name):
    docs = with_one_sense(inventory, "=river", Record("", {"id": name}, 0, offset=100))
    (row,) = csv.reader(io.StringIO(FORMATS["csv"].write(docs).decode()))
    assert row[:3] == [f"'{name}", "100", "101"]
    assert row[3] == "'="


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("table", "0.75  a large stream  [confidence 0.62]"),
        ("jsonl", '"score": 0.75, "confidence": 0.625'),
        ("csv", ",0.75,0.625"),
        ("conllu", "SenseScore=0.7500|SenseConfidence=0.6250"),
    ],
)
def test_confidence_is_written(inventory, name, expected):
    docs = with_one_sense(inventory, "river", Record("", {}, 0))
    assert expected in FORMATS[name].write(docs).decode()


def test_a_docbin_keeps_confidence(inventory):
    content = FORMATS["docbin"].write(with_one_sense(inventory, "river", Record("", {}, 0)))
    (doc,) = DocBin().from_bytes(content).get_docs(spacy.blank("en").vocab)
    assert doc[0]._.sense_confidence == 0.625


ODD_TEXT = st.text(
    "ae.=#_|/ \n\t\x00\x07\x1b\x85\x9f\xa0\u0301\u0338\u2028\u200b\u212b\ufffd", max_size=20
)


@given(documents=st.lists(st.tuples(ODD_TEXT, ODD_TEXT), max_size=3))
@example(documents=[("a/b/c", "One. Two.")] * 2 + [("x", "=\u0338a e\u0301")])
def test_conllu_keeps_the_rules_of_the_format(tiny_nlp, documents):
    records = [Record(text, {"id": name}, i) for i, (name, text) in enumerate(documents)]
    output = FORMATS["conllu"].write((tiny_nlp.make_doc(r.text), r) for r in records).decode()
    assert unicodedata.is_normalized("NFC", output)
    assert "\ufffd" not in output
    assert {char for char in output if unicodedata.category(char) in ("Cc", "Zl")} <= {"\t", "\n"}
    ids = []
    for block in output.split("\n\n")[:-1]:
        lines = block.split("\n")
        rows = [line.split("\t") for line in lines if line[0] != "#"]
        assert all(
            len(row) == 10 and all(cell == cell.strip() != "" for cell in row) for row in rows
        )
        (root,) = (row[0] for row in rows if row[6:8] == ["0", "root"])
        assert {row[6] for row in rows} <= {"0", root}
        text = "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows)
        assert f"# text = {text.rstrip()}" in lines
        ids += [line.split(" = ")[1] for line in lines if line.startswith("# sent_id")]
    assert len(set(ids)) == output.count("\n\n")
    assert not set("".join(ids)) & set("/ ")


def test_the_fingerprint_covers_all_that_decides_the_output(tiny_model, tmp_path, monkeypatch):
    job = Job(tiny_model, "jsonl")

    def fingerprint(**changes):
        return Annotator(replace(job, **changes), use_gpu=False).fingerprint()

    def edited(name, old, new):
        folder = shutil.copytree(tiny_model, tmp_path / "model", dirs_exist_ok=True)
        content = (folder / name).read_bytes()
        assert old in content
        (folder / name).write_bytes(content.replace(old, new))
        return fingerprint(model=str(folder))

    (glossary := tmp_path / "glossary.csv").write_text("lemma,pos,id,definition\na,n,b,c")
    found = [
        fingerprint(),
        fingerprint(gpu_id=0),
        fingerprint(glossary=glossary),
        fingerprint(min_confidence=0.5),
        fingerprint(senses="wordnet"),
        edited("config.cfg", b'"v",', b""),
        edited("config.cfg", b'"packed"', b'"1sent"'),
        edited("config.cfg", b'runtime = "auto"', b'runtime = "torch"'),
        edited("tokenizer", b"going", b"gone!"),
    ]
    assert edited("config.cfg", b"", b"") == found[0]
    monkeypatch.setattr(annotator, "_installed_digest", annotator._installed_digest.__wrapped__)
    monkeypatch.setattr(annotator, "version", lambda package: "99")
    assert len({*found, fingerprint()}) == len(found) + 1


def test_a_node_gets_the_glossary_and_must_have_the_same_model(tiny_model, tmp_path):
    content = b"lemma,pos,id,definition\nplan,n,mine,a large stream"
    (glossary := tmp_path / "glossary.csv").write_bytes(content)
    job = Job(tiny_model, "jsonl", glossary=glossary)
    remote = RemoteJob(job, content, Annotator(job).fingerprint())
    glossary.unlink()
    assert "mine" in remote.start().nlp.get_pipe("bert_wsd").inventory
    with pytest.raises(WSDError, match=r"On the node .* is not the same"):
        replace(remote, fingerprint="other").start()


def test_min_confidence_leaves_out_what_is_less_sure(annotate, records):
    def senses(*options):
        return json.loads(annotate(records, "-f", "jsonl", *options)[1])["senses"]

    everything = senses()
    least, *_, most = sorted(sense["confidence"] for sense in everything)
    bar = (least + most) / 2
    kept = senses("--min-confidence", bar)
    assert kept == [sense for sense in everything if sense["confidence"] >= bar] != everything
