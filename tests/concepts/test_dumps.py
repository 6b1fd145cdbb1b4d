import bz2
import gzip

import pytest
import wiki
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd import WSDError
from spacy_wsd.concepts.wikipedia.dump import Dump, RawPage, Site
from spacy_wsd.concepts.wikipedia.wikitext import Parse

BULGARIAN = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="bg">
<siteinfo><namespaces><namespace key="14">Категория</namespace></namespaces></siteinfo>
<page><title>Река</title><ns>0</ns><revision><text>стар</text></revision>
<revision><text>Тече към [[море]]то. [[Категория:Води]]</text></revision></page>
<page><title>Реки</title><ns>0</ns><redirect title="Река"/><revision><text/></revision></page>
<page><title>Категория:Води</title><ns>14</ns><revision><text>Води</text></revision></page>
</mediawiki>"""


def parse(path):
    dump = Dump(path)
    return Parse(dump.site).parse(list(dump.pages()))


def anchors(article):
    return [(article["text"][start:end], title) for start, end, title in article["links"]]


def test_pages_are_sorted_into_articles_redirects_and_the_rest(dump):
    shard = parse(dump)
    assert [article["title"] for article in shard["articles"]] == list(wiki.PAGES)[:7]
    assert shard["redirects"] == [("Banking", "Banks"), ("Banks", "Bank"), ("Loop", "Loop")]
    assert shard["left_out"] == ["Mercury", "List of rivers"]
    bank, _, _, river, *_ = shard["articles"]
    assert (
        bank["lead"] == "A bank is a financial institution that accepts deposits and makes loans."
    )
    assert anchors(bank) == [("deposits", "Deposit"), ("loans", "Loan"), ("money", "Money")]
    assert bank["translations"] == [("es", "Banco"), ("de", "Bank (Geld)")]
    assert anchors(river) == [("water", "Water")]


@pytest.mark.parametrize(
    ("name", "pack", "encoding"),
    [
        ("x.xml", bytes, "utf-8-sig"),
        ("x.gz", gzip.compress, "utf-8"),
        ("x.bz2", bz2.compress, "utf-16"),
    ],
)
def test_a_current_dump_in_another_language(tmp_path, name, pack, encoding):
    (tmp_path / name).write_bytes(pack(BULGARIAN.encode(encoding)))
    shard = parse(tmp_path / name)
    (article,) = shard["articles"]
    assert (anchors(article), article["categories"]) == ([("морето", "Море")], ["Води"])
    assert shard["redirects"] == [("Реки", "Река")]


@given(st.data())
def test_a_dump_cut_anywhere_gives_its_whole_pages(tmp_path_factory, data):
    whole = wiki.dump(dict(list(wiki.PAGES.items())[:4])).encode()
    part = whole[: data.draw(st.integers(whole.index(b"<title>"), len(whole) - 2))]
    path = tmp_path_factory.getbasetemp() / "cut.xml"
    path.write_bytes(part)
    dump = Dump(path)
    assert [page.title for page in dump.pages()] == list(wiki.PAGES)[: part.count(b"</page>")]
    assert dump.cut_off


@given(
    st.lists(
        st.sampled_from(
            [
                "[[",
                "]]",
                "[[a|b]]",
                "[[c]]s",
                "|",
                "{{",
                "}}",
                "''",
                " ",
                "\n",
                "é",
                "<ref>",
                "</ref>",
                "&amp;",
                "==",
            ]
        )
    )
)
def test_links_lie_in_the_text_whatever_the_markup(pieces):
    shard = Parse(Site("en", (), True)).parse([RawPage("T", "", "".join(pieces))])
    assert all(anchor.strip() for anchor, _ in anchors(shard["articles"][0]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.xml", "<html></html>", "no <mediawiki>"),
        ("x.xml", "", "no <mediawiki>"),
        ("x.bz2", wiki.dump(), "packed that way"),
        ("x.xml", wiki.dump().replace("Mortgage</title>", "</page>"), "line 4"),
    ],
)
def test_what_is_no_dump_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(WSDError, match=f"{name}.*{message}"):
        parse(tmp_path / name)
