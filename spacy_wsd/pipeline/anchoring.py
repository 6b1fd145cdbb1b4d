"""Span groups that stay on their words when a Doc's tokens are merged or split.

spaCy's retokenizer leaves span groups alone. Their token indices then point at other words or past
the Doc's end, but their character offsets are still right, so the spans are placed again by those.
"""

import struct
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

_SERIALIZED_SPAN = struct.Struct(">QQQllll")  # A Mention's fields, as a DocBin holds them.


class Mention(NamedTuple):
    """A span as plain data. Inside a merged token, its characters are those of its own words."""

    id: int
    kb_id: int
    label: int
    start: int
    end: int
    start_char: int
    end_char: int

    @classmethod
    def of(cls, span: Span) -> "Mention":
        place = (span.start, span.end, span.start_char, span.end_char)
        return cls(span.id, span.kb_id, span.label, *place)

    @property
    def extent(self) -> tuple[int, int]:
        return self.start_char, self.end_char

    def span(self, doc: Doc) -> Span:
        return Span(doc, self.start, self.end, self.label, kb_id=self.kb_id, span_id=self.id)


class TokenBounds:
    """Where each token of a Doc starts and ends, in characters."""

    def __init__(self, doc: Doc):
        starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()

    def covering(self, start_char: int, end_char: int) -> range:
        first = bisect_right(self.ends, start_char)
        return range(first, bisect_left(self.starts, end_char) if start_char < end_char else first)


def stored_mentions(group: SpanGroup) -> list[Mention]:
    """The spans as spaCy holds them, which may be out of date."""
    with suppress(IndexError):
        return [Mention.of(SpanGroup.__getitem__(group, i)) for i in range(len(group))]
    # spaCy refuses to give out a span that lies past the Doc's end, but it does serialize it.
    packed = srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]
    return [Mention._make(_SERIALIZED_SPAN.unpack(span)) for span in packed]


def realign(group: SpanGroup, bounds: TokenBounds | None = None) -> list[Mention]:
    """Put each span on the tokens that now hold its words, and return them all."""
    doc = group.doc
    bounds = bounds or TokenBounds(doc)
    own_extents = defaultdict(list)
    for label, start_char, end_char, *own in group.attrs.pop("widened", ()):
        own_extents[label, start_char, end_char].append(own)
    mentions = []
    for place, stored in enumerate(stored_mentions(group)):
        own = own_extents.get((stored.label, *stored.extent)) if own_extents else None
        extent = own.pop(0) if own else stored.extent
        tokens = bounds.covering(*extent)
        mention = Mention(*stored[:3], tokens.start, tokens.stop, *extent)
        if mention != stored or (tokens and not _fills_tokens(mention, bounds)):
            _put(group, place, mention, doc)
        mentions.append(mention)
    return mentions


def _fills_tokens(mention: Mention, bounds: TokenBounds) -> bool:
    return mention.extent == (bounds.starts[mention.start], bounds.ends[mention.end - 1])


def _put(group: SpanGroup, place: int, mention: Mention, doc: Doc) -> None:
    span = mention.span(doc)
    SpanGroup.__setitem__(group, place, span)  # type: ignore[index]
    if (span.start_char, span.end_char) != mention.extent:
        # A span must cover whole tokens. Its own extent is noted, for a later split.
        row = [span.label, span.start_char, span.end_char, *mention.extent]
        group.attrs.setdefault("widened", []).append(row)


def _fits(span: Span) -> bool:
    if not len(span):
        return True
    last = span[-1]
    return (span[0].idx, last.idx + len(last)) == (span.start_char, span.end_char)


class AnchoredGroup(SpanGroup):
    """A span group that realigns itself when it is read or stored, and counts its edits."""

    edits = 0

    @classmethod
    def from_mentions(
        cls, doc: Doc, name: str, attrs: Mapping[str, Any], mentions: Iterable[Mention]
    ) -> "AnchoredGroup":
        group = cls(doc, name=name, attrs=dict(attrs))
        group.attrs.pop("widened", None)
        for place, mention in enumerate(mentions):
            group.append(doc[:0])
            _put(group, place, mention, doc)
        return group

    def __getitem__(self, i: int) -> Span:
        with suppress(IndexError):
            if _fits(span := super().__getitem__(i)):
                return span
        realign(self)
        return super().__getitem__(i)

    def __setitem__(self, i: int, span: Span) -> None:
        super().__setitem__(i, span)  # type: ignore[misc]
        self.edits += 1

    def __delitem__(self, i: int) -> None:
        # spaCy 3.8's own method removes the span before the one that is asked for.
        spans, attrs = list(self), self.attrs
        del spans[i]
        self.from_bytes(SpanGroup(self.doc, name=self.name, spans=spans).to_bytes())
        self.attrs = attrs

    def copy(self, doc: Doc | None = None) -> "AnchoredGroup":
        plain = super().copy(doc)
        return AnchoredGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def to_bytes(self) -> bytes:
        realign(self)
        return super().to_bytes()

    def from_bytes(self, bytes_data: bytes) -> "AnchoredGroup":
        super().from_bytes(bytes_data)
        self.edits += 1
        return self


def anchor(doc: Doc, key: str) -> SpanGroup:
    """`doc.spans[key]`, made an AnchoredGroup if it is a plain one, as in a Doc that was loaded.

    A group that other code holds stays, since that code's edits to it must still reach the Doc.
    """
    groups = doc.spans.data
    # Two references are the dictionary's and the argument's.
    if type(groups[key]) is SpanGroup and sys.getrefcount(groups[key]) <= 2:
        plain = groups[key]
        try:
            spans = list(plain)
        except IndexError:
            spans = [mention.span(doc) for mention in realign(plain)]
        groups[key] = AnchoredGroup(doc, name=plain.name, attrs=plain.attrs, spans=spans)
    return groups[key]
