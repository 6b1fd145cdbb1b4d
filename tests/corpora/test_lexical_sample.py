import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd import WSDError
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import read_key, write_key
from spacy_wsd.targets.target import tagged_targets

SENSEVAL_2 = """<?xml version="1.0" encoding="iso-8859-1" ?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus lang='english'><lexelt item="call.v">
<instance id="call.001" docsrc="x"><context>
[head]Caf\xe9 news [/head] [p]&bquo;Fish &amp; chips&equo; cost &pound;2 &lsqb;sic&rsqb;.
We <head>call</head>it
cheap. [/p]
</context></instance>
<instance id="call.002"><context>
They <head sats="call_off.002:0">called</head> it <sat id="call_off.002:0">off</sat>.
</context></instance>
</lexelt></corpus>
"""
SENSEVAL_3 = """<lexelt item="arm.n">
<instance id="arm.n.bnc.001" docsrc="BNC">
<answer instance="arm.n.bnc.001" senseid="7"/><answer instance="arm.n.bnc.001" senseid="U"/>
<context>
It was 2&frac12 ;  feet . One <head>arm</head> did n't match the other <head>arm</head> .
</context></instance></lexelt>
"""
TASK_5 = """<?xml version="1.0" encoding="GB2312" ?>
<corpus lang="Chinese"><lexelt item="出"><instance id="出.1">
<answer instance="出.1" senseid=""/><context>
朱镕基出现。他<head>出</head>门。
</context><postagging>
<word id="0"><token>朱镕基</token>
<subword id="0"><token>朱</token></subword><subword id="1"><token>镕基</token></subword></word>
{}</postagging></instance></lexelt></corpus>
""".format("".join(f"<word><token>{w}</token></word>" for w in "出现 。 他 出 门 。".split()))
ONTONOTES = """#begin document (bc/a/00/a_0001); part 000
bc/a/00/a_0001 0 0 他 PN * - - - s * -
bc/a/00/a_0001 0 1 成立 VV * 成立 01 1.1 s * (V*) -

bc/a/00/a_0001 0 0 成立 VV * - - 2 s * -
#end document
#begin document (bc/a/00/a_0001); part 001
bc/a/00/a_0001 1 0 好 VA * - - - s * -
#end document
"""


def gold(doc):
    targets = tagged_targets(doc.spans["senses"])
    return [("".join(doc[i].text for i in t.tokens), t.lexelt, t.id, t.senses) for t in targets]


@pytest.fixture
def senseval_2(tmp_path):
    (tmp_path / "key").write_bytes(b"call call.001 P call%2:32:02::\r\ncall call.002 U\r\n")
    (tmp_path / "a.key").write_text("call call.777 U\n")
    (tmp_path / "test.xml").write_bytes(SENSEVAL_2.encode("latin-1"))
    return tmp_path / "test.xml"


def test_senseval_2(senseval_2, inventory):
    first, second = read_corpus(senseval_2, inventory)
    assert [sentence.text for sentence in first.sents] == [
        "Café news",
        "“Fish & chips” cost £2 [sic].",
        "We call it cheap.",
    ]
    assert gold(first) == [("call", "call.v", "call.001", ("P", "call%2:32:02::"))]
    assert gold(second) == [("calledoff", "call_off.v", "call.002", ("U",))]
    assert (second[1]._.sense, second[1]._.gloss) == ("U", "")


def test_senseval_3(tmp_path, inventory):
    (tmp_path / "x.train").write_text(SENSEVAL_3)
    (doc,) = read_corpus(tmp_path / "x.train", inventory)
    assert [s.text for s in doc.sents] == ["It was 2½ feet.", "One arm didn't match the other arm."]
    assert gold(doc) == [("arm", "arm.n", f"arm.n.bnc.001{n}", ("7", "U")) for n in ("", "#2")]


def test_task_5(tmp_path, inventory):
    for name, text in {"test/x.xml": TASK_5, "key/x.test.key": "出 出.01 go_out\n"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(text.encode("gbk"))
    (doc,) = read_corpus(tmp_path / "test/x.xml", inventory)
    assert [sentence.text for sentence in doc.sents] == ["朱镕基出现。", "他出门。"]
    assert gold(doc) == [("出", "出", "出.1", ("go_out",))]
    assert doc.spans["senses"][0].start_char == 7
    assert [s.text for s in doc.spans["wsd_non_targets"]] == "朱 镕基 出现 。 他 门 。".split()


@given(parts=st.lists(st.text("中医出门a1\uff0c。", max_size=5), min_size=2, max_size=2))
def test_a_head_keeps_its_place_in_text_without_spaces(tmp_path_factory, inventory, parts):
    path = tmp_path_factory.mktemp("sample") / "x.xml"
    context = f"<context>{'<head>中医</head>'.join(parts)}</context>"
    instance = f'<instance id="a"><answer senseid="s"/>{context}</instance>'
    path.write_text(f'<lexelt item="中医">{instance}</lexelt>', encoding="utf-8")
    (doc,) = read_corpus(path, inventory)
    (span,) = doc.spans["senses"]
    assert (doc.text, span.text, span.start_char) == ("中医".join(parts), "中医", len(parts[0]))


def test_ontonotes(tmp_path, inventory):
    (path := tmp_path / "a.v4_gold_conll").write_text(ONTONOTES, encoding="utf-8")
    first, second = read_corpus(tmp_path, inventory)
    assert [sentence.text for sentence in first.sents] == ["他成立", "成立"]
    assert gold(first) == [
        ("成立", "成立", "bc/a/00/a_0001/0/0/1", ("1.1",)),
        ("成立", "成立", "bc/a/00/a_0001/0/1/0", ("2",)),
    ]
    assert not gold(second)
    path.write_text(ONTONOTES[:100], encoding="utf-8")
    with pytest.raises(WSDError, match=r"gold_conll, line 3: \d columns"):
        list(read_corpus(path, inventory))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</lexelt></corpus>", "", "ends inside a <lexelt>"),
        ("call.002", "call.001", "line 4: the id 'call.001' is used twice"),
        ("<head>call</head>", "", "line 4: give the instance an id, a <head>"),
        ('"call.002"', '"call.003"', "key does not match .* 'call.2'"),
    ],
)
def test_a_broken_sample_is_explained(senseval_2, inventory, old, new, message):
    senseval_2.write_bytes(SENSEVAL_2.replace(old, new).encode("latin-1"))
    with pytest.raises(WSDError, match=message):
        list(read_corpus(senseval_2, inventory))


def test_the_organisers_scoring_rule(cli, tiny_model, senseval_2, tmp_path):
    (answers := tmp_path / "answers").write_text(
        "call call.001 P/3 call%2:32:02::/4 x/3 !! two are right\ncall call.001 x\n"
        "call call.002 U/9 x\n"
    )
    for key in senseval_2, tmp_path / "key":
        output = cli("evaluate", key, answers, "--model", tiny_model)[1]
        assert output.splitlines()[1].split() == ["all", "2", "60.0", "60.0", "60.0"]


def test_a_written_key_has_the_official_lexelts(tmp_path):
    write_key(tmp_path / "key", {"art.1": ["x"], "add.v.bnc.1": ["y"]}, lexical_sample=True)
    assert (tmp_path / "key").read_text() == "art art.1 x\nadd.v add.v.bnc.1 y\n"
    assert read_key(tmp_path / "key") == {"art.1": {"x": 1}, "add.v.bnc.1": {"y": 1}}
