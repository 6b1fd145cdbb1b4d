import subprocess
import sys
from pathlib import Path

import miniature
import pytest
import srsly
from spacy.util import load_config

from spacy_wsd.training.variants import VARIANTS

ROOT = Path(__file__).parents[2]
FRAMES = {"1": "她 sat on the {} of the river", "2": "her {} gave a loan"}


def run(folder, *command, how="-m"):
    result = subprocess.run([sys.executable, how, *command], cwd=folder, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_variants_are_those_of_the_configs(variant):
    model = load_config(ROOT / f"configs/{variant}.cfg")["components"]["bert_wsd"]["model"]
    assert all(layer.items() <= model[role].items() for role, layer in VARIANTS[variant].items())


@pytest.mark.slow
def test_ontonotes_by_genre(tmp_path, tiny_bert):
    for split in "train", "development", "test":
        for genre in "bc", "nw", "tc":
            lines = []
            for sense in "112" * 4:
                # In the test's nw, the labels are the wrong way round.
                label = str(3 - int(sense)) if (split, genre) == ("test", "nw") else sense
                for i, word in enumerate(FRAMES[sense].format("bank").split()):
                    tag = label if word == "bank" else "-"
                    lines.append(f"{genre}/a/00/a_0001 0 {i} {word} NN * - - {tag} s * -")
                lines.append("")
            folder = tmp_path / f"my data/{split}/data/chinese/annotations/{genre}"
            miniature.write_files(folder, {"a.gold_conll": "\n".join(lines)})
    miniature.write_files(tmp_path, {"project.yml": (ROOT / "project.yml").read_text()})
    settings = ["--vars.ontonotes", "my data", "--vars.chinese_bert", tiny_bert]
    run(tmp_path, "spacy", "project", "run", "ontonotes", ".", *settings)
    rows = srsly.read_json(tmp_path / "results/paper-ontonotes.json")
    assert list(rows) == ["most frequent sense", *(f"{name}, 1sent+1sur" for name in VARIANTS)]
    assert rows["most frequent sense"]["sets"] == {"bc": 66.7, "nw": 33.3}
    assert rows["1nn, 1sent+1sur"]["sets"] == {"bc": 100, "nw": 0}
    assert sum(rows["lw, 1sent+1sur"]["layer_weights"]) == pytest.approx(1, abs=0.01)


@pytest.mark.slow
def test_holding_out_and_resuming(tmp_path, tiny_bert):
    for name, senses in ("train", "12" * 100), ("test", "12" * 10):
        instances = "".join(
            f'<instance id="bank.{i}"><answer senseid="{sense}"/><context>'
            f"{FRAMES[sense].format('<head>bank</head>')}</context></instance>"
            for i, sense in enumerate(senses)
        )
        (tmp_path / name).write_text(f'<lexelt item="bank.n">{instances}</lexelt>')
    command = "spacy_wsd.replication out.json --train train --test test --variants simple".split()
    run(tmp_path, *command, "--encoder", tiny_bert, "--seeds", "1")
    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cache/*/*")}
    # As on Windows and macOS, where workers inherit nothing.
    spawning = "import multiprocessing as m, runpy; m.set_start_method('spawn')"
    script = f"{spawning}; runpy.run_module({command[0]!r}, run_name='__main__')"
    run(tmp_path, script, *command[1:], "--encoder", tiny_bert, how="-c")
    assert all(path.stat().st_mtime_ns == time for path, time in written.items())
    rows = srsly.read_json(tmp_path / "out.json")
    assert rows["most frequent sense"]["score"] == 50
    assert rows["simple, 1sent+1sur"]["seeds"] == [100, 100, 100]
    assert rows["simple, 1sent+1sur"]["p_against_1nn"] == 1
