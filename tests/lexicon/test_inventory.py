import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from miniature import LENDER, RIVERSIDE, ROW

from spacy_wsd import Inventory, WSDError
from spacy_wsd.lexicon.inventory import ADDED, MODERN, SenseRow, SynsetRow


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


@given(
    added=st.lists(
        st.tuples(
            st.sampled_from(["a.n", "bank.n", "dog.n", "give.n", "zebra.v"]),
            st.sampled_from([ADDED, MODERN, 0]),
        ),
        max_size=6,
    ),
    replace=st.booleans(),
)
def test_extending_equals_building_anew(inventory, added, replace):
    senses = [SenseRow(f"s{i}", lexelt, f"y{i}", count) for i, (lexelt, count) in enumerate(added)]
    synsets = [SynsetRow(s.synset, ["x"], s.id, hypernyms=["dog.n.01"]) for s in senses]
    kept = [s for s in inventory.sense_rows() if not (replace and s.lexelt in dict(added))]
    first = [s for s in senses if s.frequency == ADDED]
    rows = [*first, *kept, *(s for s in senses if s not in first)]
    expected = Inventory.from_rows("x", inventory.synset_rows() + synsets, rows, {})
    extended = inventory.extended("x", synsets, senses, replace=replace)
    assert list(extended.sense_rows()) == list(expected.sense_rows())
    assert extended.synset_rows() == expected.synset_rows()


def test_synsets_are_found_again_by_their_interlingual_id_or_definition():
    def build(*rows):
        synsets = [SynsetRow(gloss, ["x"], gloss, ili=ili) for gloss, ili in rows]
        return Inventory.from_rows("x", synsets, [], {})

    old = build(("a shore", 7), ("a lender", 0), ("a row", 8))
    new = build(("a lender", 0), ("a slope", 9), ("the land by a river", 7))
    assert old.find_synsets(numpy.arange(3), new, numpy.arange(3)).tolist() == [1, -1, 0]
