"""The weights that training starts from: the pretrained model's, or fresh ones."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..bundle.files import read_bundle
from ..bundle.model import Bundle
from ..corpora.own_labels import has_own_labels, inventory_of_labels
from ..encoding.cached import CachedEncoder
from ..encoding.encoder import Encoder
from ..encoding.passage import Passage
from ..encoding.shared import find_encoder
from ..errors import WSDError
from ..layers.block import Block, Choices
from ..layers.choices import join_choices
from ..layers.classifier import SENSE_LAYERS, SenseClassifier
from ..layers.gates import build_no_gate
from ..layers.gloss_head import GlossHead
from ..layers.lesson import Lesson
from ..layers.lexelt_softmax import build_lexelt_softmax
from ..layers.mixes import build_layer_means
from ..lexicon.inventory import Inventory
from ..pretrained import shipped_inventory
from ..targets.suggester import build_suggester
from .gold import lesson_of

if TYPE_CHECKING:
    from ..pipeline.component import BertWSD

GetExamples = Callable[[], Iterable[Example]]

_SAMPLE_PASSAGES = 200


def training_encoder(component: "BertWSD", nlp: Language | None) -> Encoder:
    """The component's encoder, which is the pretrained model's unless the config names another."""
    encoder = find_encoder(component.model.get_ref("encoder"), nlp)
    if component.pretrained is not None and not component.has_bundle:
        pretrained = component.pretrained_bundle
        if encoder.name is None:
            encoder.name = pretrained.encoder["name"]
            encoder.revision = pretrained.encoder["revision"]
            encoder.layers = encoder.layers or pretrained.encoder.get("layers")
        if pretrained.adapters and _has_encoder(pretrained, encoder):
            encoder.adapt(pretrained.adapters)
    return encoder


def _has_encoder(bundle: Bundle, encoder: Encoder) -> bool:
    return bundle.encoder["weights"] == encoder.identity["weights"]


def _obstacle(
    component: "BertWSD", encoder: Encoder, inventory: Inventory | None, own_labels: bool
) -> str | None:
    """Why training cannot go on from the pretrained model."""
    pretrained = component.pretrained_bundle
    if not _has_encoder(pretrained, encoder):
        return "the config names another encoder"
    for role in SENSE_LAYERS:
        block = component.configured.get(role)
        if block is not None and block.config != pretrained.blocks[role].config:
            return f"the config names another {role}"
    if inventory is not None and inventory.sense_ids != pretrained.inventory.sense_ids:
        return "the corpus has labels of its own" if own_labels else "the inventory is another"
    return None


def _adapters(component: "BertWSD", encoder: Encoder) -> dict[str, Block]:
    """The pretrained model's belong to its encoder, so they stay even if all else is new."""
    configured = component.configured.get("adapters")
    if encoder.adapters is None:
        return {} if configured is None else {"adapters": configured}
    if configured is not None and configured.config != encoder.adapters.config:
        raise WSDError(
            f"The pretrained model has the adapters {encoder.adapters.config}. To tune them "
            "further, give the config the same settings. For others, start from a model that has "
            "none, such as 'en-frozen' or 'en-fast-frozen'."
        )
    return {"adapters": encoder.adapters}


def _fresh_layers(component: "BertWSD", table: Bundle | None) -> dict[str, Block]:
    """Those that the config leaves out are the paper's Simple model's."""
    if frozen := sorted(component.frozen & set(SENSE_LAYERS)):
        raise WSDError(f"The {frozen[0]} is frozen, but not pretrained. Take it out of `frozen`.")
    simple = {
        "mix": build_layer_means([[-1]]),
        "gate": build_no_gate(),
        "head": build_lexelt_softmax(),
    }
    blocks = {role: component.configured.get(role, simple[role]) for role in SENSE_LAYERS}
    if table:
        head, source = blocks["head"], table.blocks["head"]
        if not (isinstance(head, GlossHead) and isinstance(source, GlossHead)):
            raise WSDError("sense_table needs spacy-wsd.GlossHead.v1 in both models. Remove it.")
        head.share_table(source)
    return blocks


