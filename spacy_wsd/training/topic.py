"""Fitting a model's topic layer, on its inventory's own examples and definitions."""

import numpy

from ..encoding.definitions import embed_texts, summarize_texts
from ..encoding.encoder import Encoder
from ..encoding.topics import unit
from ..errors import WSDError
from ..layers.block import Array
from ..layers.gloss_head import GlossHead
from ..layers.topic import ROLE, build_topic
from ..pipeline.component import BertWSD
from ..pipeline.user_senses import own_encoder
from .regression import ridge, with_bias

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_SENSES, _EXAMPLES, _GLOSSES = 7000, 4000, 2000
_FEWEST_WORDS = 6  # Of an example that is about something.
_WIDTH = 192
_SENTENCE_PENALTY, _SENSE_PENALTY = 0.3, 0.02  # For each row, on inputs of unit variance.


def _regress(inputs: Array, outputs: Array, penalty: float) -> Array:
    """The outputs are centred, since what all texts share says nothing of a topic."""
    strength = penalty * len(inputs) * float(inputs.var(axis=0).mean())
    return ridge(with_bias(inputs), outputs - outputs.mean(axis=0), strength)


def fit_topic(component: BertWSD, weight: float, teacher: Encoder | None = None) -> None:
    """teacher (Encoder | None): The sentence encoder whose vectors are to be estimated."""
    bundle, head, inventory = component.bundle, component.model.head, component.inventory
    if not isinstance(head, GlossHead):
        raise WSDError("Only a gloss head has rows to read a topic from. Leave out --topic.")
    teacher, topic = teacher or Encoder(SENTENCE_ENCODER, SENTENCE_REVISION), build_topic(weight)
    shuffled = numpy.random.default_rng(0).permutation(head.arrays["synsets"])
    examples = (text for i in shuffled for text in inventory.synset_row(i).examples[:1])
    texts = [text for text in examples if len(text.split()) >= _FEWEST_WORDS][:_EXAMPLES]
    texts += [inventory.gloss(i) for i in shuffled[-_GLOSSES:]]
    synsets = shuffled[:_SENSES]
    of_texts, of_senses = (
        embed_texts(teacher, own).astype("float32")
        for own in (texts, [inventory.definition(i) for i in synsets])
    )
    encoder = own_encoder(bundle, component.model.get_ref("encoder").attrs.get("encoder"))
    summaries = summarize_texts(encoder, texts)
    topic.learn_scaling(summaries)
    maps = {
        "sentences": _regress(topic.standardize(summaries), of_texts, _SENTENCE_PENALTY),
        "senses": _regress(unit(head.rows(synsets)), of_senses, _SENSE_PENALTY),
    }
    axes = numpy.linalg.svd(of_senses - of_senses.mean(axis=0), full_matrices=False)[2][:_WIDTH]
    topic.arrays |= {name: (found @ axes.T).astype("float16") for name, found in maps.items()}
    bundle.blocks[ROLE] = topic
    component.bundle = bundle
