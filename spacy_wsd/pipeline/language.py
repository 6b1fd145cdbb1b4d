"""A model in a pipeline of another language answers nonsense, and seems sure of it."""

import warnings

MULTILINGUAL = "xx"


def warn_of_other_language(component: str, model: str | None, pipeline: str | None) -> None:
    if model and pipeline and MULTILINGUAL not in (model, pipeline) and model != pipeline:
        warnings.warn(
            f"{component} has a model for the language {model!r}, but this pipeline's is "
            f"{pipeline!r}, so its senses will be wrong. For text in {pipeline!r}, train a model "
            f"on your own examples: `spacy-wsd train DATA --lang {pipeline}`. For text in "
            f'{model!r}, use spacy.blank("{model}").',
            stacklevel=2,
        )
