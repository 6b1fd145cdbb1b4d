"""Windows: the piece sequences that the encoder reads. Every token is owned by exactly one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

CONTEXTS = ("packed", "1sent", "1sent+1sur")

MAX_WINDOW_TOKENS = 1024  # Tokens without pieces take no room in a window, but they take memory.

TokenPieces = Sequence[int]  # A token's piece ids.
Sentence = Sequence[TokenPieces]


class Pieces(tuple[int, ...]):
    """The pieces of a token whose vector is not simply their mean.

    `own` holds the places of those that make its vector. It leaves out punctuation that is glued
    to a word, and it starts at -1 if the piece before also covers this token.
    """

    own: range

    def __new__(cls, ids: Iterable[int], own: range) -> "Pieces":
        pieces = super().__new__(cls, ids)
        pieces.own = own
        return pieces


@dataclass(frozen=True)
class Window:
    ids: list[int]
    start: int  # The first token that the window owns.
    offset: int  # Where that token's pieces begin in `ids`.
    lengths: list[int]  # How many pieces make the vector of each owned token.
    places: list[int] | None = None  # Their places in `ids`, unless they simply follow `offset`.

    @property
    def own(self) -> slice | list[int]:
        """An index for arrays: the pieces of the owned tokens, end to end. One may occur twice."""
        whole = slice(self.offset, self.offset + sum(self.lengths))
        return whole if self.places is None else self.places

    @property
    def own_ids(self) -> list[int]:
        own = self.own
        return self.ids[own] if isinstance(own, slice) else [self.ids[i] for i in own]


def sentences(doc: Doc) -> list[Span]:
    """The Doc's own sentences, or else those of spaCy's sentencizer. The Doc is not changed."""
    if not len(doc):
        return []
    if doc.has_annotation("SENT_START"):
        return list(doc.sents)
    starts = [i for i, first in enumerate(Sentencizer().predict([doc])[0]) if first]
    return [doc[start:end] for start, end in pairwise([*starts, len(doc)])]


def _size(sentence: Sentence) -> int:
    return sum(map(len, sentence))


def _split(sentence: Sentence, room: int) -> Iterator[Sentence]:
    """Cut a sentence that exceeds `room` between tokens, into parts of about equal size."""
    remaining = _size(sentence)
    if remaining <= room and len(sentence) <= MAX_WINDOW_TOKENS:
        yield sentence
        return
    part: list[TokenPieces] = []
    size = 0
    for token in sentence:
        pieces = token if len(token) <= room else token[:room]
        goal = remaining / max(1, -(-remaining // room))
        is_full = pieces and (size >= goal or size + len(pieces) > room)
        if is_full or len(part) == MAX_WINDOW_TOKENS:
            yield part
            part, remaining, size = [], remaining - size, 0
        part.append(pieces)
        size += len(pieces)
    yield part


def _pack(parts: Iterable[Sentence], room: int) -> Iterator[Sentence]:
    pack: list[TokenPieces] = []
    size = 0
    for part in parts:
        if pack and (size + _size(part) > room or len(pack) + len(part) > MAX_WINDOW_TOKENS):
            yield pack
            pack, size = [], 0
        pack += part
        size += _size(part)
    if pack:
        yield pack


def _window(ids: list[int], start: int, offset: int, tokens: Sentence) -> Window:
    if Pieces not in map(type, tokens):
        return Window(ids, start, offset, list(map(len, tokens)))
    owned, first = [], offset
    for token in tokens:
        own = token.own if isinstance(token, Pieces) else range(len(token))
        owned.append([first + i for i in own if first + i >= offset])
        first += len(token)
    return Window(ids, start, offset, list(map(len, owned)), list(chain(*owned)))


def make_windows(
    text: Iterable[Sentence], context: str, size: int, opening: list[int], closing: list[int]
) -> Iterator[Window]:
    """Lay a text's sentences out in windows of at most `size` pieces, special ones included."""
    room = size - len(opening) - len(closing)
    parts: Iterable[Sentence] = (part for sentence in text for part in _split(sentence, room))
    units = list(_pack(parts, room) if context == "packed" else parts)
    start = 0
    for i, unit in enumerate(units):
        own = list(chain(*unit))
        before: list[int] = []
        after: list[int] = []
        spare = room - len(own) - 2 * len(closing)
        if context == "1sent+1sur" and spare > 0:
            left = list(chain(*units[i - 1])) if i else []
            right = list(chain(*units[i + 1])) if i + 1 < len(units) else []
            from_left = min(len(left), max(spare // 2, spare - len(right)))
            left, right = left[len(left) - from_left :], right[: spare - from_left]
            before = left + closing if left else []
            after = closing + right if right else []
        ids = [*opening, *before, *own, *after, *closing]
        yield _window(ids, start, len(opening) + len(before), unit)
        start += len(unit)
