"""From a trained checkpoint to the compact model that ships, and to a pipeline for a wheel."""

import shutil
from importlib.metadata import version
from pathlib import Path

import numpy
import spacy

from ..bundle.files import DESCRIPTION, read_bundle, to_files, write_files
from ..corpora.formats import read_corpus
from ..errors import WSDError
from ..evaluation.calibration import fit_temperature
from ..evaluation.outcomes import run_pipeline
from ..files import atomic, protect_inputs
from ..pipeline.annotations import readings
from ..pipeline.loading import find_component, load_pipeline
from ..pretrained import FOLDER
from ..targets.target import SENSES_KEY, tagged_targets


def _require_replaceable(output: Path, mark: str) -> None:
    if output.exists() and not (output / mark).exists() and any(output.iterdir()):
        raise WSDError(f"{output} has other files, which this would replace. Name a new folder.")


def export(trained: Path, dev: Path, output: Path) -> None:
    """Fit the temperature on the development set, and write the model in its compact form."""
    protect_inputs(output, [trained, dev])
    _require_replaceable(output, DESCRIPTION)
    nlp = load_pipeline(str(trained))
    bundle = find_component(nlp).bundle
    references = list(read_corpus(dev, bundle.inventory))
    probabilities, lengths, gold = [], [], []
    for reference, doc in zip(references, run_pipeline(nlp, references), strict=True):
        targets = tagged_targets(reference.spans[SENSES_KEY])
        right = {reference[target.tokens[0]].idx: target.senses for target in targets}
        for reading in (reading for reading in readings(doc) if reading.candidates):
            probabilities += [max(probability, 1e-7) for _, probability in reading.candidates]
            gold += [sense in right[reading.parts[0][0]] for sense, _ in reading.candidates]
            lengths.append(len(reading.candidates))
    scores = numpy.log(probabilities) * bundle.temperature
    bundle.temperature = fit_temperature(scores, numpy.array(lengths), numpy.array(gold))
    bundle.round_parameters()
    with atomic(output) as scratch:
        write_files(scratch, to_files(bundle))
    print(f"Exported {output}, at temperature {bundle.temperature}")


def assemble(exported: Path, config: Path, output: Path) -> None:
    """Build the pipeline to package: the model behind a shared transformer, unless it is tuned."""
    protect_inputs(output, [exported, config])
    _require_replaceable(output, "config.cfg")
    bundle = read_bundle(str(exported.resolve()))
    trained = spacy.util.load_config(config, interpolate=True)["components"]["bert_wsd"]
    encoder = trained.get("model", {}).get("encoder", {})
    encoder |= {"name": bundle.encoder["name"], "revision": bundle.encoder["revision"]}
    nlp = spacy.blank("en", config={"nlp": {"batch_size": 4}})
    nlp.add_pipe("sentencizer")
    if "adapters" in bundle.blocks:
        own = {"encoder": {**encoder, "@architectures": "spacy-wsd.Encoder.v1"}}
        nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": own})
    else:
        shared = {**encoder, "@architectures": "spacy-wsd.SharedEncoder.v1"}
        nlp.add_pipe("transformer", config={"model": shared}).model.initialize()  # type: ignore[attr-defined]
        listener = {"encoder": {"@architectures": "spacy-wsd.EncoderListener.v1"}}
        nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": listener})
        nlp.add_pipe("doc_cleaner")
    find_component(nlp).bundle = bundle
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
