"""A page as tokens, with a hash of every run of tokens that could be a name."""

import re
from typing import NamedTuple

import numpy
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...layers.block import Array
from ...lexicon.lexelts import split_lexelt
from ...lexicon.morphology import Morphology
from ...pretrained import shipped_inventory
from ..spelling import HASH_FACTOR, MAX_NAME_TOKENS, TOKEN, can_be_matched, stop_words

_SPLITTER = re.compile(f"({TOKEN.pattern})")
_KEPT_WORDS = 400_000

# What is known of a word by itself.
_WORD = numpy.dtype(
    [
        ("surface", "uint64"),
        ("lemma", "uint64"),  # A plural noun's singular.
        ("small", "uint64"),  # These two are for when its capital may be only a sentence's.
        ("small_lemma", "uint64"),
        ("monosemous", "int32"),
        ("is_name", bool),
        ("can_be_matched", bool),
        ("ends_sentence", bool),
    ]
)


class PageText(NamedTuple):
    starts: Array  # (tokens,): in characters.
    ends: Array
    surface: Array  # (MAX_NAME_TOKENS, tokens): the hash of the run of each length from each token.
    lemmatized: Array  # The same with the last token as its lemma, and no sentence's capital.
    is_name: Array  # (tokens,): whether it has a capital, and is no function word.
    can_be_matched: Array  # (tokens,): whether it can be a name by itself.
    monosemous: Array  # (tokens,): the only synset of a verb, adjective or adverb, or -1.


def _runs(inner: Array, last: Array) -> Array:
    runs = numpy.zeros((MAX_NAME_TOKENS, len(inner)), "uint64")
    prefixes = numpy.zeros(len(inner), "uint64")
    for n in range(min(MAX_NAME_TOKENS, len(inner))):
        prefixes = prefixes[: len(inner) - n] * numpy.uint64(HASH_FACTOR)
        runs[n, : len(prefixes)] = prefixes + last[n:]
        prefixes += inner[n:]
    return runs


class PageReader:
    """Lemmas and monosemous words come from WordNet, so other languages have none."""

    def __init__(self, lang: str):
        self._lang, self._stop_words = lang, stop_words(lang)
        self._morphology = Morphology(shipped_inventory()) if lang == "en" else None
        self._numbers: dict[str, int] = {}
        self._words = numpy.empty(0, _WORD)

    def _singular(self, lower: str) -> str:
        """Of a plural that is no noun itself, as "arms" and "physics" are."""
        morphology = self._morphology
        if not morphology or lower in self._stop_words or morphology.spelled(lower, "n"):
            return lower
        stems = (stem for stem in morphology.stems(lower, "n") if morphology.spelled(stem, "n"))
        return next(stems, lower)

    def _only_synset(self, word: str) -> int:
        if not (self._morphology and word.isalpha()) or word in self._stop_words:
            return -1
        inventory, lexelts = shipped_inventory(), self._morphology.lexelts(word)
        if len(lexelts) != 1 or split_lexelt(lexelts[0][0])[1] == "n":
            return -1
        senses = inventory.candidates(lexelts[0][0])
        return int(inventory.sense_synsets[senses[0]]) if len(senses) == 1 else -1

    def _analyse(self, word: str) -> tuple[int, ...]:
        lower = word.lower()
        singular = self._singular(lower)
        small = (lower, singular) if word.istitle() or word.islower() else (word, word)
        return (
            *map(hash_string, (word, singular if word.islower() else word, *small)),
            self._only_synset(word) if word.islower() else -1,
            word[0].isupper() and lower not in self._stop_words,
            can_be_matched(word, self._lang),
            word in ".!?\n",
        )

    def _look_up(self, tokens: list[str]) -> Array:
        if len(self._numbers) > _KEPT_WORDS:
            self._numbers.clear()
        new, known = list(set(tokens).difference(self._numbers)), len(self._numbers)
        if known + len(new) > len(self._words):
            self._words = numpy.resize(self._words, 2 * (known + len(new)))
        self._words[known : known + len(new)] = list(map(self._analyse, new))
        self._numbers.update(zip(new, range(known, known + len(new)), strict=True))
        return self._words.take(numpy.fromiter(map(self._numbers.get, tokens), int, len(tokens)))

    def __call__(self, text: str) -> PageText:
        parts = _SPLITTER.split(text)  # Gaps and tokens in turn.
        borders = numpy.fromiter(map(len, parts), "int32", len(parts)).cumsum()
        words = self._look_up(parts[1::2])
        opens = numpy.concatenate([[True], words["ends_sentence"]])[:-1]
        surface = numpy.ascontiguousarray(words["surface"])
        inner = numpy.where(opens, words["small"], surface)
        last = numpy.where(opens, words["small_lemma"], words["lemma"])
        return PageText(
            borders[:-1:2],
            borders[1::2],
            _runs(surface, surface),
            _runs(inner, last),
            words["is_name"],
            words["can_be_matched"],
            words["monosemous"],
        )
