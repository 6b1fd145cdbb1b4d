"""Probabilities, marked spans without a label, hints, and the step from version 1 to 2."""

from dataclasses import replace

import numpy
import pytest
import spacy
from miniature import LENDER, RIVERSIDE
from numpy.testing import assert_allclose

from spacy_wsd.layers.block import Choices
from spacy_wsd.lexicon.inventory import ADDED, Inventory, SenseRow, SynsetRow
from spacy_wsd.targets.hints import with_hints
from spacy_wsd.targets.reading import Reading
from spacy_wsd.targets.suggester import build_suggester, build_suggester_v2
from spacy_wsd.targets.target import Target


@pytest.fixture(scope="module")
def model(tiny_nlp):
    return tiny_nlp.get_pipe("bert_wsd").model


def inputs(model, text):
    doc = spacy.blank("en")(text)
    ((_, passage),) = model.passages([doc])
    return model.finder, Reading(doc), passage


def test_targets_carry_the_suggesters_probability(model):
    suggester = build_suggester(min_word=0.3, min_expression=0.4, max_name=1)
    suggester.fit(numpy.ones((2, model.suggester.arrays["mean"].size), "float32"))
    output = suggester.get_ref("output")
    output.set_param("W", 0 * output.get_param("W"))  # So all of a question's options are alike.
    targets = suggester.suggest(*inputs(model, "a loan"))
    assert [(t.lexelt, t.probability) for t in targets] == [("loan.n", pytest.approx(1 / 3))]
    # "hot dog" loses with a chance of a third, which its words then lack.
    targets = suggester.suggest(*inputs(model, "a hot dog"))
    assert [t.probability for t in targets] == pytest.approx([2 / 9, 2 / 9])


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ("Bank had a good hot dog.", (0,), {"bank.n"}),  # It has learned that this is a name.
        ("Bank had a good hot dog.", (4, 5), {"hot_dog.n"}),
        ("Bank had a good hot dog.", (4,), {"hot.a"}),
        ('a "hot dog"', (1, 2, 3, 4), {"hot_dog.n"}),
        ("she gave the plan up.", (1, 4), {"give_up.v"}),
        ("call `close` now", (2,), {"close.v"}),
        ("two DOGs", (1,), {"dog.n"}),
        ("a good dog", (1, 2), set()),
        ("a zibbet", (1,), set()),
        ("a \n dog", (1,), set()),
    ],
)
def test_a_marked_span_is_never_rejected(model, text, tokens, expected):
    found = model.suggester.resolve(*inputs(model, text), Target(tokens, "", "mine"))
    assert {(t.tokens, t.lexelt, t.id) for t in found} == {(tokens, e, "mine") for e in expected}
    assert sum(target.probability for target in found) == pytest.approx(len(expected))


def test_version_2_starts_where_version_1_is(model):
    new = build_suggester_v2()
    assert new.start_from(model.suggester)
    arguments = inputs(model, "she gave the plan up by the river bank.")
    before, after = model.suggester.suggest(*arguments), new.suggest(*arguments)
    assert before == after != []
    assert_allclose([t.probability for t in after], [t.probability for t in before], rtol=1e-4)


def test_version_2_learns_hints(tiny_nlp, reference, tmp_path):
    tiny_nlp.get_pipe("bert_wsd").to_disk(tmp_path)
    nlp = spacy.blank("en")
    config = {
        "pretrained": str(tmp_path),
        "frozen": ["mix", "gate", "head"],
        "suggester": {"@layers": "spacy-wsd.Suggester.v2"},
    }
    model = nlp.add_pipe("bert_wsd", config=config).model
    examples = [spacy.training.Example(nlp.make_doc(reference.text), reference)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    targets = (t for scored in model.read([examples[0].predicted]) for t in scored.targets)
    senses = [sense.id for sense in model.bundle.inventory.senses("bank", "n")]
    hinted = [senses[numpy.argmax(t.hints)] for t in targets if t.lexelt == "bank.n"]
    assert hinted == [RIVERSIDE, LENDER, RIVERSIDE, LENDER]


def test_hints_leave_an_added_senses_probability_alone():
    synsets = [SynsetRow(name, ["bank"], "a gloss") for name in "abc"]
    senses = [SenseRow(name, "bank.n", name, ADDED if name == "a" else 1) for name in "abc"]
    inventory = Inventory.from_rows("test", synsets, senses, {})
    choices = Choices(inventory, numpy.empty((2, 1)), numpy.tile([0, 1, 2], 2), numpy.array([3, 3]))
    plain = Target((0,), "bank.n")
    hinted = replace(plain, hints=(5.0, 0.0, numpy.log(3)))
    scores = with_hints(numpy.log(numpy.tile([0.2, 0.4, 0.4], 2)), [hinted, plain], choices)
    assert_allclose(numpy.exp(scores), [0.2, 0.2, 0.6, 0.2, 0.4, 0.4])
