import numpy
import pytest
from scipy.stats import bootstrap

from spacy_wsd.evaluation.calibration import calibration_error, fit_temperature
from spacy_wsd.evaluation.outcomes import Outcome
from spacy_wsd.evaluation.scoring import score_answers
from spacy_wsd.evaluation.significance import paired_bootstrap
from spacy_wsd.targets.target import Target


def test_the_official_rules():
    gold = {"any": ["x", "y"], "shared": ["x"], "wrong": ["x"], "unanswered": ["x"]}
    answers = {"any": ["y"], "shared": ["x", "z"], "wrong": ["z"], "foreign": ["x"]}
    score = score_answers(gold, answers)
    assert (score.precision, score.recall) == (1.5 / 3, 1.5 / 4)
    assert score.f1 == pytest.approx(3 / 7)


def test_calibration_error():
    target = Target((0,), "a.n", senses=("x",))
    rows = [("x", 0.95), ("z", 0.95), ("x", 0.45), ("x", 0.45), ("z", None)]
    outcomes = [Outcome(target, (answer,), probability) for answer, probability in rows]
    assert calibration_error(outcomes) == pytest.approx((0.45 + 0.55) / 2)


def test_the_temperature_matches_confidence_to_accuracy():
    gold = numpy.array([True, False] * 3 + [False, True])
    temperature = fit_temperature(numpy.array([4.0, 0.0] * 4), numpy.full(4, 2), gold)
    assert temperature == pytest.approx(4 / numpy.log(3), abs=0.01)


def test_predict_evaluate_and_convert(cli, tiny_model, benchmark_xml, tmp_path):
    def first_row(*args):
        status, output, _ = cli("evaluate", *args, "--model", tiny_model)
        assert status == 0
        return output.splitlines()[1].split()

    key, answers = benchmark_xml.with_name("x.gold.key.txt"), tmp_path / "answers.key"
    perfect = ["all", "16", "100.0", "100.0", "100.0", "87.5"]
    assert cli("predict", benchmark_xml, "--output", answers, "--model", tiny_model)[0] == 0
    assert answers.read_text() == key.read_text()
    assert cli("convert", benchmark_xml, "-o", tmp_path / "x.spacy", "--model", tiny_model)[0] == 0
    assert first_row(tmp_path / "x.spacy") == first_row(benchmark_xml, "--raw") == perfect
    answers.write_text("".join(key.read_text().splitlines(keepends=True)[:4]))
    partial = ["all", "16", "100.0", "25.0", "40.0", "87.5"]
    assert first_row(key, answers) == first_row(benchmark_xml, answers) == partial
    answers.write_text("other x\n")
    assert "answers no instance" in cli("evaluate", key, answers, "--model", tiny_model)[0]


def test_the_bootstrap_agrees_with_scipys():
    first, second = numpy.random.default_rng(1).random((2, 400)) < [[0.75], [0.7]]
    ours = paired_bootstrap([first, second], [[True] * 400] * 2)
    theirs = bootstrap([first - second.astype(float)], numpy.mean, method="percentile", rng=0)
    assert ours.value == pytest.approx(first.mean() - second.mean())
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.006)
    assert ours.p == pytest.approx((theirs.bootstrap_distribution <= 0).mean(), abs=0.015)


def test_two_keys_are_compared(cli, tiny_model, tmp_path):
    for name, wrong in ("gold", 0), ("a", 2), ("b", 12):
        (tmp_path / name).write_text("".join(f"t{i} {int(i < wrong)}\n" for i in range(40)))
    output = cli("evaluate", *(tmp_path / name for name in ("gold", "a", "b")), "-m", tiny_model)[1]
    assert "the second: +25.0, 95% interval +12.5 to +" in output
    assert "p = 0.000" in output
