import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd import WSDError
from spacy_wsd.lexicon.glossary import extend_inventory, read_glossary

HEADER = "lemma,pos,id,definition\n"
ROW = 'bank,n,b1,"memory, in chips"\n'


def read(folder, content):
    (folder / "terms.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    entries = read_glossary(folder / "terms.csv")
    return [(s.lexelt, s.id, synset.gloss, list(synset.examples)) for _, s, synset in entries]


@pytest.mark.parametrize(
    "content",
    [
        HEADER + ROW,
        "\ufeff" + (HEADER + ROW).replace("\n", "\r\n"),
        "Our terms;;;\n\nLemma;POS;ID;Definition\n;;;\nBank;NOUN;b1;memory, in chips\n\n",
        "sep=;\nlemma;pos;id;definition\nbank;n;b1;memory, in chips",
        "id\tPart of speech\tnotes\tlemma\tgloss\nb1\tnoun\tx\t bank \tmemory, in chips\t\n",
        'lemma, pos, id, definition\nbank, n, b1, "memory,\nin chips"\n',
        '\n{"Lemma": "bank", "pos": "n", "id": "b1", "definition": "memory, in chips"}\r\n',
    ],
)
def test_a_glossary_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == [("bank.n", "b1", "memory, in chips", [])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + ROW + "\n" + ROW, "line 4: the id 'b1' is also on line 2"),
        ("Terms\nlemma,pos,id\nbank,n,b1\n", "line 2: the column 'definition' is missing"),
        (HEADER + "bank,n,b1,memory, in chips\n", "line 2: more cells than columns"),
        (HEADER + "bank,n,,memory\n", "line 2: 'id' is missing"),
        (HEADER + "bank,thing,b1,memory\n", "line 2: Unknown part of speech 'thing'"),
        (HEADER + 'bank,n,b1,"memory\nbank,n,b2,more\n', "line 2: .*double quotes"),
        ((HEADER + "café,n,c,a bar\n").encode("cp1252"), "line 2: not UTF-8"),
        ('{"lemma": "bank", "pos": "n", "id": 1}\n', "line 1: 'definition' is missing"),
        ('{"lemma": \n', "line 1: write one JSON object"),
        (ROW, "line 1: no header"),
        (HEADER, "has no senses"),
    ],
)
def test_a_bad_glossary_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(WSDError, match=rf"terms\.csv.*{message}"):
        read(tmp_path, content)


CELLS = st.text('ab é,;\t"\n', min_size=1).filter(str.strip)


@given(definitions=st.lists(CELLS, min_size=1, max_size=4), separator=st.sampled_from(",;\t"))
def test_tables_and_json_lines_agree(tmp_path_factory, definitions, separator):
    rows = [
        {"lemma": "x", "pos": "v", "id": i, "definition": text, "examples": "one|two"}
        for i, text in enumerate(definitions)
    ]
    writer = csv.DictWriter(table := io.StringIO(), list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    expected = [
        ("x.v", str(i), " ".join(d.split()), ["one", "two"]) for i, d in enumerate(definitions)
    ]
    folder = tmp_path_factory.mktemp("glossary")
    assert read(folder, table.getvalue()) == expected
    assert read(folder, "\n".join(map(json.dumps, rows))) == expected


def test_an_id_of_the_inventory_cannot_be_taken(inventory, tmp_path):
    (tmp_path / "terms.csv").write_text(HEADER + "bank,n,dog%1:05:00::,memory\n")
    with pytest.raises(WSDError, match=r"line 2: WordNet 0\.1 has the id"):
        extend_inventory(inventory, tmp_path / "terms.csv", replace=False)


def extend(inventory, folder, rows, replace=False):
    (folder / "terms.csv").write_text(f"lemma,pos,id,definition,hypernym\n{rows}")
    return extend_inventory(inventory, folder / "terms.csv", replace)


def test_a_hypernym_gives_a_place_and_a_supersense(inventory, tmp_path):
    extended = extend(inventory, tmp_path, "pug,n,pug,a small dog,Dog.n.01\nbank,n,b,memory,")
    assert extended.is_kind_of("pug", "animal.n.01")
    assert (extended.sense("pug").supersense, extended.sense("b").supersense) == ("noun.animal", "")


def test_a_hypernym_that_is_no_synset_is_named_with_its_line(inventory, tmp_path):
    with pytest.raises(WSDError, match=r"line 2: the hypernym 'dog' .* such as dog\.n\.01"):
        extend(inventory, tmp_path, "pug,n,pug,a small dog,dog")
