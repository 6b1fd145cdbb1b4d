import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.concepts.wikipedia import wikitext
from spacy_wsd.concepts.wikipedia.dump import CATEGORY, RawPage, Site
from spacy_wsd.concepts.wikipedia.titles import normalize_title

PARSER = wikitext.PageParser(Site("en", (("category", CATEGORY), ("file", 6)), True))


def parse(text):
    return PARSER(RawPage("T", "", text))


def anchors(page):
    return [(page.text[start:end], title) for start, end, title in page.links]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("{{convert|310|m}} high", "310 m high"),
        ("{{Convert|2|to|5|km|mi|0|abbr=on}}", "2 to 5 km"),
        ("{{cvt|6|ft|2|in|m}}", "6 ft 2 in"),
        ("{{convert|310|m|0}}", "310 m"),
        ("{{formatnum:1234567}} people", "1234567 people"),
        ("{{lang|fr|la tour|italic=no}}, {{lang-de|Turm}}", "la tour, Turm"),
        ("{{nowrap|1=E = mc}}", "E = mc"),
        ("{{nowrap|{{convert|{{formatnum:3}}|kg}}}}", "3 kg"),
        ("{{frac|4}}, {{frac|3|4}}, {{frac|2|3|4}}", "1/4, 3/4, 2 3/4"),
        ("{{As of|2020|5}}, {{as of|2019|lc=y}}", "As of May 2020, as of 2019"),
        ("{{birth date|1879|03|14}}", "14 March 1879"),
        ("tall{{snd}}thin", "tall \u2013 thin"),
        ("tall{{unheard of}}thin{{citation needed}}.", "tall thin."),
        ("a{{Infobox|x={{nowrap|b}}|y=[[c]]}} d", "a d"),
        ("''Nile''{{'s}} bank", "Nile's bank"),
        ("a<ref name=x/> b<ref>{{cite|[[c]]}}</ref><!-- {{ --> d<ref>e", "a b de"),
        ("<nowiki>[[a]] {{b}}</nowiki> 1 < 2 &amp; x&para=1", "[[a]] {{b}} 1 < 2 & x&para=1"),
        ("[https://example.org the site] [[File:a.png|thumb|A [[b]] [c]]]!", "the site !"),
        ('{| class="x"\n|-\n! a !! b\n|-\n| align=left | c || [[d|e]]\n|}', "a\nb\nc\ne"),
    ],
)
def test_markup_gives_the_words_that_a_reader_sees(written, shown):
    assert parse(written).text == shown


def test_links_inside_templates_and_cells_are_kept():
    page = parse(
        "{{nowrap|[[Eiffel Tower|the tower]]}} {{lang|fr|[[Seine]]}} {{flag|France}} "
        "{{ill|Quai|fr}}\n{|\n| x=1 | [[dog]]s\n|}"
    )
    assert anchors(page) == [
        ("the tower", "Eiffel Tower"),
        *((name, name) for name in ("Seine", "France", "Quai")),
        ("dogs", "Dog"),
    ]


def test_the_lead_is_the_first_sentence_of_prose():
    page = parse(
        "''For the drink of that name, see other pages.''\n* An item that is long enough.\n"
        "The '''[[tower]]''' ({{IPAc-en|t}}) is {{convert|310|m}} tall in all. It is iron."
    )
    assert page.lead == "The tower is 310 m tall in all."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{{a|" * 300 + "}}" * 300, "over 40 templates"),
        ("{{a|" * 4000, "over 40 templates"),
        ("a" * (wikitext.MAX_PAGE_CHARACTERS + 1), "characters"),
    ],
    ids=["nested", "unclosed", "long"],
)
def test_a_page_past_a_limit_is_skipped(text, reason):
    page = parse(text)
    assert page.kind == "skipped"
    assert reason in page.note


PIECES = [
    *"[[ ]] [[a| [[a|b]] [[c]]s [ ] | || {{ }} {{{ {{x}} {| |} '' = == é ( ) . &amp; &#2;".split(),
    *("<ref>", "</ref>", "<ref ", "<a ", "<!--", "<nowiki>", "[http://a ", "http://b", "__A"),
    *("{{nowrap|", "{{convert|1", "|to|2", "{{frac|", "{{as of|1|", "[[File:a.png|", " ", "\n"),
]


@pytest.mark.parametrize("frame", ["%s", "{{nowrap|%s}}", "{{convert|1%s}}", "[[a|%s]]"])
def test_no_repeated_markup_stalls_the_parser(frame):
    for piece in PIECES:
        start = time.process_time()
        parse(frame % (piece * (20_000 // len(piece))))
        assert time.process_time() - start < 0.5, piece


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_links_lie_in_the_text_whatever_the_markup(pieces):
    page = parse("".join(pieces))
    assert page.kind == "article"
    assert all(anchor.strip() for anchor, _ in anchors(page))
    assert not set(page.text + page.lead) & set("\1\2\3\4\5")


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("ß", "ß"),
        ("საქართველო", "საქართველო"),
        ("élan_vital#History", "Élan vital"),
        ("cafe\u0301", "Café"),
    ],
)
def test_titles_are_capitalised_as_mediawiki_does(written, title):
    assert normalize_title(written) == title
