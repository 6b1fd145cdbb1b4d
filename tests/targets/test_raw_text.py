"""The shipped model on today's text. benchmarks/word_cases.py has many more such inputs."""

import pytest

pytestmark = pytest.mark.slow


def sense_at(nlp, text):
    """The sense of the token at the text's ^."""
    at, doc = text.index("^"), nlp(text.replace("^", ""))
    return doc.char_span(at, at + 1, alignment_mode="expand")[0]._.sense


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Follow the [^trail](https://a.org/map/lake) uphill.", "trail%1"),
        ("The <i>^ladder</i> fell.", "ladder%1"),
        ("Salt harms the ^kidneys.[4] Avoid it.", "kidney%1"),
        ("She folded the blan-\n^ket.", "blanket%1"),
        ("Wear your i^d at work.", "id%1"),
        ("They ^vandalised the shelter.", "vandalise%2"),
        ("The referee ^lost her temper.", "lose_one's_temper%2"),
        ("^fire engine", "fire_engine%1"),
        ("^jack for lifting a car", "jack%1:06"),
        ("is it hot in ^morocco", "morocco%1:15"),
        ("Cycling takes ^stamina.", "stamina%1"),
        ("Her ^daughter-in-law drives a bus.", "daughter-in-law%1"),
        ("Snow Blocks Mountain ^Roads Again", "road%1"),
    ],
)
def test_a_word_gets_its_sense(en, text, expected):
    assert sense_at(en, text).startswith(expected)


@pytest.mark.parametrize(
    "text",
    [
        "Follow the [trail](https://a.org/^map/lake) uphill.",
        "Then run `^touch` on it.",
        "Do this:\n```\n^cat notes\n```",
        "We rewrote both ^SDKs.",
        "The bells ^were chiming.",
    ],
)
def test_what_is_no_word_gets_none(en, text):
    assert sense_at(en, text) == ""


def test_no_expression_crosses_a_paragraph(en):
    assert sense_at(en, "She paid by ^credit\ncard.").startswith("credit_card%")
    assert sense_at(en, "She paid by ^credit\n\ncard.").startswith("credit%")


def test_markup_and_odd_spaces_change_no_score(en):
    def scores(text):
        doc = en(text)
        assert doc.text == text
        return [token._.sense_candidates for token in doc if token._.sense]

    expected = scores("The bank raised its interest rate last spring.")
    assert len(expected) > 4
    assert scores("The **bank** raised its [interest rate](https://a.org) last spring.") == expected
    assert scores("The\u00a0bank\u2009raised its interest rate last\u00a0spring.") == expected
    # Here the full stop is no token, and so is missing from the sentence's topic.
    glued = scores("The bank raised its interest rate last spring.[2]")
    assert list(map(dict, glued)) == [pytest.approx(dict(own), abs=0.01) for own in expected]
