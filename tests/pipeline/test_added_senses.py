"""Added senses with a real model. test_user_senses.py has the mechanics, on a tiny one."""

import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_wsd import kinds_of
from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.lexicon.inventory import MODERN
from spacy_wsd.lexicon.modern import modern_inventory
from spacy_wsd.pipeline.user_senses import with_senses
from spacy_wsd.pretrained import shipped_inventory

pytestmark = pytest.mark.slow

READ_ELSEWHERE = """
import sys, spacy, spacy_wsd
(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab)
print(*spacy_wsd.kinds_of(doc, "computer.n.01"), doc[-2]._.supersense, doc[-2]._.gloss[:24])
"""


def sense_of(nlp, text, word):
    return next(token._.sense for token in nlp(text) if token.text == word)


@pytest.fixture(scope="module")
def modern():
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"pretrained": "en-fast", "senses": "modern"})
    return nlp


@pytest.mark.parametrize("model", ["en", "en-frozen", "en-fast", "en-fast-frozen"])
def test_the_modern_lexicon_ships_ready(model, monkeypatch):
    """If this fails after a change to the lexicon, run `python -m scripts.modern_lexicon ready`."""
    monkeypatch.setattr(
        Encoder, "checkpoint", property(lambda _: pytest.fail("It needs encoding."))
    )
    bundle = with_senses(read_bundle(model), "modern")
    assert (bundle.inventory.frequencies == MODERN).sum() >= 1000


def test_the_modern_lexicon_keeps_wordnet_and_links_to_it():
    wordnet = shipped_inventory()
    inventory = modern_inventory(wordnet)
    assert len(inventory.sense_numbers) == len(inventory)
    assert len(inventory.synset_numbers) == len(inventory.synset_ids)
    assert inventory.senses("cloud", "n")[:6] == wordnet.senses("cloud", "n")
    assert inventory.senses("influencer", "n")[0].supersense == "noun.person"
    (derived,) = inventory.senses("peach liqueur", "n")
    assert inventory.is_kind_of(derived.synset, "alcohol.n.01")
    (synonym,) = inventory.senses("bike race", "n")
    assert synonym.offset == wordnet.senses("bicycle race", "n")[0].offset != ""


def test_new_and_old_uses_are_told_apart(modern):
    assert sense_of(modern, "We store the backups in the cloud.", "cloud") == "cloud.n.computing"
    assert sense_of(modern, "A dark cloud brought rain.", "cloud") == "cloud%1:17:00::"


def test_a_new_compound_is_one_target(modern):
    doc = modern("Fake news spreads fast on social media.")
    assert [doc[i : i + 2]._.sense.partition(".")[0] for i in (0, 5)] == [
        "fake_news",
        "social_media",
    ]


def test_a_modern_doc_is_read_in_another_process(modern, tmp_path):
    doc = modern("She installed the app on her tablet.")
    assert [span.text for span in kinds_of(doc, "computer.n.01")] == ["tablet"]
    DocBin(docs=[doc]).to_disk(tmp_path / "docs.spacy")
    command = [sys.executable, "-c", READ_ELSEWHERE, tmp_path / "docs.spacy"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == "tablet noun.artifact a flat portable computer\n"


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_glossary_wins_over_its_twins_in_the_modern_lexicon():
    nlp = spacy.blank("en")
    config = {"pretrained": "en-fast", "senses": "modern"}
    nlp.add_pipe("bert_wsd", config=config).add_senses("docs/examples/glossary.csv")
    assert sense_of(nlp, "We store the backups in the cloud.", "cloud") == "cloud-computing"
    assert sense_of(nlp, "Push your commits to a new branch.", "branch") == "branch-git"
    assert sense_of(nlp, "A bird sat on a branch of the oak.", "branch").startswith("branch%1")
    assert sense_of(nlp, "She installed the app on her tablet.", "tablet") == "tablet.n.computer"
