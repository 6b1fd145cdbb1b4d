import json
import subprocess
import sys
import time

import numpy
import pytest
import spacy
import srsly
import wiki
from spacy.tokens import DocBin

from spacy_wsd import Concepts
from spacy_wsd.concepts.evaluation.heuristics import evaluate_heuristics
from spacy_wsd.concepts.settings import SOURCES
from spacy_wsd.concepts.store.export import export_corpus
from spacy_wsd.concepts.store.reader import Store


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
    assert ("New York City", "surface") in quill
    assert ("York", "surface") not in quill


@pytest.mark.parametrize("name", SOURCES[1:])
def test_a_heuristic_can_be_switched_off(build, dump, tmp_path, name):
    assert build(dump, "--without", name)[0] == 0
    counts = Store(tmp_path / "store").description["annotations"]
    assert [source for source, count in counts.items() if not count] == [name]


def test_without_the_overlap_policy_mentions_nest(build, dump, tmp_path):
    build(dump, "--without", "overlap")
    assert ("Ada Quill", "York", "York", "surface") in annotations(tmp_path / "store", tmp_path)


def test_a_lead_sentence_chooses_the_synset(store):
    assert Store(store).find("Bank").synset == "depository_financial_institution.n.01"


def test_wikidata_gives_names_and_overrules_the_lead(build, dump, tmp_path):
    entity = {"id": "Q7", "sitelinks": {"enwiki": {"title": "Bank"}}, "aliases": []}
    entity["labels"] = {"fr": {"value": "banque"}}
    (tmp_path / "items.json").write_text(f"[\n{json.dumps(entity)},\n]\n")
    (tmp_path / "synsets.tsv").write_text("wikidata\twn30\nQ7\t09213565-n\n")
    options = "--wikidata", tmp_path / "items.json", "--wikidata-synsets", tmp_path / "synsets.tsv"
    assert build(dump, *options)[0] == 0
    assert Concepts(tmp_path / "store").candidates("Banque", "fr") == ["Bank"]
    assert Store(tmp_path / "store").find("Bank").synset == "bank.n.01"


@pytest.mark.parametrize(
    ("option", "keys"),
    [
        ("--word-vectors", ["river", "delta", "Quill"]),
        ("--concept-vectors", ["bn:00067948n__River", "Delta", "Ada_Quill"]),
    ],
)
def test_equation_1_with_vectors_from_a_file(build, dump, tmp_path, option, keys):
    rows = (f"{key} {row}\n" for key, row in zip(keys, ["1 0 0", "0 1 0", "0 0 1"], strict=True))
    (tmp_path / "vectors.txt").write_text("3 3\n" + "".join(rows))
    assert build(dump, option, tmp_path / "vectors.txt", "--min-specificity", 0.5)[0] == 0
    store = Store(tmp_path / "store")
    pages, weights = store.explicit.row(store.find("Water").id)
    assert [store.concept(page).name for page in pages] == ["River", "Delta"]
    expected = numpy.array([*weights / weights.sum(), 0])
    assert Concepts(store.folder).vector("Water", "embedded") == pytest.approx(expected, abs=1e-6)
    assert Concepts(store.folder).similarity("river", "river") == pytest.approx(1)


def test_a_cut_dump_builds_with_a_warning(build, tmp_path):
    (tmp_path / "cut.xml").write_text(wiki.dump().partition("a plain where")[0], encoding="utf-8")
    status, _, errors = build(tmp_path / "cut.xml")
    assert (status, Store(tmp_path / "store").description["pages"]) == (0, 4)
    assert "cut off after the page 'River'" in errors


def test_a_folder_with_other_files_is_left_alone(build, dump, tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "store/notes.txt").write_text("mine")
    assert "has other files" in build(dump)[0]
    assert (tmp_path / "store/notes.txt").read_text() == "mine"


def test_hidden_links_judge_the_heuristics(build, tmp_path):
    pages = {f"P{i}": "[[ox]] " * 20 + "[[Y|yak]] [[Y|yak]] [[Y|yak]] [[Z|yak]]" for i in range(20)}
    (tmp_path / "x.xml").write_text(wiki.dump(pages))
    build(tmp_path / "x.xml")
    evaluate_heuristics(tmp_path / "store", tmp_path / "out.json", 0.2)
    results = srsly.read_json(tmp_path / "out.json")
    surface = results["heuristics"]["surface"]
    assert 70 < surface["judged"] == results["hidden"] < 130
    assert 90 < surface["precision"] < 100


def content(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_killed_build_resumes_on_ray_with_the_same_result(build, tiny_bert, tmp_path):
    padding = f"<!-- {'x' * 20_000} -->"
    articles = list(wiki.PAGES.items())[:6]
    pages = {f"{t} {i}".removesuffix(" 0"): x + padding for i in range(40) for t, x in articles}
    (tmp_path / "x.xml").write_text(wiki.dump(pages), encoding="utf-8")
    assert build(tmp_path / "x.xml", "--workers", 1)[0] == 0
    command = [sys.executable, "-m", "spacy_wsd", "concepts", "build", tmp_path / "x.xml"]
    command += ["-o", tmp_path / "other", "--no-open-wordnets", "--encoder", tiny_bert]
    command += ["--model", "en-fast", "--workers", "2"]
    process, deadline = subprocess.Popen(command), time.monotonic() + 240
    while not list(tmp_path.glob("other.unfinished/pages-*/*.shard")):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert not (tmp_path / "other").exists()
    done = {p.name: p.stat().st_mtime_ns for p in tmp_path.glob("other.unfinished/pages-*/*.shard")}
    subprocess.run([*command, "--ray"], check=True, timeout=400)
    assert content(tmp_path / "other") == content(tmp_path / "store")
    kept = tmp_path / "other/corpus/pages"
    assert done == {name: (kept / name).stat().st_mtime_ns for name in done}
