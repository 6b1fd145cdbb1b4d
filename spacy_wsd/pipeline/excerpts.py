"""A span as a Doc of its own. spaCy's `Span.as_doc` drops all span groups, and has no hook."""

from typing import Any

from spacy.tokens import Doc, Span

from ..targets.target import CONCEPTS_KEY, SENSES_KEY
from .anchoring import AnchoredGroup, Mention
from .annotations import sense_keys
from .readings import SenseView
from .views import View


def _moved(mention: Mention, span: Span) -> Mention:
    tokens = (mention.start - span.start, mention.end - span.start)
    return Mention(*mention[:3], *tokens, *(char - span.start_char for char in mention.extent))


def _predictions(view: SenseView, span: Span, places: list[int]) -> dict[str, Any]:
    found = [view.by_place[place] for place in places]
    found += [reading for token in span for reading in view.abstentions.get(token.i, ())]
    rows, confidences = [], []
    for reading in {id(reading): reading for reading in found}.values():
        parts = [
            (start - span.start_char, end - span.start_char)
            for start, end in reading.parts
            if span.start_char <= start and end <= span.end_char
        ]
        if parts and reading.predicted:
            rows.append((parts, reading.lexelt, reading.sense, reading.candidates))
            confidences.append(reading.confidence)
    return {"readings": rows, "confidences": confidences}


def _copy_group(view: View, span: Span, doc: Doc) -> AnchoredGroup:
    touched = sorted({place for token in span for place in view.places.get(token.i, ())})
    places = [
        place
        for place in touched
        if span.start <= view.mentions[place].start and view.mentions[place].end <= span.end
    ]
    mentions = [_moved(view.mentions[place], span) for place in places]
    attrs = dict(view.group.attrs)
    names = {doc.vocab.strings[code] for m in mentions for code in (m.label, m.kb_id)}
    if isinstance(view, SenseView) and "readings" in attrs:
        attrs |= _predictions(view, span, places)
        names.update(sense for *_, candidates in attrs["readings"] for sense, _ in candidates)
    for table in {"meanings", "details", "vectors"} & attrs.keys():
        attrs[table] = {name: attrs[table][name] for name in sorted(names) if name in attrs[table]}
    return AnchoredGroup.from_mentions(doc, view.group.name, attrs, mentions)


def as_doc(span: Span, *, copy_user_data: bool = False) -> Doc:
    """`span.as_doc()` with the senses, probabilities and concepts of the words inside it."""
    doc = span.as_doc(copy_user_data=copy_user_data)
    kinds = dict.fromkeys([*sense_keys(span.doc), SENSES_KEY], SenseView) | {CONCEPTS_KEY: View}
    for key in span.doc.spans:
        if key in kinds and len(span):
            *_, view = (kinds[key].at(token, key) for token in span)  # Right for all of them.
            doc.spans[key] = _copy_group(view, span, doc)
    return doc
