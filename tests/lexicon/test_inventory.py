import pytest
from miniature import LENDER, RIVERSIDE, ROW

from spacy_wsd import Inventory, WSDError


def test_lookups_survive_saving(inventory):
    loaded = Inventory.from_bytes(inventory.to_bytes())
    assert [sense.id for sense in loaded.senses("Bank", "NOUN")] == [RIVERSIDE, LENDER, ROW]
    (dog,) = loaded.senses("dog")
    assert (dog.synset, dog.supersense, dog.lemmas) == ("dog.n.01", "noun.animal", ("dog",))
    assert (dog.gloss, dog.hypernyms) == ("an animal that barks", ("animal.n.01",))
    assert loaded.sense(LENDER).examples == ("a loan from the bank",)
    assert loaded.senses("hot dog", "n")[0].lemma == "hot_dog"
    assert loaded.senses("zibbet") == []


def test_kinds(inventory):
    assert inventory.is_kind_of("dog.n.01", "thing.n.01")
    assert not inventory.is_kind_of("mouse.n.02", "animal.n.01")
    with pytest.raises(WSDError, match=r"'animal' is not a synset"):
        inventory.is_kind_of("dog.n.01", "animal")


def test_a_cut_file_is_refused(inventory):
    with pytest.raises(WSDError, match="damaged"):
        Inventory.from_bytes(inventory.to_bytes()[:-20])
