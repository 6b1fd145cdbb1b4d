"""What is read of a Doc's tokens, before any model runs."""

import time

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_wsd.targets.markup import OPAQUE, mask_markup
from spacy_wsd.targets.reading import Reading
from spacy_wsd.targets.words import Words

NLP = spacy.blank("en")
KNOWN = {"harbor", "sea", "side", "boat", "well-fed", "well", "fed", "owned"}


def words_of(text):
    doc = NLP(text) if isinstance(text, str) else text
    return Words.of(Reading(doc), 0, len(doc), KNOWN.__contains__)


def read(text):
    """The words, with ? for code or an address, and ; where no expression may go on."""
    return " ".join(words_of(text).texts).replace(OPAQUE, "?")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A **red** _boat_ ~~sank~~ fast", "A red boat sank fast"),
        ("Read [the log](https://a.org/x_(y) 'tip') or [this][ref].", "Read the log or this ."),
        ("![a ship](ship.png) [![build](b.svg)](ci) sails\n\n[ref]: https://a.org", "sails"),
        ("Type `sort` or ``a`b`` now", "Type ? or ? now"),
        ("Before\n```py\nimport this\n```\nafter", "Before ; after"),
        ("Before\r\n~~~\r\nnever closed", "Before"),
        ("---\ntitle: boats\n---\n## Red boats\nThey sail", "Red boats ; They sail"),
        ("- red\n- [x] boats\n1. sail", "red ; boats ; sail"),
        ("| red | boats |\n|---|:-:|\n| 1 | 2 |", "red ; boats ; 1 ; 2"),
        ("> red\n> boats", "red boats"),
        ('<p class="red boat">It <em>sank</em> fast</p><p>Then</p>', "It sank fast ; Then"),
        ("<script>let boat = 1</script>Fish &amp; chips<!-- to do -->", "Fish & chips"),
        ("Run <code>make all</code> twice", "Run ? ? twice"),
        ("Ask sea@red-boat.org, @captain or www.boat.org/red.", "Ask ? , ? or ? ."),
        ("Open /etc/boat/red or docs/boat.md", "Open ? or ?"),
        ("the harbor.[14] Boats", "the harbor ; Boats"),
        ("the harbor[1][2] wall³ fell", "the harbor wall fell"),
        ("the harbor.9 Boats", "the harbor ; Boats"),
        ("the harbor;--and boats", "the harbor ; boats"),
        ("red\n \nboat", "red ; boat"),
        ("red\r\n\r\nboat", "red ; boat"),
        ("red\u00a0boat\u2009sank\nfast", "red boat sank fast"),
        (
            "the har-\nbor, the har- bor, the har\u00ad\r\n bor",
            "the harbor , the harbor , the harbor",
        ),
        ("a well-\nfed, boat-\nowned sea- and side", "a well- fed , boat- owned sea- and side"),
        ("his id, i dont mind", "his id , i do n't mind"),
        ("Red Boat Sinks in IMF Harbor", "Red boat sinks in IMF harbor"),
        ("Red Boat Sinks\nAnn Lee saw it.", "Red boat sinks Ann Lee saw it ."),
        ("RED BOAT", "red boat"),
    ],
)
def test_words_are_those_that_a_reader_sees(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "He said ``no'' and ``never'' to `this' and `that'.",
        "If a<b and c>d, then 2*3 is 6 * 1 in 5 m².",
        "Use and/or, bread/butter/jam, the U.S. or Ph.D. students.",
        "To Ann and Mary in Paris.",
        "Ann Lee is in New York",
        "NATO",
    ],
)
def test_prose_that_looks_like_markup_stays_as_it_is(text):
    assert words_of(text).texts == [token.text for token in NLP(text)]


@pytest.mark.parametrize(
    ("text", "offsets", "expected"),
    [
        ("har-\nbor", [0], ["har-", "\n", "bor"]),
        ("wed", [0], ["we", "d"]),
        ("red\nboat", [0, 1], ["red", "\n", "boat"]),
        ("**red** boat", [0, 1], ["red", "boat"]),
    ],
)
def test_a_target_has_all_of_its_words_tokens_and_no_marks(text, offsets, expected):
    doc = NLP(text)
    assert [doc[i].text for i in words_of(doc).tokens(0, offsets)] == expected


PARTS = st.sampled_from(
    [
        *"`*_<>[]()|#-.\n&;:/@'\\",
        "```",
        "<p>",
        "</b>",
        "&lt;",
        "har-",
        "bor",
        "Red",
        "i",
        "d",
        OPAQUE,
    ]
)


@given(st.lists(st.tuples(PARTS | st.text(min_size=1, max_size=3), st.booleans()), max_size=30))
def test_any_tokens_belong_to_one_word_at_most(pairs):
    doc = Doc(NLP.vocab, [text for text, _ in pairs], [space for _, space in pairs])
    assert {len(masked) for masked in mask_markup(doc.text)} == {len(doc.text)}
    words = words_of(doc)
    places = {token: place for place, token in enumerate(words.firsts)}.values()
    tokens = [i for place in places for i in words.tokens(place, [0])]
    assert tokens == sorted(set(tokens) & set(range(len(doc))))


@pytest.mark.parametrize(
    "unit",
    ["<!--", "<pre>", "<code>", "[", "](", "![a", "`", "` a", "<a b=", "a.", "a/", "\n", " ", "> "],
)
def test_unclosed_markup_takes_linear_time(unit):
    def seconds(repeats):
        start = time.process_time()
        mask_markup(unit * repeats)
        return time.process_time() - start

    assert seconds(20_000) < 25 * seconds(2_500) + 0.05
