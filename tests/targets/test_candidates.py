import pytest

from spacy_wsd.targets.candidates import CandidateFinder


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("leaves", {(0,): "leaf.n"}),
        ("MICE", {(0,): "mouse.n"}),
        ("better", {(0,): "good.a"}),
        ("n\u2019t", {(0,): "not.r"}),
        ("ba\u200bnks", {(0,): "bank.n"}),
        ("well - known", {(0, 1, 2): "well-known.a"}),
        ("well-known", {(0,): "well-known.a"}),
        ("hot dogs", {(0,): "hot.a", (0, 1): "hot_dog.n"}),
        ("hot \n dog", {(0,): "hot.a", (0, 1, 2): "hot_dog.n"}),
        ("gave up", {(0,): "give.v", (0, 1): "give_up.v"}),
        ("gave the plan up", {(0,): "give.v", (0, 3): "give_up.v"}),
        ("gave it . Up", {(0,): "give.v"}),
        ("zibbet", {}),
    ],
)
def test_candidates_at_the_first_token(inventory, words, expected):
    found = CandidateFinder(inventory)(words.split(" "))[0]
    assert [(c.offsets, c.lexelt) for c in found] == list(expected.items())
