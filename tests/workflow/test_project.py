"""The whole workflow on the miniature corpus, and its wheels outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import miniature
import pytest
import srsly
from spacy.util import load_config, load_model_from_config

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.stem)
def test_each_config_builds(path):
    nlp = load_model_from_config(load_config(path), auto_fill=True)
    component = nlp.get_pipe("bert_wsd")
    tuned = ["adapters"] if component.tunes else []
    assert component.pretrained or list(component.model.blocks) == [*tuned, "mix", "gate", "head"]


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_bert):
    folder, mirror = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("mirror")
    encoder = str(shutil.copytree(tiny_bert, mirror / "encoder"))
    archives = {
        "wordnet.zip": miniature.wordnet_files(),
        "semcor.zip": {f"br-a0{i}.xml": miniature.semcor_file() for i in range(3)},
        "WSD_Unified_Evaluation_Datasets.zip": miniature.benchmark_files("ALL")
        | miniature.benchmark_files("semeval2007"),
        "masc-noad.tar.xz": miniature.masc_files(),
    }
    sources = srsly.read_yaml(ROOT / "assets/sources.yml")
    for name, files in archives.items():
        zipped = name.replace(".tar.xz", ".zip")
        miniature.write_zip(mirror / zipped, files)
        sources[zipped] = sources.pop(name) | {"holds": []}
    config = load_config(ROOT / "configs/en.cfg")
    model = config["components"]["bert_wsd"]["model"]
    model["encoder"].update(name=encoder, revision=None)
    model["head"].update(gloss_encoder=encoder, gloss_revision=None)
    config["training"].update(max_steps=150, eval_frequency=75)
    files = {"project.yml": (ROOT / "project.yml").read_text()}
    miniature.write_files(folder, files)
    miniature.write_files(folder / "configs", {"en.cfg": config.to_str(interpolate=False)})
    miniature.write_files(folder / "assets", {"sources.yml": srsly.yaml_dumps(sources)})
    environment = {**os.environ, "SPACY_WSD_MIRROR": str(mirror)}
    run(sys.executable, "-m", "spacy", "project", "run", "all", cwd=folder, env=environment)
    shutil.rmtree(encoder)  # From here on, only the wheel has it.
    return folder


@pytest.mark.slow
def test_the_workflow_trains_and_evaluates(project):
    scores = srsly.read_json(project / "training/en/scores.json")["subsets"]["all"]
    assert not any((project / "results").iterdir())  # The published figures are left alone.
    assert scores == {"targets": 16, "first_sense": 87.5, "marked": 100.0, "raw": 100.0}


@pytest.mark.slow
def test_the_wheels_work_outside_the_checkout(project, tmp_path):
    (pipeline,) = project.glob("packages/*/dist/*.whl")
    metadata = zipfile.ZipFile(pipeline).read("en_wsd-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-wsd>=0.1.0\n" in metadata
    source = tmp_path / "source"
    shutil.copytree(ROOT / "spacy_wsd", source / "spacy_wsd")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    # The new environment borrows this one's libraries. A path in a .pth file does not activate
    # the .pth files inside it, so the editable install of the checkout stays out of reach.
    venv.create(tmp_path / "venv")
    python = str(tmp_path / "venv/bin/python")
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source, pipeline)
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    shutil.rmtree(source)

    def senses(load, **environment):
        script = (
            f"import spacy, sys; {load}; doc = nlp('she sat on the bank of the river.');"
            "print(sys.modules['spacy_wsd'].__file__, doc[4]._.sense)"
        )
        path, sense = run(python, "-c", script, cwd=tmp_path, env=os.environ | environment).split()
        assert path.startswith(str(packages))
        return sense

    empty = str(tmp_path / "cache")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": empty, "SPACY_WSD_CACHE": empty}
    assert senses("nlp = spacy.load('en_wsd')", **offline) == miniature.RIVERSIDE
    assert senses("nlp = spacy.blank('en'); nlp.add_pipe('bert_wsd')") == "bank%1:17:01::"


def test_each_line_of_the_project_is_one_command():
    """weasel joins the lines of a script if one of them starts with a variable."""
    from weasel.util import load_project_config

    for command in load_project_config(ROOT)["commands"]:
        assert {line.count("python ") for line in command["script"]} == {1}
