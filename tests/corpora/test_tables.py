import pytest

from spacy_wsd.tables import Columns, read_table

PAIRS = Columns(("first", "second"), (), {}, headerless=True)


@pytest.mark.parametrize(
    ("text", "first_line", "rest"),
    [
        ("a, b\tc\nd\te", 1, {}),
        ('\ufeff\r\n"a, b", c,3.5\r\n,,\r\nd,e,4\r\n', 2, {"column 3": "3.5"}),
        ('"a, b"  c\nd e\nf g', 1, {}),
        ("My pairs\n# Note;SECOND;First\nx;c;a, b\ny;e;d", 3, {"note": "x"}),
    ],
)
def test_a_table_with_or_without_a_header(tmp_path, text, first_line, rest):
    (tmp_path / "x.csv").write_bytes(text.encode())
    (number, row), (_, last), *_ = read_table(tmp_path / "x.csv", PAIRS)
    assert (number, row) == (first_line, {"first": "a, b", "second": "c", **rest})
    assert (last["first"], last["second"]) == ("d", "e")
