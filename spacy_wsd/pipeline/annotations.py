"""How senses are kept on a Doc: one span group, whose attributes hold the probabilities.

Everything in it is plain data, so a default DocBin keeps it all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..targets.target import SENSES_KEY, SPANS_VERSION, Target
from .anchoring import AnchoredGroup
from .meanings import Meaning, carried_meanings, find_meaning, is_remembered, meaning_in, remember
from .readings import Reading, SenseView
from .regrouping import automatic_id


@dataclass(frozen=True, slots=True)
class Prediction:
    target: Target  # Its `senses` hold the answer, and are empty where the component abstains.
    candidates: Sequence[tuple[str, float]]  # Best first. Empty for a back-off.
    confidence: float | None = None  # The probability that the whole answer is right.


def annotate(doc: Doc, key: str, inventory: Inventory, predictions: Sequence[Prediction]) -> None:
    spans, rows, confidences = [], [], []
    for prediction in predictions:
        target, confidence = prediction.target, prediction.confidence
        sense = target.senses[0] if target.senses else ""
        span_id = target.id or automatic_id(key, target.tokens[0])
        parts = [
            Span(doc, i, j, sense, kb_id=target.lexelt, span_id=span_id) for i, j in target.parts
        ]
        offsets = [(part.start_char, part.end_char) for part in parts]
        rows.append((offsets, target.lexelt, sense, prediction.candidates))
        confidences.append(float(confidence) if sense and confidence is not None else None)
        if sense:
            spans += parts
    spans.sort(key=lambda span: span.start)
    senses = (s for p in predictions for s in (*p.target.senses, *dict(p.candidates)))
    attrs = {
        "version": SPANS_VERSION,
        "inventory": inventory.name,
        "readings": rows,
        "confidences": confidences,  # Apart, so that releases without them can read the rows.
        **carried_meanings(inventory, senses),
    }
    remember(doc.vocab, key, inventory)
    doc.spans[key] = AnchoredGroup(doc, name=key, attrs=attrs, spans=spans)


def sense_keys(doc: Doc, spans_key: str | None = None) -> list[str]:
    """The groups that speak for a Doc, the default one first. Predictions hide gold senses."""
    groups = doc.spans.data
    if spans_key is not None:
        if spans_key not in groups:
            raise WSDError(
                f"The Doc has no span group {spans_key!r}. Give a component's spans_key: "
                f"this Doc has {', '.join(map(repr, groups)) or 'no groups'}."
            )
        return [spans_key]
    if len(groups) == 1 and SENSES_KEY in groups:  # The usual case, at every read of a token.
        return [SENSES_KEY]
    keys = [
        key
        for key, group in groups.items()
        if "readings" in group.attrs
        or ("version" not in group.attrs and is_remembered(doc.vocab, key))  # Its attrs are lost.
    ]
    if len(keys) > 1:
        keys.sort(key=lambda key: key != SENSES_KEY)
    return [SENSES_KEY] if not keys and SENSES_KEY in groups else keys


def sense_group(doc: Doc) -> SpanGroup | None:
    """The first of those groups, on the Doc's present tokens."""
    keys = sense_keys(doc)
    return SenseView.read(doc, keys[0]).group if keys else None


def _views(doc: Doc, spans_key: str | None) -> Iterator[tuple[SenseView, set[int]]]:
    """Each group, with the tokens for which an earlier one speaks."""
    taken: set[int] = set()
    for key in sense_keys(doc, spans_key):
        view = SenseView.read(doc, key)
        yield view, taken
        taken = taken.union(view.places, view.abstentions)


def viewed_readings(doc: Doc, spans_key: str | None = None) -> list[tuple[SenseView, Reading]]:
    """Each target in the order of the text, with the view that knows its senses' meanings."""
    found = [
        (view, reading)
        for view, taken in _views(doc, spans_key)
        for reading in view.readings
        if not taken or taken.isdisjoint(view.tokens(reading))
    ]
    return sorted(found, key=lambda pair: pair[1].parts[0][0])


def readings(doc: Doc) -> list[Reading]:
    return [reading for _, reading in viewed_readings(doc)]


def viewed_spans(doc: Doc, spans_key: str | None = None) -> list[tuple[SenseView, Span]]:
    """The same for each span."""
    found = [
        (view, view.mentions[place].span(doc))
        for view, taken in _views(doc, spans_key)
        for place, reading in sorted(view.by_place.items())
        if not taken or taken.isdisjoint(view.tokens(reading))
    ]
    return sorted(found, key=lambda pair: pair[1].start)


def meaning(doc: Doc, sense: str) -> Meaning:
    groups = [doc.spans[key] for key in sense_keys(doc)] if sense else []
    for group in groups:
        if found := find_meaning(group, sense):
            return found
    return meaning_in(groups[0], sense) if groups else Meaning()
