"""A program written against commit 7510a45. It runs in an unpacked v1.tar.xz, and never changes.

It leaves out `workflow ship` and `ship-offsets`, which write into the package, and
`evaluate-similarity`, which needs SemEval's sets. surface.py covers their arguments.
"""

import io
import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import miniature
import nltk
import spacy
import srsly
import wiki
import wn
from nltk.corpus.reader import WordNetCorpusReader
from spacy.cli.train import train
from spacy.tokens import Span

import spacy_wsd

TEXT = "she sat on the bank of the river. her bank closed."
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="old" label="Old" language="en" email="" license="MIT" version="1">
<LexicalEntry id="old-river-n"><Lemma writtenForm="river" partOfSpeech="n"/>
  <Sense id="old-river" synset="old-stream" dc:identifier="river%1:17:00::"/></LexicalEntry>
<Synset id="old-stream" ili="" partOfSpeech="n"><Definition>a stream</Definition></Synset>
</Lexicon></LexicalResource>
"""
CONFIG = """
[nlp]
lang = "en"
pipeline = ["bert_wsd"]
[components]
[components.bert_wsd]
factory = "bert_wsd"
pretrained = null
[components.bert_wsd.model]
@architectures = "spacy-wsd.SenseClassifier.v1"
[components.bert_wsd.model.encoder]
@architectures = "spacy-wsd.Encoder.v1"
name = "encoder"
context = "packed"
window = 160
runtime = "torch"
[components.bert_wsd.model.mix]
@layers = "spacy-wsd.LayerMeans.v1"
groups = [[1], [-1]]
[components.bert_wsd.model.gate]
@layers = "spacy-wsd.NoGate.v1"
[components.bert_wsd.model.head]
@layers = "spacy-wsd.LexeltSoftmax.v1"
[components.bert_wsd.suggester]
@layers = "spacy-wsd.Suggester.v1"
hidden_width = 32
[corpora]
[corpora.train]
@readers = "spacy-wsd.Corpus.v1"
paths = ["corpus/semcor-train.spacy"]
cache = "cache"
by_sentence = true
[corpora.dev]
@readers = "spacy-wsd.Corpus.v1"
paths = ["corpus/semeval2007.spacy"]
[training]
seed = 0
gpu_allocator = null
max_steps = 60
eval_frequency = 60
[training.optimizer]
@optimizers = "Adam.v1"
learn_rate = 0.02
[initialize]
[initialize.components]
[initialize.components.bert_wsd]
inventory = "corpus/wordnet.inventory"
"""


def run(command):
    """What `python -m COMMAND` prints."""
    module, *arguments = command.split()
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    status = None
    with mock.patch.object(sys, "argv", [module, *arguments]), redirect_stdout(output):
        try:
            runpy.run_module(module, run_name="__main__")
        except SystemExit as stop:
            status = stop.code
    assert not status, f"{command}: {status}"
    return output.buffer.getvalue().decode()


def write_sources():
    Path("mirror").mkdir(exist_ok=True)
    benchmarks = miniature.benchmark_files("ALL") | miniature.benchmark_files("semeval2007")
    sources = {
        "nltk_data/corpora/wordnet": miniature.wordnet_files(),
        "semcor": {f"br-a0{i}.xml": miniature.semcor_file() for i in range(3)},
        "evaluation": benchmarks,
    }
    listed = {}
    for i, (folder, files) in enumerate(sources.items()):
        miniature.write_zip(Path(f"mirror/{i}.zip"), files)
        listed[f"{i}.zip"] = {"url": "", "folder": folder, "holds": []}
    srsly.write_yaml("sources.yml", listed)


def use_the_workflow():
    write_sources()
    with mock.patch.dict(os.environ, SPACY_WSD_MIRROR="mirror"):
        run("spacy_wsd.workflow fetch sources.yml assets")
    run("spacy_wsd.workflow convert assets corpus")
    Path("mine.cfg").write_text(CONFIG)
    run("spacy_wsd.workflow encode mine.cfg --gpu-id -1")
    train("mine.cfg", "trained")
    run("spacy_wsd.workflow export trained/model-last corpus/semeval2007.spacy out/mine")
    run("spacy_wsd.workflow evaluate out/mine corpus scores.json --runtime torch")
    assert srsly.read_json("scores.json")["subsets"]["all"]["marked"] == 100
    run("spacy_wsd.workflow evaluate-sample pipeline corpus/ALL.spacy sample.json")
    assert srsly.read_json("sample.json")["targets"] == 16
    run("spacy_wsd.workflow assemble out/mine mine.cfg assembled")
    assert spacy.load("assembled")(TEXT)[4]._.sense == miniature.RIVERSIDE
    run(
        "spacy_wsd.replication table.json --train corpus/semcor-train.spacy --dev corpus/ALL.spacy"
        " --test corpus/ALL.spacy --inventory corpus/wordnet.inventory --encoder encoder"
        " --runtime torch --context 1sent --variants simple --max-epochs 2 --seeds 1 --cache cache"
    )
    assert srsly.read_json("table.json")["1nn, 1sent"]["score"] == 100


def use_the_library():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    shared = {"@architectures": "spacy-wsd.SharedEncoder.v1", "name": "encoder", "runtime": "torch"}
    nlp.add_pipe("transformer", config={"model": shared})
    config = {
        "pretrained": "exported/gloss",
        "model": {"encoder": {"@architectures": "spacy-wsd.EncoderListener.v1", "upstream": "*"}},
        "threshold": 0.1,
        "pos": ["NOUN", "v"],
        "spans_key": "senses",
        "targets_key": "marked",
        "scorer": {"@scorers": "spacy-wsd.Scorer.v1"},
    }
    wsd = nlp.add_pipe("bert_wsd", config=config)
    nlp.add_pipe("doc_cleaner")
    doc = nlp(TEXT)
    bank = doc[4]
    assert bank._.sense == doc[4:5]._.sense == miniature.RIVERSIDE
    assert bank._.sense_candidates[0] == (bank._.sense, bank._.sense_score)
    assert (bank._.synset, bank._.supersense) == ("bank.n.01", "noun.object")
    assert bank._.gloss == "the side of a river"
    assert (doc.spans["senses"][1].label_, doc.spans["senses"][1].kb_id_) == (
        bank._.sense,
        "bank.n",
    )
    assert [span.text for span in spacy_wsd.kinds_of(doc, "river.n.01")] == ["river"]
    assert "the side of a river" in spacy_wsd.render([doc], page=True)
    marked = nlp.make_doc(TEXT)
    marked.spans["marked"] = [Span(marked, 7, 8, "river.n")]
    assert [token.text for token in nlp(marked) if token._.sense] == ["river"]

    assert isinstance(wsd.inventory, spacy_wsd.Inventory)
    assert wsd.inventory.name == "WordNet 0.1"
    (dog,) = wsd.inventory.senses("dog", pos="noun")
    assert isinstance(dog, spacy_wsd.Sense)
    assert wsd.inventory.sense(dog.id).hypernyms == ("animal.n.01",)
    assert wsd.inventory.is_kind_of(dog.synset, "thing.n.01")
    refused = False
    try:
        wsd.inventory.sense("zibbet")
    except spacy_wsd.WSDError as error:
        refused = isinstance(error, ValueError)
    assert refused

    root = str(Path("assets/nltk_data").resolve())
    with mock.patch.object(nltk.data, "path", [root]):
        reader = WordNetCorpusReader(f"{root}/corpora/wordnet", None)
        with mock.patch.object(nltk.corpus, "wordnet", reader):
            assert spacy_wsd.to_nltk(doc[7]).synset().definition() == "a large stream"
    wn.config.data_directory = Path("wn").resolve()
    Path("old.xml").write_text(LMF)
    wn.add("old.xml", progress_handler=None)
    assert spacy_wsd.to_wn(doc[7], lexicon="old:1").id == "old-river"

    Path("terms.csv").write_text("lemma,pos,id,definition\nbank,n,memory,chips that hold data\n")
    wsd.add_senses("terms.csv", replace=True)
    assert nlp(TEXT)[4]._.sense == "memory"
    wsd.use_lexicon("old:1")
    assert nlp(TEXT)[7]._.sense == "old-river"


def use_the_commands():
    Path("story.txt").write_text(TEXT)
    record = json.loads(run("spacy_wsd annotate story.txt --model pipeline --format jsonl"))
    bank = {"start": 15, "end": 19, "lemma": "bank", "pos": "n", "sense": miniature.RIVERSIDE}
    assert any(bank.items() <= found.items() and found["score"] for found in record["senses"])
    run(
        "spacy_wsd annotate story.txt -m pipeline --output-dir shards --input-format lines"
        " --threshold 0.1 --glossary terms.csv --shard-size 1000 --on-error skip --workers 1"
    )
    assert Path("shards/_SUCCESS").exists()
    run("spacy_wsd predict assets/evaluation/ALL.data.xml --output all.key --model pipeline")
    assert "16" in run("spacy_wsd evaluate assets/evaluation/ALL.gold.key.txt all.key -m pipeline")
    run("spacy_wsd convert assets/evaluation/ALL.data.xml --output all.spacy --model pipeline")
    assert "16" in run("spacy_wsd evaluate all.spacy --raw --errors --model pipeline")
    rows = [f"her bank closed{'.' * i},4,8,firm\nby a bank{'.' * i},5,9,shore\n" for i in range(5)]
    Path("tagged.csv").write_text("".join(["text,start,end,sense\n", *rows]))
    run("spacy_wsd check tagged.csv --lang en")
    run("spacy_wsd train tagged.csv -o own --dev tagged.csv --encoder encoder --no-package")
    assert spacy.load("own/model")("her bank closed.")[1]._.sense == "firm"


def use_concepts():
    concepts = spacy_wsd.Concepts("store")
    (match,) = concepts.compare([("loan", "banco")], langs="en-es", method="explicit")
    assert isinstance(match, spacy_wsd.Match)
    assert (match.first, match.second) == ("Loan", "Bank")
    assert concepts.similarity("river", "río", langs="en-es", method="embedded") > 0.99
    assert concepts.candidates("río", lang="es", method="explicit") == ["River"]
    assert concepts.vector("River", method="blended").shape == (32,)
    assert len(concepts.neighbours("River", count=2, method="embedded")) == 2
    nlp = spacy.load("pipeline")
    nlp.add_pipe("sew_embed", config={"concepts": "store", "method": "embedded"})
    river = nlp(TEXT)[7]
    assert (river._.concept, river._.concept_vector.shape) == ("River", (32,))

    Path("mini.xml").write_text(wiki.dump(), encoding="utf-8")
    run(
        "spacy_wsd concepts build mini.xml --output wiki --no-open-wordnets --encoder encoder"
        " --model pipeline --min-specificity 0.5 --without person --workers 1"
    )
    output = run("spacy_wsd similarity --concepts wiki --langs en-es --explain river río")
    assert output.split()[1:] == ["River", "River"]
    run("spacy_wsd concepts export store --vectors vectors.txt --corpus pages.spacy")
    assert "\nRiver " in Path("vectors.txt").read_text()
    run("spacy_wsd.workflow evaluate-heuristics wiki heuristics.json --every-shard 1")
    assert srsly.read_json("heuristics.json")


if __name__ == "__main__":
    use_the_workflow()
    use_the_library()
    use_the_commands()
    use_concepts()
