"""The shipped models, on the inputs that break similar tools."""

import os
import re
import zlib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_wsd import kinds_of
from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.pretrained import FOLDER, MODELS

pytestmark = pytest.mark.slow

RIVERSIDE, LENDER = "bank%1:17:01::", "bank%1:14:00::"
BANKS = "She left the bank with a loan and sat on the bank of the river."


def senses(doc, word):
    return [token._.sense for token in doc if token.text == word]


def test_each_bank_is_scored_from_its_own_position(en):
    doc = en(BANKS)
    assert senses(doc, "bank") == [LENDER, RIVERSIDE]
    bank = doc[11]
    assert (bank._.synset, bank._.supersense) == ("bank.n.01", "noun.object")
    assert bank._.gloss.startswith("sloping land")
    assert bank._.sense_candidates[0] == (RIVERSIDE, bank._.sense_score)
    assert sum(score for _, score in bank._.sense_candidates) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The leaves turned red.", {"leaves": "leaf%1"}),
        ("This one is better.", {"better": "good%"}),
        ("They built an enormous shed.", {"enormous": "enormous%5", "shed": "shed%1"}),
        ("The soup is cold and she has gone.", {"is": "be%2", "has": "", "gone": "go%2"}),
        (
            "She gave the plan up and bought a hot dog.",
            {"gave": "give_up%2", "up": "give_up%2", "plan": "plan%1", "dog": "hot_dog%1"},
        ),
        ("He walked up the hill.", {"walked": "walk%2"}),
        ("We florbed the zibbet.", {"florbed": "", "zibbet": ""}),
        ("Mr. Baker met the baker.", {"Baker": "", "baker": "baker%1"}),
        ("Apple said that sales rose.", {"Apple": "", "said": "say%2"}),
        (
            "It\u2019s a well-known song, isn't it?",
            {"\u2019s": "be%2", "well": "well-known%", "n't": "not%4"},
        ),
        ("SHE SAT ON THE BANK OF THE RIVER.", {"BANK": RIVERSIDE}),
        (
            "[SEP] She sat on the \u201cbank\u201d of the ri\u200bver [PAD].",
            {"bank": RIVERSIDE, "ri\u200bver": "river%"},
        ),
        ("and then we talked " * 175 + "on the river bank", {"bank": RIVERSIDE}),
        ("\n" * 800 + "x" * 2000 + " She sat on the river bank.", {"bank": RIVERSIDE}),
    ],
    ids=lambda value: str(value).strip()[:24],
)
def test_raw_text(en, text, expected):
    doc = en(text)
    found = {word: senses(doc, word)[0] for word in expected}
    assert {word: sense[: len(expected[word]) or None] for word, sense in found.items()} == expected
    assert all(bool(token._.sense) == bool(token._.synset) for token in doc)


def test_wrong_upstream_tags_and_lemmas_do_no_harm(en):
    words = ["The", "tomato", "leaves", "turned", "red"]
    doc = Doc(en.vocab, words, pos=["DET", "ADJ", "NOUN", "VERB", "ADJ"], lemmas=["leave"] * 5)
    assert [token._.sense.partition(":")[0] for token in en(doc)[1:3]] == ["tomato%1", "leaf%1"]


def test_a_batch_changes_nothing(en):
    texts = ["", "The bank closed.", " ", "?!", BANKS]
    alone = [[token._.sense_candidates for token in en(text)] for text in texts]
    assert [[token._.sense_candidates for token in doc] for doc in en.pipe(texts)] == alone


def test_a_sense_that_semcor_lacks(en):
    assert senses(en("I clicked the icon with the mouse."), "mouse") == ["mouse%1:06:00::"]


def test_kinds(en):
    doc = en("The cat caught a mouse in the barn.")
    assert [span.text for span in kinds_of(doc, "animal.n.01")] == ["cat", "mouse"]


def test_float32_gives_the_senses_of_int8(en):
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"model": {"encoder": {"runtime": "torch"}}})
    for fast, exact in zip(en(BANKS), nlp(BANKS), strict=True):
        assert fast._.sense == exact._.sense
        assert fast._.sense_score == pytest.approx(exact._.sense_score, abs=0.1)


def test_en_fast():
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"pretrained": "en-fast"})
    texts = ["The bank refused her a loan.", "We fished from the bank of the river."]
    assert [senses(doc, "bank") for doc in nlp.pipe(texts)] == [[LENDER], [RIVERSIDE]]


@pytest.mark.parametrize("model", ["en", "en-fast"])
def test_a_listener_on_the_stock_encoder_gets_a_model_that_fits_it(model):
    encoder = read_bundle(model).encoder
    shared = {"@architectures": "spacy-wsd.SharedEncoder.v1"}
    shared |= {"name": encoder["name"], "revision": encoder["revision"]}
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": shared})
    listener = {"encoder": {"@architectures": "spacy-wsd.EncoderListener.v1"}}
    nlp.add_pipe("bert_wsd", config={"pretrained": model, "model": listener})
    assert senses(nlp("We fished from the bank of the river."), "bank") == [RIVERSIDE]


def test_the_wheel_fits_pypis_limit():
    """The code adds about a megabyte."""
    files = (path.read_bytes() for path in FOLDER.rglob("*") if path.is_file())
    assert 50 < sum(len(zlib.compress(content, 1)) for content in files) / 1e6 < 98


@pytest.mark.parametrize("model", MODELS)
def test_each_shipped_model_is_whole(model):
    assert {"mix", "head", "suggester", "fit"} <= read_bundle(model).blocks.keys()


@pytest.mark.skipif("SPACY_WSD_LARGE" not in os.environ, reason="It downloads 1.4 GB.")
def test_en_large():
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"pretrained": "en-large"})
    assert senses(nlp(BANKS), "bank") == [LENDER, RIVERSIDE]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/api.md", "docs/own-senses.md", "docs/recipes.md"]
)
def test_the_manuals_examples_print_what_they_show(page, capsys, monkeypatch):
    """In a page's Python blocks, comments that start with `# >` are the expected output."""
    monkeypatch.chdir(Path(__file__).parents[1])
    blocks = re.findall(r"```python\n(.*?)```", Path(page).read_text(encoding="utf-8"), re.DOTALL)
    code = "".join(block for block in blocks if "# >" in block)
    assert code
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# > (.*)", code)
