"""Windows: the piece sequences that the encoder reads. Every token is owned by exactly one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

CONTEXTS = ("packed", "1sent", "1sent+1sur")

Sentence = Sequence[Sequence[int]]  # The piece ids of each token.


@dataclass(frozen=True)
class Window:
    ids: list[int]
    start: int  # The first token that the window owns.
    offset: int  # Where that token's pieces begin in `ids`.
    lengths: list[int]  # The number of pieces of each owned token.

    @property
    def own(self) -> slice:
        return slice(self.offset, self.offset + sum(self.lengths))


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
    if remaining <= room:
        yield sentence
        return
    part: list[Sequence[int]] = []
    size = 0
    for token in sentence:
        pieces = token[:room]
        goal = remaining / -(-remaining // room)
        if pieces and (size >= goal or size + len(pieces) > room):
            yield part
            part, remaining, size = [], remaining - size, 0
        part.append(pieces)
        size += len(pieces)
    yield part


def _pack(parts: Iterable[Sentence], room: int) -> Iterator[Sentence]:
    pack: list[Sequence[int]] = []
    size = 0
    for part in parts:
        if pack and size + _size(part) > room:
            yield pack
            pack, size = [], 0
        pack += part
        size += _size(part)
    if pack:
        yield pack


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
        yield Window(ids, start, len(opening) + len(before), [len(token) for token in unit])
        start += len(unit)
