"""A passage's words: its tokens without white space and markup, with broken words made whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .reading import Reading

_BARRIER = ";"  # Stands where no expression may go on. It is no token.
_LONGEST_JOIN = 3  # Tokens after a broken word's first.


@dataclass
class Words:
    reading: Reading
    texts: list[str] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)  # The Doc's index of each one's first token.
    lasts: dict[int, int] = field(default_factory=dict)  # By its first, that of a joined word.

    @classmethod
    def of(cls, reading: Reading, start: int, end: int, is_word: Callable[[str], bool]) -> "Words":
        """The words that begin in the tokens from `start` to `end`."""
        words = cls(reading)
        skip_to, stopped = start, False
        for i in range(max(0, start - _LONGEST_JOIN), end):
            text, last = reading.words[i], reading.cuts.get(i, i)
            if i in reading.hyphenations and (whole := _mended(*reading.halves(i), is_word)):
                text, last = whole, reading.hyphenations[i]
            stopped = stopped or i in reading.stops
            if text and i >= skip_to:
                if stopped and words.texts:
                    words.texts.append(_BARRIER)
                    words.firsts.append(i)
                words.texts.append(text)
                words.firsts.append(i)
                stopped = False
            if last > i:
                words.lasts[i], skip_to = last, max(start, last + 1)
        return words

    def tokens(self, first: int, offsets: Sequence[int]) -> tuple[int, ...]:
        """The tokens of some words, and any white space between neighbours."""
        if len(offsets) == 1 and not self.lasts:
            return (self.firsts[first],)
        tokens: list[int] = []
        for start in (self.firsts[first + offset] for offset in offsets):
            between = range(tokens[-1] + 1, start) if tokens else ()
            if all(self.reading.tokens[i].isspace() for i in between):
                tokens += between
            tokens += range(start, self.lasts.get(start, start) + 1)
        return tuple(tokens)


def _mended(start: str, rest: str, is_word: Callable[[str], bool]) -> str:
    """The word that a line's end broke, or "" if the hyphen joins two words of their own."""
    whole = start + rest
    is_compound = is_word(f"{start}-{rest}") or (is_word(start) and is_word(rest))
    return whole if is_word(whole) or not is_compound else ""
