import shutil

import pytest
import safetensors.numpy
import srsly

from spacy_wsd import WSDError
from spacy_wsd.bundle.files import read_bundle, to_files, write_files
from spacy_wsd.pipeline.loading import load_pipeline

TEXT = "she sat on the bank of the river. her bank closed."


def candidates(nlp):
    return [token._.sense_candidates for token in nlp(TEXT)]


def test_saved_and_exported_models_are_one_format(tiny_nlp, tiny_model, exported):
    saved = load_pipeline(f"{tiny_model}/bert_wsd")
    assert any(candidates(tiny_nlp))
    assert candidates(saved) == candidates(load_pipeline(exported)) == candidates(tiny_nlp)
    assert read_bundle(tiny_model).digest() == read_bundle(exported).digest()


def test_parameters_have_names(exported):
    names = safetensors.numpy.load_file(f"{exported}/weights.safetensors")
    assert {"head/direct.W", "head/prior", "suggester/hidden.W", "suggester/hashed"} < set(names)


def test_rounded_parameters_take_half_the_room(exported):
    bundle = read_bundle(exported)
    whole = len(to_files(bundle)["weights.safetensors"])
    bundle.round_parameters()
    assert len(to_files(bundle)["weights.safetensors"]) < 0.55 * whole


def test_models_in_one_folder_do_not_spoil_each_other(tiny_nlp, exported, tmp_path):
    write_files(tmp_path / "plain", to_files(read_bundle(exported)))
    extended = load_pipeline(exported).get_pipe("bert_wsd")
    (tmp_path / "terms.csv").write_text("lemma,pos,id,definition\nbank,n,memory,chips\n")
    extended.add_senses(tmp_path / "terms.csv")
    write_files(tmp_path / "extended", to_files(extended.bundle))
    assert candidates(load_pipeline(str(tmp_path / "plain"))) == candidates(tiny_nlp)
    assert "memory" in read_bundle(str(tmp_path / "extended")).inventory
    for name in "inventory", "table.safetensors":
        mixed = shutil.copytree(tmp_path / "plain", tmp_path / f"with-{name}")
        shutil.copy(tmp_path / "extended" / name, mixed)
        with pytest.raises(WSDError, match=f"{name} is damaged or of another model"):
            read_bundle(str(mixed))
        (mixed / name).unlink()
        with pytest.raises(WSDError, match=f"{name} is missing"):
            read_bundle(str(mixed))


def test_a_newer_format_is_refused(exported, tmp_path):
    path = shutil.copytree(exported, tmp_path / "copy") / "model.json"
    srsly.write_json(path, srsly.read_json(path) | {"format_version": 9})
    with pytest.raises(WSDError, match=r"format 9.*Upgrade"):
        read_bundle(str(path.parent))
