"""The names, arguments and flags that programs can rely on."""

import inspect
import runpy
import sys
from unittest import mock

import spacy
import typer
from spacy.util import registry

import spacy_wsd

METHODS = {
    "Inventory": "senses sense is_kind_of from_disk from_bytes to_bytes",
    "Concepts": "similarity compare candidates vector neighbours",
}
REGISTERED = {
    "architectures": "SenseClassifier Encoder SharedEncoder EncoderListener",
    "layers": "LayerMeans LayerWeighting NoGate GLU LexeltSoftmax NearestNeighbour GlossHead "
    "Suggester",
    "readers": "Corpus",
    "scorers": "Scorer",
}


def _arguments(function):
    """Each is a name, with a star if it must be given."""
    parameters = inspect.signature(function).parameters.values()
    return [p.name + "*" * (p.default is p.empty and p.name != "self") for p in parameters]


def _commands(command, name):
    flags = [
        flag + "*" * (p.required and flag == p.opts[0])
        for p in command.params
        for flag in (*p.opts, *p.secondary_opts)
    ]
    yield name, flags
    for word, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{name} {word}")


def _module_commands(module):
    """What `python -m MODULE` would hand its arguments to."""
    found = []

    def intercept(app, *args, **kwargs):
        command = typer.main.get_command(app)
        for word in sys.argv[1:]:
            command = command.commands[word]
        found.extend(_commands(command, module))

    with mock.patch("typer.Typer.__call__", intercept), mock.patch("sys.argv", [module]):
        runpy.run_module(module, run_name="__main__")
    return found


def describe():
    surface = {}
    for name in "Concepts", "Match", "Sense", "kinds_of", "render", "to_nltk", "to_wn":
        surface[name] = _arguments(getattr(spacy_wsd, name))
    for owner, names in METHODS.items():
        for name in names.split():
            surface[f"{owner}.{name}"] = _arguments(getattr(getattr(spacy_wsd, owner), name))
    for group, names in REGISTERED.items():
        for name in names.split():
            surface[name] = _arguments(registry.get(group, f"spacy-wsd.{name}.v1"))
    nlp = spacy.blank("en")
    component = nlp.add_pipe("bert_wsd")
    for name in "add_senses", "use_lexicon", "initialize":
        surface[f"bert_wsd.{name}"] = _arguments(getattr(component, name))
    for name in "bert_wsd", "sew_embed":
        surface[name] = list(nlp.get_factory_meta(name).default_config)
    for module in "spacy_wsd", "spacy_wsd.workflow", "spacy_wsd.replication":
        surface.update(_module_commands(module))
    return surface
