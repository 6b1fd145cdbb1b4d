import bz2
import gzip
import io
from collections import defaultdict

import pytest
import wiki
from hypothesis import given
from hypothesis import strategies as st
from pyarrow.parquet import ParquetFile

from spacy_wsd import WSDError
from spacy_wsd.concepts.wikipedia import pages
from spacy_wsd.concepts.wikipedia.dump import Dump

BULGARIAN = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="bg">
<siteinfo><namespaces><namespace key="14">Категория</namespace></namespaces></siteinfo>
<page><title>Река</title><ns>0</ns><revision><text>стар</text></revision>
<revision><text>Тече към [[море]]то. [[Категория:Води]]</text></revision></page>
<page><title>Реки</title><ns>0</ns><redirect title="Река"/><revision><text/></revision></page>
<page><title>Категория:Води</title><ns>14</ns><revision><text>Води</text></revision></page>
</mediawiki>"""


def parse(path):
    """The rows of the first pass, by their kind."""
    dump, rows = Dump(path), defaultdict(list)
    for shard in map(pages.Parse(dump.site).start(), pages.page_shards(dump)):
        for row in ParquetFile(io.BytesIO(shard)).read().to_pylist():
            rows[row["kind"]].append(row)
    return rows


def anchors(article):
    return [(link["anchor"], link["target"]) for link in article["links"]]


def redirects(rows):
    return [(row["title"], row["note"]) for row in rows["redirect"]]


def test_pages_are_sorted_into_articles_redirects_and_the_rest(dump):
    rows = parse(dump)
    assert [article["title"] for article in rows["article"]] == list(wiki.PAGES)[:7]
    assert redirects(rows) == [("Banking", "Banks"), ("Banks", "Bank"), ("Loop", "Loop")]
    assert [row["title"] for row in rows["no concept"]] == ["Mercury", "List of rivers"]
    bank, _, _, river, *_ = rows["article"]
    assert (
        bank["lead"] == "A bank is a financial institution that accepts deposits and makes loans."
    )
    assert anchors(bank) == [("deposits", "Deposit"), ("loans", "Loan"), ("money", "Money")]
    assert bank["translations"] == [{"lang": "es", "name": "Banco"}, {"lang": "de", "name": "Bank"}]
    assert anchors(river) == [("water", "Water")]


def titles(rows):
    return {kind: [(row["title"], row["text"]) for row in found] for kind, found in rows.items()}


def test_workers_unpack_a_multistream_dump(dump, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(pages, "SHARD_CHARACTERS", 2000)
    path = tmp_path / "x.xml.bz2"
    path.write_bytes(wiki.multistream())
    shards = [content for _, content in pages.page_shards(Dump(path))]
    assert len(shards) > 3
    assert all(shard.packed.startswith(b"BZh") for shard in shards)
    assert titles(parse(path)) == titles(parse(dump))
    assert "cut off" not in capsys.readouterr().err
    path.write_bytes(wiki.multistream().partition(shards[2].packed)[0] + shards[2].packed[:50])
    assert 0 < len(parse(path)["article"]) < 7
    assert "cut off" in capsys.readouterr().err
    path.write_bytes(wiki.multistream().replace(shards[2].packed[20:40], bytes(20)))
    with pytest.raises(WSDError, match=r"x\.xml\.bz2, from byte \d+"):
        parse(path)


def test_streams_that_are_cut_anywhere_are_read_in_order(dump, tmp_path):
    xml = dump.read_bytes()
    parts = (bz2.compress(xml[i : i + 700]) for i in range(0, len(xml), 700))
    (tmp_path / "x.bz2").write_bytes(b"".join(parts))
    assert titles(parse(tmp_path / "x.bz2")) == titles(parse(dump))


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
    rows = parse(tmp_path / name)
    (article,) = rows["article"]
    assert (anchors(article), article["categories"]) == ([("морето", "Море")], ["Води"])
    assert redirects(rows) == [("Реки", "Река")]


@given(st.data())
def test_a_dump_cut_anywhere_gives_its_whole_pages(tmp_path_factory, data):
    whole = wiki.dump(dict(list(wiki.PAGES.items())[:4])).encode()
    part = whole[: data.draw(st.integers(whole.index(b"<title>"), len(whole) - 2))]
    path = tmp_path_factory.getbasetemp() / "cut.xml"
    path.write_bytes(part)
    dump = Dump(path)
    assert [page.title for page in dump.pages()] == list(wiki.PAGES)[: part.count(b"</page>")]
    assert dump.cut_off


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
