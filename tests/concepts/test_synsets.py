import pytest

from spacy_wsd.concepts.enrichment.synsets import Claimant, choose_synset, claims, synsets_named
from spacy_wsd.pretrained import shipped_inventory

pytestmark = pytest.mark.slow


def chosen(title, small_share=1.0, cosines=(), probabilities=()):
    options = synsets_named(title)
    claimant = Claimant(title, bool(cosines), 1, small_share, options, cosines, probabilities)
    synset = choose_synset(claimant)
    return None if synset is None else shipped_inventory().synset_ids[synset]


def test_a_page_gets_no_synset_that_its_lead_is_far_from():
    assert chosen("Duodecimal", cosines=[0.45]) is None
    assert chosen("Glacier", cosines=[0.8]) == "glacier.n.01"


def test_the_model_and_the_encoder_both_have_a_say():
    assert chosen("Beetle", cosines=[0.6, 0.8], probabilities=[0.55, 0.45]) == "mallet.n.03"
    assert chosen("Beetle", cosines=[0.6, 0.7], probabilities=[0.9, 0.1]) == "beetle.n.01"


def test_a_title_without_a_page_needs_a_sense_that_stands_out():
    assert chosen("Dog") == "dog.n.01"
    assert chosen("Pasta") is None
    assert (chosen("Turkey", 0.9), chosen("Turkey", 0.1)) == ("turkey.n.01", "turkey.n.02")


def test_a_synset_goes_to_wikidata_or_else_to_the_most_linked_title():
    (synset,) = options = synsets_named("Glacier")
    rivals = {i: Claimant("Glacier", False, links, 1, options) for i, links in enumerate([2, 9])}
    assert claims(rivals, {}) == {synset: 1}
    assert claims(rivals, {5: synset}) == {synset: 5}
