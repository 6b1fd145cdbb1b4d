import io
import json
import subprocess
import sys
import time

import conllu
import psutil
import pytest
import spacy
from spacy.tokens import DocBin

TEXT = "she gave the plan up.\n\nher bank closed."


@pytest.fixture
def annotate(cli, tiny_model):
    return lambda *args: cli("annotate", "--model", tiny_model, *args)


@pytest.fixture
def records(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": 7, "tags": ["é"], "text": TEXT}))
    return tmp_path / "in.jsonl"


def test_json_lines_keep_their_fields(annotate, records):
    output = json.loads(annotate(records, "--format", "jsonl")[1])
    assert (output["id"], output["tags"], output["text"]) == (7, ["é"], TEXT)
    verb = {"lemma": "give_up", "pos": "v", "sense": "give_up%2:40:00::", "score": 1.0}
    assert output["senses"][0] == {"start": 4, "end": 20, "parts": [[4, 8], [18, 20]], **verb}
    assert "parts" not in output["senses"][1]


def test_standard_input_as_a_table(annotate, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"by the river")))
    assert annotate("-")[1].split() == "river river%1:17:00:: 1.00 a large stream".split()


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


@pytest.fixture(scope="module")
def job(tiny_model, tmp_path_factory):
    """A command that makes 80 shards, and its output when one process runs it."""
    path = tmp_path_factory.mktemp("corpus") / "in.jsonl"
    rows = ({"id": i, "text": f"{i} {TEXT} " * (60 + i % 7)} for i in range(160))
    path.write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "spacy_wsd", "annotate", path, "--model", tiny_model]
    command += ["--format", "jsonl", "--shard-size", "4000"]
    return command, subprocess.check_output(command)


def start_and_wait_for_shards(command, folder):
    process = psutil.Popen([*command, "--output-dir", folder])
    deadline = time.monotonic() + 240
    while len(list(folder.glob("part-*"))) < 3:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return process


def joined(folder):
    assert (folder / "_SUCCESS").exists()
    return b"".join(path.read_bytes() for path in sorted(folder.glob("*part*")))


def test_a_killed_job_resumes_on_two_processes(job, tmp_path):
    command, expected = job
    process = start_and_wait_for_shards(command, tmp_path)
    process.kill()
    process.wait()
    done = {path: path.stat().st_mtime_ns for path in tmp_path.glob("part-*")}
    assert len(done) < 80
    subprocess.run([*command, "--output-dir", tmp_path, "--workers", "2"], check=True, timeout=240)
    assert joined(tmp_path) == expected
    assert done == {path: path.stat().st_mtime_ns for path in done}


def test_ray_survives_a_killed_worker(job, tmp_path):
    command, expected = job
    process = start_and_wait_for_shards([*command, "--ray", "--workers", "2"], tmp_path)
    try:
        workers = [p for p in process.children(recursive=True) if "RayWorker" in str(p.cmdline())]
        listening = {c.laddr.ip for c in workers[0].net_connections() if c.status == "LISTEN"}
        assert listening
        assert listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
        workers[0].kill()
        assert len(list(tmp_path.glob("part-*"))) < 60
        assert process.wait(timeout=300) == 0
    finally:
        if process.poll() is None:
            process.terminate()
    assert joined(tmp_path) == expected


def test_another_text_field_overwrites_nothing(annotate, records):
    records.write_text('{"text": "a title", "body": "by the river"}')
    output = json.loads(annotate(records, "--text-field", "body", "--format", "jsonl")[1])
    assert (output["text"], output["body"]) == ("a title", "by the river")
    assert output["senses"][0]["start"] == 7
