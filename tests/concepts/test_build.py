import json
import os
import shutil
import subprocess
import sys
import time

import numpy
import pytest
import spacy
import srsly
import wiki
from filelock import FileLock
from spacy.tokens import DocBin

from spacy_wsd import Concepts, WSDError
from spacy_wsd.concepts import inputs
from spacy_wsd.concepts.evaluation.heuristics import evaluate_heuristics
from spacy_wsd.concepts.store.export import export_corpus
from spacy_wsd.concepts.store.reader import Store
from spacy_wsd.concepts.wikipedia import pages as parsing

pytestmark = pytest.mark.slow


def annotations(store, tmp_path):
    export_corpus(Store(store), tmp_path / "corpus.spacy")
    docs = DocBin().from_disk(tmp_path / "corpus.spacy").get_docs(spacy.blank("xx").vocab)
    groups = (doc.spans["concepts"] for doc in list(docs))
    return [(g.attrs["title"], s.text, s.kb_id_, s.label_) for g in groups for s in g]


def test_each_heuristic_finds_its_mention(store, tmp_path):
    found = annotations(store, tmp_path)
    assert set(found) >= {
        ("Loan", "bank", "Bank", "link"),  # Through two redirects.
        ("Bank", "money", "Money", "surface"),
        ("Delta", "delta", "Delta", "surface"),
        ("Bank", "loans", "Loan", "surface"),
        ("Delta", "rivers", "River", "lemma"),
        ("Ada Quill", "Quill", "Ada Quill", "person"),
        ("River", "delta", "Delta", "inlink"),
        ("River", "rapid", "rapid.n.01", "network"),
        ("Mortgage", "deposit", "Deposit", "category"),
        ("River", "briskly", "briskly.r.01", "monosemous"),
    }
    quill = [(text, source) for title, text, _, source in found if title == "Ada Quill"]
    assert quill.count(("Quill", "person")) == 1  # Not Bob Quill.
    # "Arms" is no plural of the arm, and only that page calls a delta a claim.
    assert not {"arms", "claims"} & {text for _, text, _, _ in found}
    assert ("New York City", "surface") in quill
    assert ("York", "surface") not in quill


def test_heuristics_and_the_overlap_policy_can_be_switched_off(build, dump, tmp_path):
    off = ["lemma", "person", "inlink", "network", "category", "monosemous"]
    assert build(dump, "--without", ",".join(off), "--without", "overlap")[0] == 0
    counts = Store(tmp_path / "store").description["annotations"]
    assert [source for source, count in counts.items() if not count] == off
    assert ("Ada Quill", "York", "York", "surface") in annotations(tmp_path / "store", tmp_path)


def test_a_lead_sentence_chooses_the_synset(store):
    assert Store(store).find("Bank").synset == "depository_financial_institution.n.01"


def test_wikidata_gives_names_and_overrules_the_lead(build, dump, tmp_path):
    titles = {"enwiki": "Bank", "glwiki": "Banco (finanzas)", "commonswiki": "Banks"}
    entity = {"id": "Q7", "sitelinks": {k: {"title": v} for k, v in titles.items()}, "aliases": []}
    entity["labels"] = {"fr": {"value": "banque"}, "mul": {"value": "Bankus"}}
    (tmp_path / "items.json").write_text(f"[\n{json.dumps(entity)},\n]\n")
    (tmp_path / "synsets.tsv").write_text("wikidata\twn30\nQ7\t09213565-n\n")
    options = "--wikidata", tmp_path / "items.json", "--wikidata-synsets", tmp_path / "synsets.tsv"
    assert build(dump, *options)[0] == 0
    concepts, store = Concepts(tmp_path / "store"), Store(tmp_path / "store")
    for word, lang in ("Banque", "fr"), ("Banco", "gl"), ("bankus", "de"), ("bankus", "en"):
        assert concepts.candidates(word, lang) == ["Bank"]
    assert store.description["languages"] == ["de", "en", "es", "fr", "gl"]
    assert store.find("Bank").synset == "bank.n.01"


@pytest.mark.parametrize(
    ("option", "keys"),
    [
        ("--word-vectors", ["river", "delta", "Quill"]),
        ("--concept-vectors", ["bn:00067948n__River", "Delta", "Ada_Quill"]),
    ],
)
def test_equation_1_with_vectors_from_a_file(build, tmp_path, option, keys):
    rows = (f"{key} {row}\n" for key, row in zip(keys, ["1 0 0", "0 1 0", "0 0 1"], strict=True))
    (tmp_path / "vectors.txt").write_text("3 3\n" + "".join(rows))
    (tmp_path / "x.xml").write_text(wiki.dump(lang="sco"), encoding="utf-8")
    options = option, tmp_path / "vectors.txt", "--min-specificity", 0.5
    assert build(tmp_path / "x.xml", *options)[0] == 0
    store = Store(tmp_path / "store")
    pages, weights = store.explicit.row(store.find("Water").id)
    assert [store.concept(page).name for page in pages] == ["River", "Delta"]
    expected = numpy.array([*weights / weights.sum(), 0])
    assert Concepts(store.folder).vector("Water", "embedded") == pytest.approx(expected, abs=1e-6)
    assert Concepts(store.folder).similarity("river", "river") == pytest.approx(1)


