import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.jobs.lines import Line, read_lines
from spacy_wsd.jobs.records import RecordReader


def read(path, limit=1000):
    errors = []
    records = list(RecordReader("auto", "text", limit, errors.append)([str(path)]))
    return records, [str(error) for error in errors]


@given(lines=st.lists(st.text("ab é", max_size=20), max_size=30), as_json=st.booleans())
def test_long_texts_split_with_nothing_lost(tmp_path_factory, lines, as_json):
    text = "\n".join(lines)
    path = tmp_path_factory.mktemp("text") / ("x.jsonl" if as_json else "x.txt")
    path.write_text(json.dumps({"text": text}) if as_json else text, encoding="utf-8")
    records, errors = read(path, limit=20)
    assert ("".join(record.text for record in records), errors) == (text, [])
    for record in records:
        assert len(record.text) <= 20
        assert text.startswith(record.text, record.fields.get("offset", 0))


def test_paragraphs_are_kept_whole(tmp_path):
    (tmp_path / "x.txt").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n\r\nthree\r\nfour\r\nfive")
    records, _ = read(tmp_path / "x.txt", limit=18)
    assert [record.text for record in records] == ["one\ntwo\n\n", "three\nfour\nfive"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": ', "not valid JSON"),
        (b'{"text": "\\ud800"}', "not valid JSON"),
        (b'{"body": "a"}', "no string in the field 'text'"),
        (b'{"text": "a", "x": 1e999}', "not valid JSON (1e999 is too large"),
        (b'{"text": "a", "text": "b"}', "not valid JSON (the field 'text' is there twice"),
        (b'{"text": "a", "x": ' + b"[" * 100 + b"]" * 100 + b"}", "nested over 100 levels"),
        (b"[" * 100_000, "nested over 100 levels"),
        (b'{"offset": 3, "text": "' + b"a\\n" * 600 + b'"}', "a text of over 1,000 characters"),
        (b'["a"]', "no string in the field 'text'"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (
            b'{"text": "' + b"a" * 1001 + b'"}',
            "1,001 characters without a line break, and the limit is 1,000",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_named_and_can_be_skipped(tmp_path, line, message):
    (tmp_path / "x.jsonl").write_bytes(b'{"text": "a"}\n\n' + line + b'\n{"text": "b"}\n')
    records, (error,) = read(tmp_path / "x.jsonl")
    assert [record.text for record in records] == ["a", "b"]
    assert f"x.jsonl, line 3: {message}" in error


def test_a_text_file_with_a_bad_line_is_skipped_whole(tmp_path):
    (tmp_path / "x.txt").write_bytes(b"one\ncaf\xe9\nthree\n")
    records, (error,) = read(tmp_path / "x.txt")
    assert records == []
    assert "x.txt, line 2: not UTF-8" in error


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(3)


@given(text=st.text("a\xe9\u4e2d\r\n\u2028", max_size=30))
def test_lines_do_not_depend_on_how_the_bytes_come(text):
    expected = io.StringIO(text, newline=None).readlines()
    lines = list(read_lines(Trickle(text.encode()), "x", limit=4))
    assert [line.content for line in lines] == [
        line if len(line.rstrip("\n")) <= 4 else None for line in expected
    ]
    assert [line.number for line in lines] == list(range(1, len(expected) + 1))


def test_a_line_over_the_limit_is_refused_before_it_ends():
    file = io.BytesIO(b"a" * 10_000_000)
    assert next(read_lines(file, "x", limit=1000)) == Line("x", 1, None, 1000)
    assert file.tell() < 100_000
