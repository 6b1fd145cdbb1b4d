"""How senses are kept on a Doc: one span group, whose attributes hold the probabilities.

Everything in it is plain data, so a default DocBin keeps it all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..lexicon.wordnet import WORDNET
from ..pretrained import shipped_inventory
from ..targets.target import OWN_LABELS, SENSES_KEY, SPANS_VERSION, Target

_INVENTORIES: WeakValueDictionary[str, Inventory] = WeakValueDictionary()


@dataclass(frozen=True, slots=True)
class Prediction:
    target: Target  # Its `senses` hold the answer, and are empty where the component abstains.
    candidates: Sequence[tuple[str, float]]  # Best first. Empty for a back-off.
    confidence: float | None = None  # The probability that the whole answer is right.


class Reading(NamedTuple):
    """A stored prediction."""

    parts: Sequence[Sequence[int]]  # Character offsets.
    lexelt: str
    sense: str
    candidates: Sequence[Sequence[Any]]
    confidence: float | None = None  # None without a sense.

    @property
    def score(self) -> float | None:
        return self.candidates[0][1] if self.sense and self.candidates else None


class Meaning(NamedTuple):
    synset: str = ""
    supersense: str = ""
    gloss: str = ""


def _meaning(inventory: Inventory, sense_id: str) -> Meaning:
    sense = inventory.sense(sense_id)
    return Meaning(sense.synset, sense.supersense, sense.gloss)


def annotate(doc: Doc, key: str, inventory: Inventory, predictions: Sequence[Prediction]) -> None:
    spans, readings = [], []
    for prediction in predictions:
        target = prediction.target
        sense = target.senses[0] if target.senses else ""
        span_id = target.id or f"t{target.tokens[0]}"
        parts = [
            Span(doc, i, j, sense, kb_id=target.lexelt, span_id=span_id) for i, j in target.parts
        ]
        offsets = [(part.start_char, part.end_char) for part in parts]
        readings.append((offsets, target.lexelt, sense, prediction.candidates))
        if sense:
            spans += parts
    spans.sort(key=lambda span: span.start)
    attrs = {"version": SPANS_VERSION, "inventory": inventory.name, "readings": readings}
    # Beside the readings, not in them: releases that know no confidence can still read the Doc.
    attrs["confidences"] = [
        None if p.confidence is None or not p.target.senses else float(p.confidence)
        for p in predictions
    ]
    _INVENTORIES[inventory.name] = inventory
    if inventory.name != WORDNET:
        # The process that reads this Doc may not have the inventory, so it carries its glosses.
        senses = {s for p in predictions for s in (*p.target.senses, *dict(p.candidates))}
        attrs["meanings"] = {sense: tuple(_meaning(inventory, sense)) for sense in sorted(senses)}
    doc.spans.pop(key, None)  # The last group with readings is the one that extensions follow.
    doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def sense_group(doc: Doc) -> SpanGroup | None:
    """The latest predicted senses, or else the gold ones."""
    groups = [group for group in doc.spans.values() if "readings" in group.attrs]
    return groups[-1] if groups else doc.spans.get(SENSES_KEY)


def readings(doc: Doc) -> list[Reading]:
    group = sense_group(doc)
    attrs = {} if group is None else group.attrs
    rows = zip_longest(attrs.get("readings", ()), attrs.get("confidences", ()))
    return [Reading._make((*row, confidence)) for row, confidence in rows]


def inventory_of(doc: Doc) -> Inventory:
    """The inventory that a Doc's senses belong to. Unless it names one, that is WordNet 3.0."""
    group = sense_group(doc)
    name = WORDNET if group is None else group.attrs.get("inventory", WORDNET)
    if (loaded := _INVENTORIES.get(name)) is not None:
        return loaded
    if name != WORDNET:
        raise WSDError(f"This Doc's senses are from {name}. Run a pipeline that has it, here.")
    return shipped_inventory()


def meaning(doc: Doc, sense: str) -> Meaning:
    group = sense_group(doc)
    if not sense or group is None:
        return Meaning()
    if group.attrs.get("inventory") == OWN_LABELS:
        return Meaning(sense)
    if sense in group.attrs.get("meanings", ()):
        return Meaning(*group.attrs["meanings"][sense])
    return _meaning(inventory_of(doc), sense)
