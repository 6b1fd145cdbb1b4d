"""Write v2.tar.xz: the formats that have a version 2. Run it once, when they are released:

PYTHONPATH=tests:tests/concepts python tests/releases/write_v2.py
"""

import os
import shutil
import tempfile
from pathlib import Path

import miniature
import spacy
import srsly
import stored
import wiki
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_wsd import Concepts, Inventory, pretrained
from spacy_wsd.concepts.build import Build
from spacy_wsd.concepts.inputs import Inputs
from spacy_wsd.concepts.settings import Settings
from spacy_wsd.corpora.marking import bare_copy
from spacy_wsd.corpora.semcor import read_semcor
from spacy_wsd.training.calibration import calibrate_fit

HERE = Path(__file__).resolve().parent


def write_pipeline(old):
    """Version 1's exported model, tuned and calibrated."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"encoder": {"runtime": "torch"}, "adapters": {"@layers": "spacy-wsd.Adapters.v1"}}
    suggester = {"@layers": "spacy-wsd.Suggester.v2", "hidden_width": 32}
    config = {"pretrained": "gloss", "model": model, "suggester": suggester}
    component = nlp.add_pipe("bert_wsd", config=config)
    semcor = miniature.write_files(old / "semcor", {"br-a01.xml": miniature.semcor_file()})
    (reference,) = read_semcor(semcor, Inventory.from_disk(old / "mini.inventory"))
    examples = [Example(bare_copy(reference, nlp.vocab), reference)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(10):
        nlp.update(examples, sgd=optimizer)
    calibrate_fit(component, [reference])
    nlp.to_disk("pipeline")


def write_store(old):
    """Over the part of WordNet that the miniature Wikipedia needs, which keeps it small."""
    (old / "part").write_bytes(stored.part_of(pretrained.shipped_inventory()).to_bytes())
    shipped, pretrained.INVENTORY_FILE = pretrained.INVENTORY_FILE, old / "part"
    pretrained.shipped_inventory.cache_clear()
    (old / "mini.xml").write_text(wiki.dump(), encoding="utf-8")
    inputs = Inputs(old / "mini.xml", encoder="encoder", model="pipeline")
    Build(inputs, Settings(min_specificity=0.5), Path("store"), wiki.in_this_process).run()
    stored.name_encoder_relatively(Path("store/concepts.json"))
    pretrained.INVENTORY_FILE = shipped
    pretrained.shipped_inventory.cache_clear()


def main():
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.unpack_archive(HERE / "v1.tar.xz", old := Path(scratch), filter="data")
        shutil.copytree(old / "encoder", "encoder")
        shutil.copytree(old / "exported/gloss", "gloss")
        shutil.copy(old / "exported" / pretrained.INVENTORY_FILE, "gloss/inventory")
        write_pipeline(old)
        shutil.rmtree("gloss")
        write_store(old)
        expected = {
            "pipeline": stored.model_answers("pipeline"),
            "store": stored.store_values(Concepts("store")),
        }
        srsly.write_json("expected.json", expected)
        shutil.make_archive(str(HERE / "v2"), "xztar", owner="root", group="root")


if __name__ == "__main__":
    main()
