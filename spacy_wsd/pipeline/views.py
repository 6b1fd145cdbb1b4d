"""A span group indexed by token. The index is kept while the Doc and the group stay the same."""

from collections.abc import Container
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, SpanGroup, Token

from ..errors import WSDError
from ..targets.target import SPANS_VERSION
from .anchoring import Mention, TokenBounds, anchor, realign, stored_mentions

_VERSIONS = tuple(range(1, SPANS_VERSION + 1))
_SPANS_COMPARED_PER_READ = 32


def require_known_version(group: SpanGroup) -> None:
    if (version := group.attrs.get("version", 1)) not in _VERSIONS:
        raise WSDError(
            f"doc.spans[{group.name!r}] has format {version!r}, and this spacy-wsd reads up to "
            f"{SPANS_VERSION}. Upgrade spacy-wsd, or run the pipeline on the Doc again."
        )


class View:
    _kept: ClassVar[WeakKeyDictionary[Doc, dict[str, Any]]] = WeakKeyDictionary()

    def __init__(self, group: SpanGroup):
        require_known_version(group)
        self.group = group
        self.bounds = TokenBounds(group.doc)
        self.mentions = realign(group, self.bounds)
        self.places: dict[int, list[int]] = {}  # From a token to its spans' places in the group.
        for place, mention in enumerate(self.mentions):
            for i in range(mention.start, mention.end):
                self.places.setdefault(i, []).append(place)
        self._interpret()
        self._state = (len(group.doc), len(group), group.attrs.get("version"))
        self._edits = getattr(group, "edits", None)  # A plain group counts none.
        self._stored = stored_mentions(group) if self._edits is None else []
        self._unchecked = 0

    def _interpret(self) -> None:
        """A subclass's own indexing, which may change the group."""

    @classmethod
    def read(cls, doc: Doc, key: str) -> Self:
        """A new view of `doc.spans[key]`."""
        kept = cls._kept.setdefault(doc, {})
        kept.pop(key, None)
        view = kept[key] = cls(anchor(doc, key))
        return view

    @classmethod
    def at(cls, token: Token, key: str) -> Self:
        """A view that is right for this token, in constant time unless something has changed."""
        doc = token.doc
        kept = cls._kept.get(doc)
        view = kept and kept.get(key)
        if type(view) is cls and view.group is doc.spans.data[key] and view._holds(token):
            return view
        del view  # It holds the group, which `anchor` would take for another's hold.
        return cls.read(doc, key)

    def _holds(self, token: Token) -> bool:
        group, bounds, i = self.group, self.bounds, token.i
        return (
            (len(token.doc), len(group), group.attrs.get("version")) == self._state
            and token.idx == bounds.starts[i]
            and token.idx + len(token) == bounds.ends[i]
            and getattr(group, "edits", None) == self._edits
            and (self._edits is not None or self._seems_unedited(i))
        )

    def _seems_unedited(self, i: int) -> bool:
        """Comparing all of a plain group at every read would take quadratic time."""
        if places := self.places.get(i):
            try:
                if any(Mention.of(self.group[place]) != self._stored[place] for place in places):
                    return False
            except IndexError:
                return False
        self._unchecked += 1 if places else _SPANS_COMPARED_PER_READ
        if self._unchecked < len(self._stored):
            return True
        self._unchecked = 0
        return stored_mentions(self.group) == self._stored

    def place_at(self, i: int, settled: Container[int] = ()) -> int | None:
        """The place of the span that speaks for a token: the first one that covers it.

        A token merged from words that differ has none. `settled` spans are known not to be that.
        """
        places = self.places.get(i)
        if not places or len(places) == 1:
            return places[0] if places else None
        start, end = self.bounds.starts[i], self.bounds.ends[i]
        here = [self.mentions[place] for place in places]
        for place, first in zip(places, here, strict=True):
            if first.start_char <= start and end <= first.end_char:
                alone = all(m.kb_id == first.kb_id for m in here if m.extent == first.extent)
                return place if alone or place in settled else None
        firsts = {mention.extent: (mention.label, mention.kb_id) for mention in reversed(here)}
        return places[0] if len(set(firsts.values())) == 1 else None
