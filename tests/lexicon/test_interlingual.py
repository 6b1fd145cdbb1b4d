import pytest

from spacy_wsd import Inventory
from spacy_wsd.lexicon.interlingual import offset_of, parse_ili, wordnet_ilis, wordnet_offsets
from spacy_wsd.lexicon.inventory import SenseRow, SynsetRow
from spacy_wsd.pretrained import shipped_inventory

# From the index's own map to WordNet 3.0: the first and last of each part of speech.
PUBLISHED = {
    1: "00001740-a",
    18156: "03155306-a",
    18157: "00001740-r",
    21777: "00516492-r",
    21778: "00001740-v",
    35544: "02772310-v",
    35545: "00001740-n",
    117659: "15300051-n",
}


@pytest.mark.parametrize(("ili", "offset"), PUBLISHED.items())
def test_the_index_numbers_wordnets_synsets(ili, offset):
    assert offset_of(ili) == offset
    assert wordnet_ilis()[wordnet_offsets().index(offset)] == ili


def test_a_lexicons_own_ids_lead_to_wordnets_offsets():
    ids = {"old": "i35545", "new": "i117660", "proposed": "in"}
    synsets = [SynsetRow(name, ["x"], "", ili=parse_ili(ili)) for name, ili in ids.items()]
    inventory = Inventory.from_rows("toy", synsets, [SenseRow(i, "x.n", i) for i in ids], {})
    found = Inventory.from_bytes(inventory.to_bytes()).senses("x")
    assert [(s.offset, s.ili) for s in found] == [
        ("00001740-n", "i35545"),
        ("", "i117660"),
        ("", ""),
    ]


def test_another_inventory_has_no_shared_ids(inventory):
    assert [(s.offset, s.ili) for s in inventory.senses("dog")] == [("", "")]


@pytest.mark.slow
def test_wordnets_senses_have_offsets_and_ids():
    keys = ["bank%1:17:01::", "huge%5:00:01:large:00", "run%2:38:00::"]
    found = [shipped_inventory().sense(key) for key in keys]
    assert [(s.offset, s.ili) for s in found] == [
        ("09213565-n", "i85041"),
        ("01387319-a", "i7552"),
        ("01926311-v", "i31347"),
    ]
