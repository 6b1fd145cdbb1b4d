"""From a trained checkpoint to the compact model that ships, and to a pipeline for a wheel."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import spacy
from typer import Option

from ..bundle.files import DESCRIPTION, read_bundle, to_files, write_files
from ..corpora.formats import read_corpus
from ..errors import WSDError
from ..files import atomic, protect_inputs
from ..layers.gloss_head import GlossHead
from ..lexicon.languages.blank import blank_pipeline
from ..lexicon.open_wordnets.files import SHIPPED_FOLDER
from ..pipeline.language import with_language
from ..pipeline.loading import find_component, load_pipeline
from ..pretrained import FOLDER
from .calibration import calibrate_fit, calibrate_temperature
from .topic import fit_topic


def require_replaceable(output: Path, mark: str) -> None:
    if output.exists() and not (output / mark).exists() and any(output.iterdir()):
        raise WSDError(f"{output} has other files, which this would replace. Name a new folder.")


def export(
    trained: Path,
    dev: Path,
    output: Path,
    fit: Annotated[
        Path | None, Option(help="A larger corpus, to learn when no sense fits.")
    ] = None,
    topic: Annotated[float, Option(min=0, help="The weight of a sentence's topic.")] = 0.0,
    prior: Annotated[float | None, Option(min=0, help="A gloss head's new prior_weight.")] = None,
) -> None:
    """Calibrate on corpora that the model was not trained on, and write it in its compact form."""
    protect_inputs(output, [trained, dev, fit])
    require_replaceable(output, DESCRIPTION)
    component = find_component(load_pipeline(str(trained)))
    bundle = component.bundle
    if prior is not None:
        if not isinstance(head := component.model.head, GlossHead):
            raise WSDError("Only a gloss head has a prior_weight. Leave out --prior.")
        head.config["prior_weight"] = prior
    if topic:
        fit_topic(component, topic)
    calibrate_temperature(component, list(read_corpus(dev, bundle.inventory)))
    if fit:
        calibrate_fit(component, list(read_corpus(fit, bundle.inventory)))
    bundle.round_parameters()
    with atomic(output) as scratch:
        write_files(scratch, to_files(bundle))
    print(f"Exported {output}, at temperature {bundle.temperature}")


def assemble(
    exported: Path,
    config: Path,
    output: Path,
    lang: Annotated[str, Option(help="The language, for a multilingual model.")] = "en",
) -> None:
    """Build the pipeline to package: the model behind a shared transformer, unless it is tuned."""
    protect_inputs(output, [exported, config])
    require_replaceable(output, "config.cfg")
    bundle = with_language(read_bundle(str(exported.resolve())), lang)
    trained = spacy.util.load_config(config, interpolate=True)["components"]["bert_wsd"]
    encoder = trained.get("model", {}).get("encoder", {})
    encoder |= {"name": bundle.encoder["name"], "revision": bundle.encoder["revision"]}
    nlp = blank_pipeline(lang)
    nlp.batch_size = nlp.config["nlp"]["batch_size"] = 4
    nlp.add_pipe("sentencizer")
    if bundle.adapters:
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
        description=f"WordNet senses for raw text, from {bundle.inventory.name}.",
        license="MIT; the lexicon's terms are in LICENSES_SOURCES"
        if bundle.inventory.lang
        else "MIT",
        requirements=[f"spacy-wsd>={version('spacy-wsd')}"],
        sources=[{"name": "SemCor 3.0"}, {"name": "WordNet 3.0"}, {"name": encoder["name"]}],
    )
    with atomic(output) as scratch:
        nlp.to_disk(scratch)
        notices = [FOLDER / "LICENSES_SOURCES", *[SHIPPED_FOLDER / "NOTICES"] * (lang != "en")]
        (scratch / "LICENSES_SOURCES").write_bytes(b"\n".join(map(Path.read_bytes, notices)))