def _fit_sense_layers(model: SenseClassifier, batches: Iterator[Choices]) -> None:
    first = next(batches, None)
    if first is None:
        raise WSDError("The training data has no sense of a polysemous word. Add some.")
    mix, gate = model.blocks["mix"], model.blocks["gate"]
    mix.initialize(X=first.vectors)
    gate.initialize(X=mix.predict(first.vectors))
    mixed = (
        batch.with_vectors(gate.predict(mix.predict(batch.vectors)))
        for batch in chain([first], batches)
    )
    model.head.fit(first.inventory, mixed)


def _fit(
    component: "BertWSD", encoder: Encoder, get_examples: GetExamples, roles: set[str]
) -> None:
    """Size and scale the layers of these roles from the training data."""
    model, inventory = component.model, component.inventory

    def passages() -> Iterator[tuple[Lesson, Passage]]:
        for example in get_examples():
            lesson = lesson_of(example, component.cfg["spans_key"], inventory)
            for _, passage in source.passages([example.predicted]):
                yield lesson, passage

    # Not through the model, whose shared transformer has not run yet.
    source = CachedEncoder(model.tuned or encoder, model.tuned)
    if "adapters" in roles and model.tuned:
        model.tuned.fit()
    if "head" in roles:
        parts = (lesson.choices(inventory, passage)[0] for lesson, passage in passages())
        size = 3 if model.tuned else 32  # Windows, or sentences.
        batches = minibatch((part for part in parts if len(part.lengths)), size)
        _fit_sense_layers(model, map(join_choices, batches))
    if "suggester" in roles:
        count = _SAMPLE_PASSAGES // 4 if model.tuned else _SAMPLE_PASSAGES
        sample = [passage.summary for _, passage in islice(passages(), count)]
        model.suggester.fit(numpy.concatenate(sample, dtype="float32"))


def initialize(
    component: "BertWSD",
    get_examples: GetExamples,
    first: Doc,
    nlp: Language | None,
    inventory_file: str | None,
    sense_table: str | None,
) -> None:
    """Give the component its bundle. `first` is the first reference Doc with gold senses."""
    if component.has_bundle:  # What an earlier run left is not where this one starts.
        component.has_bundle = False
        find_encoder(component.model.get_ref("encoder"), nlp).adapt(None)
    key, encoder = component.cfg["spans_key"], training_encoder(component, nlp)
    table = read_bundle(sense_table) if sense_table else None
    inventory, own_labels = None, has_own_labels(first, key)
    if inventory_file:
        inventory = Inventory.from_disk(Path(inventory_file))
    if table and not (inventory and inventory.synset_ids == table.inventory.synset_ids):
        inventory = table.inventory  # Its rows are those of its own synsets.
    if inventory is None and own_labels:
        inventory = inventory_of_labels((example.reference for example in get_examples()), key)

    start = None
    if component.pretrained is not None:
        if obstacle := _obstacle(component, encoder, inventory, own_labels):
            warnings.warn(
                f"{component.name} does not fine-tune {component.pretrained!r} but trains a new "
                f"model, since {obstacle}. If that is what you want, set pretrained = null.",
                stacklevel=1,
            )
        else:
            start = component.pretrained_bundle

    blocks = _adapters(component, encoder)
    fresh = set() if encoder.adapters else {"adapters"}
    if start:
        blocks |= {role: block for role, block in start.blocks.items() if role != "adapters"}
    else:
        blocks |= _fresh_layers(component, table)
        fresh.add("head")
    if "suggester" not in component.frozen:
        trained, configured = blocks.get("suggester"), component.configured.get("suggester")
        blocks["suggester"] = suggester = configured or trained or build_suggester()
        if trained is None or not (suggester is trained or suggester.start_from(trained)):
            fresh.add("suggester")
    if start:
        inventory, temperature = start.inventory, start.temperature
    else:
        inventory, temperature = shipped_inventory() if inventory is None else inventory, 1.0
    lang = component.vocab.lang
    component.bundle = Bundle(blocks, inventory, encoder.identity, temperature, lang)
    _fit(component, encoder, get_examples, fresh)
