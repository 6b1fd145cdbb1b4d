"""From a trained checkpoint to the compact model that ships, and to a pipeline for a wheel."""

import lzma
import shutil
from importlib.metadata import version
from pathlib import Path

import numpy
import spacy
import srsly

from ..corpora.formats import read_corpus
from ..evaluation.calibration import fit_temperature
from ..evaluation.outcomes import run_pipeline
from ..files import atomic
from ..lexicon.wordnet import open_wordnet
from ..pipeline.annotations import readings
from ..pipeline.loading import find_component, load_pipeline
from ..pipeline.weights import Weights
from ..pretrained import FOLDER, INVENTORY_FILE, MODELS, OFFSETS_FILE
from ..targets.target import SENSES_KEY, tagged_targets


def export(trained: Path, dev: Path, output: Path) -> None:
    """Fit the temperature on the development set, and write the model in its compact form."""
    nlp = load_pipeline(str(trained))
    weights = find_component(nlp).weights
    references = list(read_corpus(dev, weights.inventory))
    probabilities, lengths, gold = [], [], []
    for reference, doc in zip(references, run_pipeline(nlp, references), strict=True):
        targets = tagged_targets(reference.spans[SENSES_KEY])
        right = {reference[target.tokens[0]].idx: target.senses for target in targets}
        for reading in (reading for reading in readings(doc) if reading.candidates):
            probabilities += [max(probability, 1e-7) for _, probability in reading.candidates]
            gold += [sense in right[reading.parts[0][0]] for sense, _ in reading.candidates]
            lengths.append(len(reading.candidates))
    scores = numpy.log(probabilities) * weights.temperature
    weights.temperature = fit_temperature(scores, numpy.array(lengths), numpy.array(gold))
    base = nlp.config.interpolate()["initialize"]["components"]["bert_wsd"].get("sense_table")
    weights.export(output, base if base in MODELS else None)
    print(f"Exported {output}, at temperature {weights.temperature}")


def assemble(exported: Path, config: Path, output: Path) -> None:
    """Build the pipeline to package: the model behind a shared transformer."""
    trained = spacy.util.load_config(config, interpolate=True)["components"]["bert_wsd"]
    encoder = trained["model"]["encoder"]
    nlp = spacy.blank("en", config={"nlp": {"batch_size": 4}})
    nlp.add_pipe("sentencizer")
    shared = {**encoder, "@architectures": "spacy-wsd.SharedEncoder.v1"}
    nlp.add_pipe("transformer", config={"model": shared}).model.initialize()  # type: ignore[attr-defined]
    listener = {"encoder": {"@architectures": "spacy-wsd.EncoderListener.v1"}}
    nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": listener})
    nlp.add_pipe("doc_cleaner")
    find_component(nlp).weights = Weights.pretrained(str(exported))
    nlp.meta.update(
        name=f"wsd_{exported.name}".replace("-", "_").replace("wsd_en", "wsd"),
        version=version("spacy-wsd"),
        description="WordNet senses for raw English text.",
        license="MIT",
        requirements=[f"spacy-wsd>={version('spacy-wsd')}"],
        sources=[{"name": "SemCor 3.0"}, {"name": "WordNet 3.0"}, {"name": encoder["name"]}],
    )
    with atomic(output) as scratch:
        nlp.to_disk(scratch)
        shutil.copy(FOLDER / "LICENSES_SOURCES", scratch)


def ship(exported: Path) -> None:
    """Make an exported model the package's own."""
    with atomic(FOLDER / exported.name) as scratch:
        shutil.copytree(exported, scratch)
    with atomic(FOLDER / INVENTORY_FILE) as scratch:
        shutil.copy(exported.with_name(INVENTORY_FILE), scratch)


def ship_offsets(assets: Path) -> None:
    """Give the package WordNet's offsets, as the step from each synset's to the next one's."""
    offsets = [synset.offset() for synset in open_wordnet(assets / "nltk_data").all_synsets()]
    steps = numpy.diff(offsets, prepend=0).tolist()
    with atomic(FOLDER / OFFSETS_FILE) as scratch:
        scratch.write_bytes(lzma.compress(srsly.msgpack_dumps(steps)))
