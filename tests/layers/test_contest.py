import numpy
import pytest

from spacy_wsd.encoding.passage import Passage
from spacy_wsd.encoding.topics import Scaling, Surroundings
from spacy_wsd.layers.block import Choices
from spacy_wsd.layers.contest import FEATURES, Contest, Entrants
from spacy_wsd.layers.prior import prior_features
from spacy_wsd.lexicon.inventory import ADDED, MODERN, SenseRow, SynsetRow


def probabilities(heirs):
    """An added sense whose topic makes it twice as likely as each of two others."""
    features = numpy.zeros((3, len(FEATURES)))
    features[:, FEATURES.index("head")] = numpy.log([0.2, 0.6, 0.2])
    features[0, FEATURES.index("topic")] = numpy.log(2)
    contest = Contest(dict.fromkeys(FEATURES, 0.0) | {"topic": 1.0})
    added = numpy.array([True, False, False])
    return contest.predict(Entrants(slice(0, 3), features, added, numpy.array(heirs)))


def test_the_other_senses_share_the_rest_as_the_head_would():
    assert probabilities([0, 1, 2]) == pytest.approx([0.5, 0.375, 0.125])


def test_a_twin_passes_its_probability_on():
    assert probabilities([0, 0, 2]) == pytest.approx([0.7475, 0.0025, 0.25])


def test_a_topic_is_made_of_the_near_content_words_but_the_target():
    words = ["loan", ".", "the", "bank", "river"]
    vectors = numpy.eye(5, dtype="float32")
    passage = Passage(0, vectors, vectors[:, None], numpy.arange(5))
    scaling = Scaling(numpy.zeros(5), numpy.ones(5), numpy.zeros(5))
    topic, word = Surroundings(words, passage, scaling).describe([3])
    assert word == pytest.approx(vectors[3])
    assert topic / topic[4] == pytest.approx([0.15 * numpy.exp(-2 / 20), 0, 0.2, 0, 1])


def test_added_senses_leave_the_others_priors_alone(inventory):
    def priors(inventory):
        senses = numpy.array(inventory.candidates("bank.n"))
        return prior_features(Choices(inventory, None, senses, numpy.array([len(senses)])))

    senses = [SenseRow("new", "bank.n", "new", MODERN), SenseRow("own", "bank.n", "own", ADDED)]
    extended = inventory.extended("x", [SynsetRow(s.id, ["bank"], "") for s in senses], senses)
    first, *others = priors(inventory).tolist()
    assert priors(extended).tolist() == [first, first, *others, first]
