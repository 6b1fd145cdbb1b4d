import shutil

import pytest
import spacy
import srsly
from gensim.models import KeyedVectors
from spacy.tokens import DocBin

from spacy_wsd import Concepts, WSDError
from spacy_wsd.concepts.evaluation.similarity import evaluate_similarity

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def concepts(store):
    return Concepts(store)


@pytest.mark.parametrize("method", ["explicit", "embedded", "blended"])
def test_related_words_score_higher_across_languages(concepts, method):
    near, far = concepts.compare([("loan", "banco"), ("river", "banco")], "en-es", method)
    assert near.score > far.score
    assert near[1:] == ("Loan", "Bank")


def test_names_come_from_redirects_and_wordnets(concepts):
    assert concepts.candidates("BANKING", method="explicit") == ["Bank"]
    assert concepts.candidates("fiume", "it") == ["River"]
    assert concepts.candidates("cane", "it") == ["dog.n.01"]


def test_a_broader_concept_stands_in_for_a_sense_that_the_dump_lacks(concepts):
    assert concepts.candidates("mug", method="embedded") == []
    assert concepts.candidates("commercial bank", method="embedded") == ["Bank"]


@pytest.mark.parametrize("method", ["explicit", "embedded"])
def test_a_stand_in_costs_a_fifth_for_each_step_unless_both_words_mean_the_same(concepts, method):
    def score(*words):
        return concepts.similarity(*words, method=method)

    assert score("commercial bank", "bank") == pytest.approx(0.8)
    assert score("commercial bank", "credit union") == pytest.approx(0.64)
    assert score("commercial bank", "full service bank") == pytest.approx(1)


def test_the_head_of_a_compound_stands_in_for_it(concepts):
    assert concepts.candidates("glacier-fed rivers", method="explicit") == ["River"]
    assert concepts.candidates("río de montaña", "es", "explicit") == ["River"]
    assert concepts.candidates("Zentralbank", "de", "explicit") == ["Bank"]


def test_only_blended_scores_unknown_words(concepts):
    assert concepts.similarity("smartphones", "river", method="embedded") == 0.5
    assert concepts.similarity("smartphones", "phone") > concepts.similarity("smartphones", "river")


def test_a_score_does_not_depend_on_the_other_pairs(store):
    pairs = [("cup", "mug"), ("dog", "cat"), ("sea", "sun")]
    remembered = Concepts(store)._blender._embed._known
    remembered.clear()
    alone = Concepts(store).similarity(*pairs[1])
    remembered.clear()
    assert alone == list(Concepts(store).compare(pairs))[1].score


@pytest.mark.parametrize("method", ["explicit", "embedded", "blended"])
def test_neighbours(concepts, method):
    names = [name for name, _ in concepts.neighbours("River", 5, method)]
    assert "Water" in names
    assert not {"River", "Money"} & set(names)


def test_the_command_prints_a_line_for_each_pair(cli, store, concepts, tmp_path):
    (tmp_path / "pairs.txt").write_text("río\triver\nbanco\triver\n", encoding="utf-8")
    options = "--concepts", store, "--langs", "es-en", "--method", "embedded"
    lines = cli("similarity", *options, "--pairs", tmp_path / "pairs.txt")[1].splitlines()
    assert lines == ["1.0000", f"{concepts.similarity('banco', 'river', 'es-en', 'embedded'):.4f}"]
    assert cli("similarity", *options, "río", "river", "--explain")[1] == "1.0000\tRiver\tRiver\n"
    assert "two words" in cli("similarity", *options, "río")[0]
    assert (
        "Unknown languages" in cli("similarity", "--concepts", store, "a", "b", "--langs", "qq")[0]
    )


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_gensim_reads_the_exported_vectors(cli, store, concepts, tmp_path, name):
    assert cli("concepts", "export", store, "--vectors", tmp_path / name)[0] == 0
    table = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert table["Ada_Quill"] == pytest.approx(concepts.vector("Ada Quill", "embedded"), abs=1e-4)


def test_a_newer_or_damaged_store_is_refused(store, tmp_path):
    copy = shutil.copytree(store, tmp_path / "copy")
    (copy / "pages.npy").write_bytes(b"")
    with pytest.raises(WSDError, match=r"pages\.npy is missing or damaged"):
        Concepts(copy)
    srsly.write_json(copy / "concepts.json", {"format_version": 3})
    with pytest.raises(WSDError, match="Upgrade"):
        Concepts(copy)


def test_sew_embed_follows_the_sense_and_is_saved_with_the_pipeline(store, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"pretrained": "en-fast"})
    nlp.add_pipe("sew_embed", config={"concepts": str(shutil.copytree(store, tmp_path / "copy"))})
    text = "The bank gave her a loan. We sat on the muddy bank of the river."
    doc = nlp(text)
    assert [doc[i]._.concept for i in (0, 1, 12)] == ["", "Bank", "bank.n.01"]
    assert doc[0]._.concept_vector is None
    lender, loan, shore, river = (doc[i]._.concept_vector for i in (1, 5, 12, 15))
    assert lender @ loan > shore @ loan
    assert shore @ river > lender @ river
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "copy")
    stored = DocBin(docs=[spacy.load(tmp_path / "pipeline")(text)]).to_bytes()
    (again,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert again[1]._.concept_vector == pytest.approx(lender)


def test_the_workflow_scores_every_system(store, tmp_path):
    for langs in "en", "en-en":
        (tmp_path / f"{langs}.test.data.txt").write_text("river\triver\nriver\tloan\ncup\tmug\n")
        (tmp_path / f"{langs}.test.gold.txt").write_text("4\n0\n3\n")
    (tmp_path / "words.txt").write_text("2 2\nriver 1 0\nloan 0 1\n")
    evaluate_similarity(store, tmp_path, tmp_path / "out.json", str(tmp_path / "words.txt"))
    results = srsly.read_json(tmp_path / "out.json")
    assert len(results) == 7
    assert all(row["scores"]["monolingual"] > 0.9 for row in results.values())
    assert [results[name]["coverage"]["en"] for name in ("explicit", "blended")] == [66.7, 100]
