import time
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from miniature import LENDER, RIVERSIDE

from spacy_wsd import WSDError
from spacy_wsd.corpora.docbin import write_docs
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import read_key
from spacy_wsd.corpora.usage_examples import read_usage_examples
from spacy_wsd.targets.target import tagged_targets


def gold(doc):
    targets = tagged_targets(doc.spans["senses"])
    return [(" ".join(doc[i].text for i in t.tokens), t.lexelt, t.senses) for t in targets]


def test_semcor_joins_split_verbs_and_leaves_out_names(reference):
    assert ("gave up", "give_up.v", ("give_up%2:40:00::",)) in gold(reference)
    assert ("hot dog", "hot_dog.n", ("hot_dog%1:13:00::",)) in gold(reference)
    assert [s.text for s in reference.spans["wsd_non_targets"] if s.label_ == "name"] == ["Bank"]
    assert len(list(reference.sents)) == 6


def test_semcor_quirks(inventory, tmp_path):
    (tmp_path / "br-a01.xml").write_text(
        "<contextfile><s><punc>``</punc>"
        '<wf cmd="done" lemma="bank" lexsn="1:17:00::;1:14:00::">banks</wf>'
        '<wf cmd="done" lemma="dog" wnsn="0" lexsn="1:99:00::">dog</wf><wf cmd="tag">plan</wf>'
        "<punc>,</punc><punc>''</punc></s></contextfile>"
    )
    (doc,) = read_corpus(tmp_path, inventory)
    assert doc.text.strip() == '"banks dog plan,"'
    assert gold(doc) == [("banks", "bank.n", (RIVERSIDE, LENDER))]
    assert "wsd_non_targets" not in doc.spans


WORDS = st.text("abc.-'&<é ", min_size=1, max_size=6).filter(str.strip)


@given(
    sentences=st.lists(
        st.lists(st.tuples(WORDS, st.booleans()), min_size=1), min_size=1, max_size=3
    )
)
def test_all_words_targets_keep_their_text(inventory, tmp_path_factory, sentences):
    xml, expected = "", {}
    for sentence in sentences:
        xml += "<sentence>"
        for word, is_target in sentence:
            if is_target:
                expected[name := f"t{len(expected)}"] = " ".join(word.split())
                xml += f'<instance id="{name}" lemma="bank" pos="NOUN">{escape(word)}</instance>'
            else:
                xml += f"<wf>{escape(word)}</wf>"
        xml += "</sentence>"
    folder = tmp_path_factory.mktemp("set")
    (folder / "x.data.xml").write_text(f"<corpus><text>{xml}</text></corpus>", encoding="utf-8")
    (folder / "x.gold.key.txt").write_text("".join(f"{name} {LENDER}\n" for name in expected))
    write_docs(folder / "x.spacy", read_corpus(folder / "x.data.xml", inventory))
    (doc,) = read_corpus(folder / "x.spacy", inventory)
    assert {span.id_: span.text for span in doc.spans["senses"]} == expected
    assert len(list(doc.sents)) == len(sentences)


def test_a_key_as_people_save_it(tmp_path):
    (tmp_path / "x.key").write_bytes(b"\xef\xbb\xbfa\tx  y\r\n\r\nb z \r\na w")
    assert read_key(tmp_path / "x.key") == {"a": {"x": 1, "y": 1, "w": 1}, "b": {"z": 1}}


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("x.data.xml", lambda text: text[:300], r"x\.data\.xml is not whole XML .*line \d+"),
        (
            "x.data.xml",
            lambda text: text.replace("s0.t4", "s0.t1"),
            "'mini.d0.s0.t1' is used twice",
        ),
        ("x.data.xml", lambda text: text.replace("VERB", "X"), "s0.t1': Unknown part of speech"),
        ("x.gold.key.txt", lambda text: text.partition("\n")[2], "key.txt lacks 'mini.d0.s0.t1'"),
        ("x.gold.key.txt", lambda text: f"{text}z {LENDER}", r"x\.data\.xml lacks 'z'"),
        (
            "x.gold.key.txt",
            lambda text: text.replace(RIVERSIDE, "bank%1:17:31::"),
            r"x\.gold\.key\.txt, line 2: the sense 'bank%1:17:31::' is not in WordNet 0\.1",
        ),
    ],
)
def test_a_broken_benchmark_is_explained(inventory, benchmark_xml, name, change, message):
    path = benchmark_xml.with_name(name)
    path.write_text(change(path.read_text()))
    with pytest.raises(WSDError, match=message):
        list(read_corpus(benchmark_xml, inventory))


def test_usage_examples(inventory):
    docs = list(read_usage_examples(inventory))
    assert [gold(doc) for doc in docs] == [[("bank", "bank.n", (s,))] for s in (RIVERSIDE, LENDER)]


@pytest.mark.parametrize(
    ("opening", "closing", "message"),
    [
        ("<text>", "</text>", "a <text> inside a <text>"),
        ("<sentence>", "</sentence>", "<sentence> '' is out of place"),
        ("<context>", "", "give the instance an id"),
    ],
)
def test_deep_nesting_is_refused_quickly(inventory, benchmark_xml, opening, closing, message):
    nested = opening * 30_000 + closing * 30_000
    outer = "<text>{}</text>" if closing else "<lexelt><instance>{}</lexelt>"
    benchmark_xml.write_text(outer.format(nested))
    start = time.process_time()
    with pytest.raises(WSDError, match=message):
        list(read_corpus(benchmark_xml, inventory))
    assert time.process_time() - start < 2


def test_an_instance_outside_a_sentence_is_not_dropped(inventory, benchmark_xml):
    stray = '<instance id="z" lemma="bank" pos="NOUN">bank</instance></text>'
    benchmark_xml.write_text(benchmark_xml.read_text().replace("</text>", stray))
    with pytest.raises(WSDError, match="<instance> 'z' is out of place"):
        list(read_corpus(benchmark_xml, inventory))


def test_labels_and_lemmas_that_look_alike_are_one(inventory, tmp_path):
    rows = "text,start,end,sense,lemma\nbank,0,4,caf\xe9,bank\nbanks,0,5,cafe\u0301,\uff42ank\n"
    (tmp_path / "x.csv").write_text(rows, "utf-8")
    docs = read_corpus(tmp_path / "x.csv", inventory)
    assert {gold(doc)[0][1:] for doc in docs} == {("bank", ("caf\xe9",))}
