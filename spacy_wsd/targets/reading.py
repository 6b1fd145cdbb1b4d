"""A Doc as a reader sees it, token by token. The encoder and the suggester both start from this."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from ..lexicon.languages import rules_for
from ..lexicon.spelling import plain
from .markup import BREAK, HIDDEN, OPAQUE, STOP, mask_markup

# What the capitals of a sentence say. In the last three, they do not tell names from other words.
PROSE, TITLE, SHOUTED, LOWER_CASE = range(4)

_SEPARATOR = re.compile(
    rf'[\s;:!?,()\[\]{{}}"\u201c\u201d\u2013\u2014\u2026*|<>{BREAK}{STOP}{OPAQUE}]|--+|\.\.+'
)
_AFTER_MARKUP = re.compile(rf"{_SEPARATOR.pattern}|(?<=[a-z]{{3}})\.(?![a-z])")
_HAS_A_WORD = re.compile(r"[A-Za-z]{2}")
_BREAKS = re.compile(f"[{BREAK}{STOP}]")
_AS_READ = str.maketrans({BREAK: " ", STOP: ". "})
_SENTENCE_ENDS = frozenset(".!?")
_LINE_END_HYPHENS = ("-", "\u00ad", "\u2010")
_FEWEST_TITLE_WORDS = 3


class _Token(NamedTuple):
    before: str
    text: str
    after: str
    word: str


@lru_cache(maxsize=20_000)
def _read_token(seen: str, prose: str, lang: str) -> _Token:
    """Tell a token's word from what is glued to it. Of several, it is the first with content."""
    separator = _AFTER_MARKUP if HIDDEN in seen or _BREAKS.search(seen) else _SEPARATOR
    seen, prose = seen.replace(HIDDEN, ""), prose.replace(HIDDEN, "")
    chunks = [chunk for chunk in separator.split(prose) if _HAS_A_WORD.search(chunk)]
    if chunks:
        function_words = rules_for(lang).function_words
        word = next((c for c in chunks if c.lower() not in function_words), chunks[0])
    else:
        word = next((chunk.strip() for chunk in _BREAKS.split(prose) if plain(chunk).strip()), "")
    start = prose.find(word)
    end = start + len(word)
    return _Token(seen[:start], seen[start:end], seen[end:], OPAQUE if OPAQUE in word else word)


