"""What `--model` names."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..bundle.files import stored_language
from ..errors import WSDError
from ..lexicon.languages.blank import blank_pipeline, parse_language
from ..lexicon.open_wordnets.catalogue import MULTILINGUAL
from ..pretrained import MODELS
from .component import BertWSD


def use_device(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise WSDError(
                f"Cannot use GPU {gpu_id}: {error}. It needs CuPy and a CUDA build of torch; "
                "leave out --gpu-id to use the CPU."
            ) from error


def shipped_for(lang: str | None) -> str:
    return "en" if not lang or parse_language(lang) == "en" else MULTILINGUAL


def load_pipeline(
    model: str | None,
    gpu_id: int = -1,
    runtime: str = "auto",
    *,
    min_confidence: float | None = None,
    senses: str | None = None,
    lang: str | None = None,
) -> Language:
    """A shipped model, an exported one, a pipeline folder or an installed pipeline.

    `runtime` is for the first two. A pipeline has its own in its config. The other settings are
    the component's, and None leaves them as they are.

    model (str | None): None is the shipped model for `lang`.
    lang (str | None): The text's language. None is the model's own, or for `xx` English.
    """
    use_device(gpu_id)
    lang = lang and parse_language(lang)
    model = model or shipped_for(lang)
    given = {"min_confidence": min_confidence, "senses": senses}
    settings = {name: value for name, value in given.items() if value is not None}
    if model in MODELS or Path(model, "model.json").exists():
        stored = stored_language(model)
        nlp = blank_pipeline(lang or (stored if stored and stored != MULTILINGUAL else "en"))
        layers = {"encoder": {"runtime": runtime}}
        nlp.add_pipe("bert_wsd", config={"pretrained": model, "model": layers, **settings})
        return nlp
    if not (Path(model, "config.cfg").exists() or spacy.util.is_package(model)):
        raise WSDError(
            f"Cannot find the model {model!r}. Use {', '.join(MODELS)}, a pipeline folder or the "
            "name of an installed pipeline."
        )
    nlp = spacy.load(model)
    if lang and lang != nlp.lang:
        raise WSDError(f"The pipeline {model} is for {nlp.lang!r}, not {lang!r}. Leave out --lang.")
    if settings:
        component = find_component(nlp)
        nlp.get_pipe_config(component.name).update(settings)
        if min_confidence is not None:
            component.min_confidence = min_confidence
        if senses is not None:
            component.use_senses(senses)
    return nlp


def find_component(nlp: Language) -> BertWSD:
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, BertWSD):
            return component
    raise WSDError(f"The pipeline {nlp.meta['name']!r} has no bert_wsd component. Add one to it.")
