"""The lexelts that words of a language other than English can be."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.inventory import Inventory
from ..lexicon.languages import lemmatized
from ..lexicon.lexelts import split_lexelt
from ..lexicon.spelling import lookup_form, plain

_PARTS = re.compile(r"[^\s_\-']+'?")
_SHORTEST_HEAD, _SHORTEST_MODIFIER, _LONGEST_WORD = 4, 3, 60
_LONGEST_UNSPACED = 8  # Characters of a token that is taken for one compound.
# How far a reading is trusted, beside the word's own spelling and its lemma.
_REGULAR, _OTHER_LEMMA, _UNACCENTED, _HEAD = 0.8, 0.9, 0.8, 0.5


class Match(NamedTuple):
    lexelt: str
    trust: float = 1.0


def parts_of(text: str) -> tuple[str, ...]:
    """The same for "chef d'État", "chef_d'état" and "chef-d'état"."""
    # Romanian is typed with cedillas too, and Russian without its dots.
    text = plain(text).lower().replace("ş", "ș").replace("ţ", "ț").replace("ё", "е")
    return tuple(_PARTS.findall(text))


class LemmaFinder:
    def __init__(self, inventory: Inventory):
        self.lang = inventory.lang
        self.is_unspaced = self.lang in lemmatized.UNSPACED
        self._function_words = {"_".join(parts_of(w)) for w in lemmatized.function_words(self.lang)}
        self._lexelts: dict[str, list[str]] = defaultdict(list)
        self._unaccented: dict[str, list[str]] = defaultdict(list)
        self._openings: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for lexelt in inventory.lexelts:
            lemma = split_lexelt(lexelt)[0]
            parts = (lemma,) if lemma.isascii() and lemma.isalpha() else parts_of(lemma)
            key = self._key(parts)
            if key not in self._lexelts and len(parts) > 1:
                self._openings[parts[0]].append(parts)
            self._lexelts[key].append(lexelt)
            if not (key.isascii() or self.is_unspaced):
                self._unaccented[lookup_form(key)].append(lexelt)
        self._stems = lemmatized.japanese_stems(inventory.lexelts) if self.lang == "ja" else {}
        self.matches = lru_cache(maxsize=50_000)(self._match)
        self._expressions = lru_cache(maxsize=20_000)(self._index_expressions)

    def _key(self, parts: Sequence[str]) -> str:
        return ("" if self.is_unspaced else "_").join(parts)

    def is_function_word(self, text: str) -> bool:
        return self._key(parts_of(text)) in self._function_words

    def is_word(self, text: str) -> bool:
        return self.is_function_word(text) or bool(self.listed(text))

    def listed(self, text: str) -> Sequence[str]:
        """The lexelts that are spelled so, or in Japanese have this stem."""
        key = self._key(parts_of(text))
        return [*self._lexelts.get(key, ()), *self._stems.get(key, ())]

    def _lemma(self, word: str) -> str:
        return word if self.is_unspaced else lemmatized.lemma_of(word, self.lang)

    def _readings(self, text: str) -> Iterator[Match]:
        lemma = self._lemma(text)
        spellings = [(text, 1.0), (lemma, 1.0), (self._lemma(text.lower()), _OTHER_LEMMA)]
        for spelling, trust in (*spellings, (self._lemma(lemma), _OTHER_LEMMA)):
            yield from (Match(lexelt, trust) for lexelt in self.listed(spelling))
        for stem, pos in lemmatized.regular_lemmas(text.lower(), self.lang):
            yield from (Match(x, _REGULAR) for x in self.listed(stem) if x.endswith(f".{pos}"))

    def _guesses(self, text: str) -> Iterator[Match]:
        for spelling in (text, self._lemma(text)):
            bare = lookup_form(spelling)
            for lexelt in (*self._unaccented.get(bare, ()), *self._lexelts.get(bare, ())):
                yield Match(lexelt, _UNACCENTED)

    def _head(self, text: str) -> list[Match]:
        """The longest known noun that ends a compound."""
        if self.is_unspaced:
            starts = range(1, len(text) - 1 if len(text) <= _LONGEST_UNSPACED else 0)
        else:
            starts = range(_SHORTEST_MODIFIER, len(text) - _SHORTEST_HEAD + 1)
        for start in starts if self.lang in lemmatized.COMPOUNDING else ():
            found = self._readings(text[start:].capitalize() if self.lang == "de" else text[start:])
            if nouns := [Match(x, _HEAD) for x, _ in found if x.endswith(".n")]:
                return nouns
        return []

    def _match(self, text: str, given_lemma: str = "") -> tuple[Match, ...]:
        """given_lemma (str): From the pipeline's own lemmatizer, which has seen the context."""
        if len(text) > _LONGEST_WORD or not any(map(str.isalpha, text)):
            return ()
        found = [Match(lexelt) for lexelt in self.listed(given_lemma)] if given_lemma else []
        found = found or list(self._readings(text)) or list(self._guesses(text)) or self._head(text)
        trusts: dict[str, float] = {}
        for lexelt, trust in found:
            trusts[lexelt] = max(trust, trusts.get(lexelt, 0))
        return tuple(map(Match._make, trusts.items()))

    def locate(self, lexelt: str, words: Sequence[str]) -> tuple[int, ...]:
        """The first and shortest run of these words that can be the lexelt."""
        for length in range(1, min(len(lexelt), _LONGEST_UNSPACED)):
            for first in range(len(words) - length + 1):
                text = ("" if self.is_unspaced else " ").join(words[first : first + length])
                if any(x == lexelt and trust > _HEAD for x, trust in self.matches(text)):
                    return tuple(range(first, first + length))
        return ()

    def _forms(self, part: str) -> set[str]:
        regular = lemmatized.regular_lemmas(part, self.lang)
        return {part, self._lemma(part), *(stem for stem, pos in regular if pos != "v")}

    def _index_expressions(self, opening: str) -> dict[str, list[tuple[str, ...]]]:
        """Those that start with a word, by the lemma of their second."""
        index = defaultdict(list)
        for parts in self._openings[opening]:
            index[self._lemma(parts[1])].append(parts)
        return dict(index)

    def expressions(self, parts: Sequence[str], first: int) -> Iterator[tuple[int, str]]:
        """The length and lexelt of each expression that starts at a word. Any may be inflected."""
        if first + 1 >= len(parts):
            return
        for opening in sorted(self._forms(parts[first]) & self._openings.keys()):
            index = self._expressions(opening)
            seconds = sorted(self._forms(parts[first + 1]) & index.keys())
            for wanted in (wanted for second in seconds for wanted in index[second]):
                written = parts[first + 1 : first + len(wanted)]
                if len(written) == len(wanted) - 1 and all(map(self._fits, written, wanted[1:])):
                    yield from ((len(wanted), x) for x in self._lexelts[self._key(wanted)])

    def _fits(self, written: str, wanted: str) -> bool:
        if written in self._function_words or wanted in self._function_words:
            return written == wanted
        return not self._forms(written).isdisjoint((wanted, self._lemma(wanted)))
