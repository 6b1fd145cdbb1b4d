"""Write v1.tar.xz. It runs on commit 7510a45 only, from the root of a checkout of it:

PYTHONPATH=.:tests:tests/concepts:THIS_FOLDER python THIS_FOLDER/write_v1.py
"""

import os
import shutil
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import miniature
import spacy
import srsly
import stored
import surface
import wiki
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_wsd import Concepts, pretrained
from spacy_wsd.concepts.build import Build, Inputs
from spacy_wsd.concepts.settings import Settings
from spacy_wsd.corpora.marking import bare_copy
from spacy_wsd.corpora.semcor import read_semcor
from spacy_wsd.lexicon.wordnet import read_wordnet

GLOSSARY = "lemma,pos,id,definition\nloan,n,loan-word,a word from another language\n"


def train(reference, initialize, steps=100, **layers):
    fix_random_seed(0)
    model = {role: {"@layers": f"spacy-wsd.{name}.v1"} for role, name in layers.items()}
    if layers.get("head") == "GlossHead":
        width = 256 if "sense_table" in initialize else 16
        model["head"].update(gloss_encoder="encoder", width=width, hidden_width=16)
    nlp = spacy.blank("en")
    model["encoder"] = {"name": "encoder", "runtime": "torch"}
    suggester = {"@layers": "spacy-wsd.Suggester.v1", "hidden_width": 32}
    nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": model, "suggester": suggester})
    nlp.config["initialize"]["components"]["bert_wsd"] = initialize
    examples = [Example(bare_copy(reference, nlp.vocab), reference)]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def write_models(scratch):
    miniature.write_bert(Path("encoder"), seed=0)
    miniature.write_files(scratch / "corpora" / "wordnet", miniature.wordnet_files())
    inventory = read_wordnet(scratch)
    Path("mini.inventory").write_bytes(inventory.to_bytes())
    semcor = miniature.write_files(scratch / "semcor", {"br-a01.xml": miniature.semcor_file()})
    (reference,) = read_semcor(semcor, inventory)
    own = {"inventory": "mini.inventory"}
    nlp = train(reference, own, mix="LayerWeighting", gate="GLU", head="GlossHead")
    nlp.get_pipe("bert_wsd").weights.export(Path("exported/gloss"))
    (scratch / "terms.csv").write_text(GLOSSARY)
    nlp.get_pipe("bert_wsd").add_senses(scratch / "terms.csv")
    nlp.to_disk("pipeline")
    for name, layers in ("simple", {}), ("1nn", {"head": "NearestNeighbour"}):
        component = train(reference, own, **layers).get_pipe("bert_wsd")
        Path(f"{name}.bytes").write_bytes(component.to_bytes())
    for span in list(spans := reference.spans["senses"]):
        first = pretrained.shipped_inventory().senses(*span.kb_id_.split("."))[0]
        spans.append(reference.char_span(span.start_char, span.end_char, first.id, span.kb_id_))
    reference.spans["senses"] = list(spans)[len(spans) // 2 :]
    borrower = train(reference, {"sense_table": "en"}, head="GlossHead")
    borrower.get_pipe("bert_wsd").weights.export(Path("borrowing/gloss"), "en")
    return nlp


def write_store(scratch):
    """Over the part of WordNet that the miniature Wikipedia needs, which keeps it small."""
    (scratch / "part").write_bytes(stored.part_of(pretrained.shipped_inventory()).to_bytes())
    shipped, pretrained.INVENTORY_FILE = pretrained.INVENTORY_FILE, scratch / "part"
    pretrained.shipped_inventory.cache_clear()
    (scratch / "mini.xml").write_text(wiki.dump(), encoding="utf-8")
    inputs = Inputs(scratch / "mini.xml", encoder="encoder", model="pipeline")
    Build(inputs, Settings(min_specificity=0.5), Path("store"), wiki.in_this_process).run()
    stored.name_encoder_relatively(Path("store/concepts.json"))
    pretrained.INVENTORY_FILE = shipped
    pretrained.shipped_inventory.cache_clear()


def write_docs(nlp):
    DocBin(docs=[nlp(stored.TEXT)]).to_disk("glossary.spacy")
    real = spacy.blank("en")
    real.add_pipe("bert_wsd", config={"pretrained": "en-fast", "threshold": 0.5})
    real.add_pipe("sew_embed", config={"concepts": "store", "method": "embedded"})
    DocBin(docs=[real(stored.TEXT)]).to_disk("wordnet.spacy")


def main():
    archive = Path(__file__).resolve().with_name("v1")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        nlp = write_models(Path(scratch))
        write_store(Path(scratch))
        write_docs(nlp)
        expected = {name: stored.model_answers(name) for name in stored.MODELS}
        expected |= {name: stored.doc_values(name) for name in stored.DOCS}
        expected["inventory"] = stored.inventory_values()
        expected["store"] = stored.store_values(Concepts("store"))
        expected["surface"] = surface.describe()
        expected["entry points"] = [
            [point.group, point.name] for point in distribution("spacy-wsd").entry_points
        ]
        srsly.write_json("expected.json", expected)
        Path("borrowing", pretrained.INVENTORY_FILE).unlink()  # It is the shipped one.
        shutil.make_archive(str(archive), "xztar", owner="root", group="root")


if __name__ == "__main__":
    main()