class Reading:
    """
    tokens, spaces: The Doc's own.
    texts: What is seen of each token's word. It is "" for white space and hidden markup.
    frames: What else is seen of some tokens, before and after their text.
    words: Each token's word as it is looked up. It is OPAQUE for code and addresses.
    stops: The tokens that no expression reaches from the left.
    cuts: The first and last token of each word that the tokenizer has cut.
    hyphenations: The same for each word that the end of a line may have broken.
    styles: For each token, what the capitals of its sentence say.
    openers: The first token with a letter in each sentence.
    """

    def __init__(self, doc: Doc):
        self.rules = rules_for(doc.lang_)
        strings = doc.vocab.strings
        orths, spaces = numpy.asarray(doc.to_array([ORTH, SPACY])).reshape(-1, 2).T.tolist()
        self.tokens: list[str] = [strings[orth] for orth in orths]
        self.spaces: list[int] = spaces
        self.texts, self.words = self.tokens.copy(), self.tokens.copy()
        self.frames: dict[int, tuple[str, str]] = {}
        self.stops: set[int] = set()
        self.cuts: dict[int, int] = {}
        self.hyphenations: dict[int, int] = {}
        self.styles = [PROSE] * len(doc)
        self.openers: set[int] = set()
        self._sentence_starts: set[int] = set()
        self._read_tokens(doc.lang_)
        self._join_words()
        self._read_capitals()

    def _read_tokens(self, lang: str) -> None:
        spaced = [text + " " * space for text, space in zip(self.tokens, self.spaces, strict=True)]
        seen, prose = mask_markup("".join(spaced))
        starts = accumulate(map(len, spaced), initial=0)
        for i, (token, start) in enumerate(zip(self.tokens, starts, strict=False)):
            if token.isalpha() and prose.startswith(token, start):
                continue
            own = slice(start, start + len(token))
            before, text, after, word = _read_token(seen[own], prose[own], lang)
            self.texts[i], self.words[i] = text, word
            if before or after:
                self.frames[i] = before.translate(_AS_READ), after.translate(_AS_READ)
            for place, side in ((i, before), (i + 1, after)):
                if side and plain(side).strip():
                    self.stops.add(place)
                    if _BREAKS.search(side) or not _SENTENCE_ENDS.isdisjoint(side):
                        self._sentence_starts.add(place)
            if _SENTENCE_ENDS.issuperset(word or "x"):
                self._sentence_starts.add(i + 1)

    def _join_words(self) -> None:
        words, rules = self.words, self.rules
        for i in range(1, len(words)):
            previous, word = words[i - 1], words[i]
            if previous.endswith(_LINE_END_HYPHENS):
                self._note_hyphenation(i - 1)
            elif self.spaces[i - 1] or not previous.isalpha():
                continue
            elif word in ("'", "\u2019") and previous.endswith("in"):
                words[i - 1], words[i] = f"{previous}'", ""  # "raisin'" may be a verb.
            elif word in rules.clitics and (previous + word).lower() in rules.cut_words:
                self.cuts[i - 1] = i
                self.texts[i - 1] = words[i - 1] = previous + word
                self.texts[i] = words[i] = ""
            elif word in rules.clitics:
                words[i] = rules.clitics[word]

    def _note_hyphenation(self, hyphen: int) -> None:
        words = self.words
        # The hyphen is a token of its own for some tokenizers.
        first = hyphen - 1 if len(words[hyphen]) == 1 else hyphen
        last = hyphen + 1 + self.tokens[hyphen + 1].isspace()
        if first < 0 or last >= len(words) or (first < hyphen and self.spaces[first]):
            return
        is_broken = last > hyphen + 1 or (
            self.spaces[hyphen] and words[last] not in self.rules.coordinators
        )
        start, rest = words[first].rstrip("".join(_LINE_END_HYPHENS)), words[last]
        fits = start.isalpha() and rest.isalpha() and (rest.islower() or (start + rest).isupper())
        if is_broken and fits and self.stops.isdisjoint(range(first + 1, last + 1)):
            self.hyphenations[first] = last

    def halves(self, first: int) -> tuple[str, str]:
        """The two parts of one of the `hyphenations`, without the hyphen."""
        start = self.words[first].rstrip("".join(_LINE_END_HYPHENS))
        return start, self.words[self.hyphenations[first]]

    def _sentences(self) -> Iterator[list[int]]:
        """The tokens that start with a letter, by sentence. A line that is a title is one too."""
        sentence: list[int] = []
        new_line, tested = False, False
        for i, word in enumerate(self.words):
            if i in self._sentence_starts and sentence:
                yield sentence
                sentence, tested = [], False
            if not word:
                new_line = new_line or "\n" in self.tokens[i]
            elif word[0].isalpha():
                if new_line and sentence and not tested:
                    tested = True
                    if word[0].isupper() and self._style(sentence) in (TITLE, SHOUTED):
                        yield sentence
                        sentence, tested = [], False
                sentence.append(i)
                new_line = False
        if sentence:
            yield sentence

    def _style(self, sentence: list[int]) -> int:
        words = [self.words[i] for i in sentence]
        letters = "".join(words)
        if letters.islower():
            return LOWER_CASE
        if letters.isupper():
            ends = self.words[sentence[-1] + 1 : sentence[-1] + 2] == ["!"]
            return SHOUTED if len(words) > 1 or ends else PROSE
        small = []
        for i, word in zip(sentence, words, strict=True):
            if word.islower() and (self.spaces[i - 1] or not i or not self.words[i - 1]):
                if word not in self.rules.minor_words:
                    return PROSE
                small.append(word)
        # "To John and Mary in Paris." is a sentence.
        if small and self.words[sentence[-1] + 1 : sentence[-1] + 2] == ["."]:
            return PROSE
        capitalized = sum(word.istitle() for word in words)
        return TITLE if capitalized >= _FEWEST_TITLE_WORDS else PROSE

    def _read_capitals(self) -> None:
        """Put titles and shouted sentences in sentence case and in lower case."""
        for sentence in self._sentences():
            self.openers.add(sentence[0])
            style = self._style(sentence)
            if style == PROSE:
                continue
            for i in range(sentence[0], sentence[-1] + 1):
                self.styles[i] = style
                text = self.texts[i]
                titled = style == TITLE and i > sentence[0] and text.istitle() and text != "I"
                if titled or style == SHOUTED:
                    self.texts[i], self.words[i] = text.lower(), self.words[i].lower()
