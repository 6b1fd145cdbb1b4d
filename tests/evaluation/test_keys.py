"""`evaluate` gives the official scorer's figure, or refuses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from miniature import LENDER, RIVERSIDE

from spacy_wsd.corpora.keys import read_answers, read_key
from spacy_wsd.evaluation.scoring import score_answers

BOTHER = "bother 00001 501566\nbother 00002 501566 999997\nbother 00003 503751\n"
SAMPLE = """<lexelt item="bank.n">
<instance id="1"><answer senseid="a"/><context>A <head>bank</head> <head>bank</head></context>
</instance><instance id="2"><answer senseid="b"/><context><head>bank</head></context></instance>
</lexelt>"""


@pytest.fixture
def evaluate(cli, tiny_model, tmp_path):
    """The targets, P, R and F1, or the error."""

    def run(gold, answers, *options):
        (tmp_path / "gold").write_text(gold, "utf-8")
        (tmp_path / "answers").write_text(answers, "utf-8")
        paths = tmp_path / "gold", tmp_path / "answers"
        status, output, _ = cli("evaluate", *paths, *options, "--model", tiny_model)
        return status or " ".join(output.splitlines()[1].split()[1:5])

    return run


@pytest.mark.parametrize(
    ("gold", "answers", "expected"),
    [
        (BOTHER, "bother 00001 1\nbother 00002 1\nbother 00003 1", "3 0.0 0.0 0.0"),
        (
            BOTHER,
            "bother 00001 501566/3e-1 1/.1\nbother 00002\nfloat 00003 503751",
            "3 75.0 25.0 37.5",
        ),
        ("a.n 1 x\na.v 1 y\na.v 2 y", "a.v 1 x\na.n 1 x x y\na.n 1 x", "3 33.3 22.2 26.7"),
        ("d0 d0.s0.t0 x\nd0 d0.s0.t1 y", "d0.s0.t1 y", "2 100.0 50.0 66.7"),
        (f"a {LENDER}\nb\nc {RIVERSIDE}", f"a\nb {LENDER}\nc {RIVERSIDE}", "2 100.0 50.0 66.7"),
        ("x.1 a\nx.01 b", "x.1 a\nx.01 b", "2 100.0 100.0 100.0"),
        ("1 2\n2 1 3", "1 2\n2 3 2\n9 1 2", "2 75.0 75.0 75.0"),
        ("t wiki:Paris,_Ohio", "t wiki:Paris,_Texas", "1 0.0 0.0 0.0"),
        ("".join(f"t{i} a\n" for i in range(16)), "t0 a", "16 100.0 6.3 11.8"),
        (SAMPLE, "bank.n 1 a\nbank.n 2 a", "2 50.0 50.0 50.0"),
        ("bother 00001 501566", "bother 00001 1", "Say which with --key-format"),
        (f"id sense\na {LENDER}", f"a {LENDER}", "gold, line 1: this is no line of a key"),
        (f"a {LENDER}", f"a {LENDER}/0.9 {RIVERSIDE}/0.1", "knows no weights"),
        (BOTHER, "bother 00001 501566/-1 1/2", "answers, line 1: the weights"),
        (BOTHER + "bother 00001 7", BOTHER, "line 4: '00001' has other senses above"),
        (f"a {LENDER}", f"a {LENDER} 0.9", "'0.9' is no sense key"),
        ("a caf\xe9", "a cafe\u0301", "1 100.0 100.0 100.0"),
    ],
    ids=lambda value: value[:12],
)
def test_the_figure_or_a_refusal(evaluate, gold, answers, expected):
    assert expected in evaluate(gold, answers)


def test_an_ambiguous_key_is_read_as_told(evaluate):
    keys = "bother 00001 501566", "bother 00001 1"
    assert evaluate(*keys, "--key-format", "senseval") == "1 0.0 0.0 0.0"
    assert evaluate(*keys, "--key-format", "all-words") == "1 50.0 50.0 50.0"


def test_a_corpus_skips_an_instance_that_has_no_gold_sense(cli, tiny_model, benchmark_xml):
    key = benchmark_xml.with_name("x.gold.key.txt")
    first, rest = key.read_text().split("\n", 1)
    key.write_text(f"{first.split()[0]}\n{rest}")
    output = cli("evaluate", benchmark_xml, "--model", tiny_model)[1]
    assert output.splitlines()[1].split()[:3] == ["all", "15", "100.0"]


def all_words_scorer(gold_text, answers_text):
    """The rules of Raganato et al.'s Scorer.java."""
    gold, answers = {}, {}
    for text, key in (gold_text, gold), (answers_text, answers):
        for instance, *senses in (line.split(" ") for line in text.splitlines()):
            if senses:
                key.setdefault(instance, set()).update(senses)
    shares = [len(found & gold[i]) / len(found) for i, found in answers.items() if i in gold]
    return sum(shares), len(shares), len(gold)


KEYS = st.lists(
    st.tuples(
        st.sampled_from(["d0.t0", "d0.t1", "d0.1", "d0.01", "a"]),
        st.lists(st.sampled_from(["a%1", "a%2", "b%1"]), max_size=3),
    ).map(lambda row: " ".join([row[0], *row[1]]))
).map("\n".join)


@given(gold_text=KEYS, answers_text=KEYS)
def test_all_words_keys_score_as_officially(tmp_path_factory, gold_text, answers_text):
    folder = tmp_path_factory.mktemp("keys")
    (folder / "gold").write_text(gold_text)
    (folder / "answers").write_text(answers_text)
    gold = {i: list(senses) for i, senses in read_key(folder / "gold").items() if senses}
    answers = read_answers(folder / "answers", {i: i for i in gold}).key
    score = score_answers(gold, {i: list(senses) for i, senses in answers.items()})
    expected = all_words_scorer(gold_text, answers_text)
    assert (score.credit, score.answered, score.total) == pytest.approx(expected)
