import re

import pytest

from spacy_wsd.lexicon.wordnet import definition_of
from spacy_wsd.pretrained import shipped_inventory


@pytest.mark.parametrize(
    ("gloss", "definition"),
    [
        (' a stream; "a wide river"; "up the river"  ', "a stream"),
        ('angry; "he was cross"; "cross as a bear"- A. Writer', "angry"),
        (
            'to any place; "go anywhere"; (`anyplace\' is informal)',
            "to any place (`anyplace' is informal)",
        ),
        ('arrive in a vehicle: "He rolled up"', "arrive in a vehicle"),
        ('reach a goal, e.g., "make the team"', "reach a goal"),
        ('faulty; "a faulty report"; the wrong side"', "faulty"),
        ('progress (as in "make strides"); "big strides"', 'progress (as in "make strides")'),
        ('a demand in the phrase "the call of duty"', 'a demand in the phrase "the call of duty"'),
        ("a thing; another thing", "a thing; another thing"),
    ],
)
def test_a_definition_is_a_gloss_without_its_examples(gloss, definition):
    assert definition_of(gloss) == definition


@pytest.mark.slow
def test_the_shipped_glosses_have_no_debris():
    wordnet = shipped_inventory()
    debris = re.compile(r"^$|;\s*;|;\s*-|[;:,]$")
    glosses = map(wordnet.gloss, range(len(wordnet.synset_ids)))
    assert [gloss for gloss in glosses if debris.search(gloss)] == []
