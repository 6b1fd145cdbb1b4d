"""Word pieces for the tokens of a Reading."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

from ..lexicon.spelling import plain
from ..targets.reading import PROSE, TITLE, Reading
from .checkpoint import Checkpoint
from .windows import Pieces, TokenPieces

MAX_TOKEN_PIECES = 32
_MAX_TOKEN_CHARACTERS = 4096


class PieceTokenizer:
    def __init__(self, checkpoint: Checkpoint):
        from tokenizers.models import WordPiece
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # A typed "[SEP]" is text.
        sample = self._backend.encode("a")
        inner = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
        self.opening: list[int] = sample.ids[: inner[0]]
        self.closing: list[int] = sample.ids[inner[-1] + 1 :]
        # Models of RoBERTa's family reserve two positions.
        positions = getattr(checkpoint.config, "max_position_embeddings", 512) - 2
        self.max_length: int = min(tokenizer.model_max_length, positions)
        # Other tokenizers put the spaces in their pieces, so they must see the text whole.
        self.ignores_spaces = isinstance(self._backend.model, WordPiece)
        self._word = lru_cache(maxsize=50_000)(self._split_word)

    def text(self, text: str) -> list[int]:
        return self._backend.encode(text, add_special_tokens=False).ids

    def framed(self, text: str, most: int = 128) -> list[int]:
        """A short text as the encoder reads it, cut to at most this many pieces of its own."""
        room = min(most, self.max_length - len(self.opening + self.closing))
        return self.opening + self.text(text)[:room] + self.closing

    def strings(self, ids: list[int]) -> list[str]:
        return [self._backend.id_to_token(i) for i in ids]

    def _split_word(self, word: str, after_space: bool = True) -> tuple[int, ...]:
        word = _printed(word)
        return tuple(self.text(" " * after_space + word)[:MAX_TOKEN_PIECES]) if word else ()

    def pieces(self, reading: Reading, by_token: bool = False) -> list[TokenPieces]:
        """The pieces of each token. White space and hidden markup have no vector.

        by_token (bool): Split each token alone, even if the whole text would give other pieces.
        """
        texts = self._cased(reading)
        joined = self._join_halves(reading, texts)
        if by_token or self.ignores_spaces:
            pieces = self._token_by_token(reading, texts)
        else:
            pieces = self._at_once(reading, texts)
        for last in joined:  # If its halves are two words after all, the second needs a vector.
            if not pieces[last]:
                pieces[last] = Pieces((), range(-1, 0))
        return pieces

    def _cased(self, reading: Reading) -> list[str]:
        """A title's word gets its capital back if the vocabulary takes it for a name."""
        texts = reading.texts.copy()
        for i, style in enumerate(reading.styles if any(reading.styles) else ()):
            if style == TITLE and self._is_likelier(texts[i].title(), texts[i]):
                texts[i] = texts[i].title() if reading.tokens[i].istitle() else texts[i]
        for i in reading.openers:  # A word alone, all in capitals, may be no acronym.
            alone = len(texts) <= 2 and reading.styles[i] == PROSE and texts[i].isupper()
            if alone and self._is_likelier(texts[i].lower(), texts[i]):
                texts[i] = texts[i].lower()
        return texts

    def _is_likelier(self, word: str, other: str) -> bool:
        return len(self._word(word)) == 1 < len(self._word(other))

    def _join_halves(self, reading: Reading, texts: list[str]) -> list[int]:
        """Mend the words that a line's end broke, and return their last tokens."""
        joined = []
        for first, last in reading.hyphenations.items():
            start, rest = reading.halves(first)
            apart = len(self._word(start)) + len(self._word(rest))
            if texts[first] and len(self._word(start + rest)) <= apart:
                texts[first : last + 1] = [start + rest, *[""] * (last - first)]
                joined.append(last)
        return joined

    def _token_by_token(self, reading: Reading, texts: list[str]) -> list[TokenPieces]:
        after_space = [True, *map(bool, reading.spaces)]
        for i, token in enumerate(() if self.ignores_spaces else reading.tokens):
            after_space[i + 1] |= token.isspace()
        pieces: list[TokenPieces] = list(map(self._word, texts, after_space))
        for i, frame in reading.frames.items():
            before, after = map(self._word, frame)
            own = range(len(before), len(before) + len(pieces[i]))
            pieces[i] = _framed((*before, *pieces[i], *after), own)
        return pieces

    def _at_once(self, reading: Reading, texts: list[str]) -> list[TokenPieces]:
        text, words, ends = _lay_out(reading, texts)
        encoding = self._backend.encode(text, add_special_tokens=False)
        ids = encoding.ids
        # A space's piece, whose extent may have been trimmed to nothing, belongs to the next word.
        piece_starts = [start for start, _ in encoding.offsets]
        piece_ends = [max(end, start + 1) for start, end in encoding.offsets]
        pieces: list[TokenPieces] = []
        first = 0
        for (start, end), token_end in zip(words, ends, strict=True):
            last = bisect_left(piece_starts, token_end, first)
            own = range(0)
            if start < end:  # A piece that spans two tokens gives each its vector.
                overlapping = bisect_right(piece_ends, start), bisect_left(piece_starts, end)
                own = range(overlapping[0] - first, overlapping[1] - first)
            pieces.append(_framed(ids[first:last], own))
            first = last
        return pieces


def _printed(text: str) -> str:
    return " ".join(plain(text[:_MAX_TOKEN_CHARACTERS]).split())


def _framed(ids: Sequence[int], own: range) -> TokenPieces:
    ids = tuple(ids[:MAX_TOKEN_PIECES])
    own = range(own.start, min(own.stop, len(ids)))
    return ids if own == range(len(ids)) else Pieces(ids, own)


def _lay_out(reading: Reading, texts: list[str]) -> tuple[str, list[tuple[int, int]], list[int]]:
    """The text as it is seen, with single spaces; each word's extent; and each token's end."""
    parts: list[str] = []
    words, ends = [], []
    size, space = 0, False
    for i, word in enumerate(texts):
        before, after = reading.frames.get(i, ("", ""))
        for part, is_word in ((before, False), (word, True), (after, False)):
            start = size
            space = space or part[:1].isspace()
            if printed := _printed(part) if part else "":
                parts.append(" " * (space and size > 0) + printed)
                size += len(parts[-1])
                space = part[-1].isspace()
            if is_word:
                words.append((start, size))
        ends.append(size)
        space = space or bool(reading.spaces[i]) or reading.tokens[i].isspace()
    return "".join(parts), words, ends
