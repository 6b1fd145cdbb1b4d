import numpy
import pytest

from spacy_wsd.evaluation.calibration import calibration_error, fit_temperature
from spacy_wsd.evaluation.outcomes import Outcome
from spacy_wsd.evaluation.scoring import score_answers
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