def test_a_cut_dump_and_a_bad_page_build_with_warnings(build, tmp_path):
    xml = wiki.dump({"Money": "{{" * 300 + "}}" * 300} | wiki.PAGES, "sco")
    (tmp_path / "cut.xml").write_text(xml.partition("a plain where")[0], encoding="utf-8")
    status, _, errors = build(tmp_path / "cut.xml")
    store = Store(tmp_path / "store")
    assert (status, store.description["pages"], store.description["skipped_pages"]) == (0, 4, 1)
    assert "cut off after the page 'River'" in errors
    assert "the page 'Money' is skipped" in errors
    assert store.find("Money")


def test_what_would_fail_late_is_refused_first(build, dump, tmp_path, monkeypatch):
    assert "such as 8GB" in build(dump, "--memory", "8")[0]
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: type("Usage", (), {"free": 10**6}))
        assert "Make room" in build(dump)[0]
    assert not list(tmp_path.iterdir())
    (tmp_path / "store.unfinished").mkdir()
    (tmp_path / "store.unfinished/build.json").touch()
    with FileLock(tmp_path / "store.unfinished/.lock"):
        assert "Another build" in build(dump)[0]
    (tmp_path / "store").mkdir()
    (tmp_path / "store/notes.txt").write_text("mine")
    assert "has other files" in build(dump)[0]
    assert "holds the input" in build(shutil.copy(dump, tmp_path / "store"))[0]
    assert (tmp_path / "store/notes.txt").read_text() == "mine"


def test_sizes_of_memory():
    assert [*map(inputs.parse_memory, ["8GB", "1.5g", "512 MiB"])] == [8e9, 1.5e9, 2**29]
    with pytest.raises(WSDError, match="200MB or more"):
        inputs.parse_memory("10MB")


def test_hidden_links_judge_the_heuristics(build, tmp_path):
    pages = {f"P{i}": "[[ox]] " * 20 + "[[Y|yak]] [[Y|yak]] [[Y|yak]] [[Z|yak]]" for i in range(20)}
    (tmp_path / "x.xml").write_text(wiki.dump(pages, "sco"))
    build(tmp_path / "x.xml")
    evaluate_heuristics(tmp_path / "store", tmp_path / "out.json", 0.2)
    results = srsly.read_json(tmp_path / "out.json")
    surface = results["heuristics"]["surface"]
    assert 70 < surface["judged"] == results["hidden"] < 130
    assert 90 < surface["precision"] < 100


def content(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


ON_REQUEST = pytest.mark.skipif("SPACY_WSD_LARGE" not in os.environ, reason="It takes a minute.")


@pytest.mark.parametrize("engine", [[], pytest.param(["--ray"], marks=ON_REQUEST)])
def test_a_killed_build_resumes_with_the_same_result(build, tiny_bert, tmp_path, engine):
    padding = f"<!-- {'x' * (parsing.SHARD_CHARACTERS // 25)} -->"
    articles = list(wiki.PAGES.items())[:6]
    pages = {f"{t} {i}".removesuffix(" 0"): x + padding for i in range(40) for t, x in articles}
    (tmp_path / "x.xml").write_text(wiki.dump(pages, "sco"), encoding="utf-8")
    (tmp_path / "words.txt").write_text("2 2\nriver 1 0\nloan 0 1\n")
    vectors = "--word-vectors", tmp_path / "words.txt"
    assert build(tmp_path / "x.xml", "--workers", 1, *vectors)[0] == 0
    command = [sys.executable, "-m", "spacy_wsd", "concepts", "build", tmp_path / "x.xml"]
    command += ["-o", tmp_path / "other", "--no-open-wordnets", "--encoder", tiny_bert]
    command += [*vectors, "--workers", "2", "--memory", "500MB"]
    shards = "other.unfinished/pages-*/*.parquet"
    process, deadline = subprocess.Popen(command), time.monotonic() + 400
    while not list(tmp_path.glob(shards)):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert not (tmp_path / "other").exists()
    done = {path.name: path.stat().st_mtime_ns for path in tmp_path.glob(shards)}
    subprocess.run([*command, *engine], check=True, timeout=600)
    assert content(tmp_path / "other") == content(tmp_path / "store")
    kept = tmp_path / "other/corpus/pages"
    assert done == {name: (kept / name).stat().st_mtime_ns for name in done}
