"""A page as tokens, with a hash of every run of tokens that could be a name."""

from functools import lru_cache
from typing import NamedTuple

import numpy
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...layers.block import Array
from ...lexicon.lexelts import split_lexelt
from ...lexicon.morphology import Morphology
from ...pretrained import shipped_inventory
from ..spelling import HASH_FACTOR, MAX_NAME_TOKENS, TOKEN, stop_words

_OPENERS = frozenset(".!?\n")


class PageText(NamedTuple):
    starts: Array  # (tokens,): in characters.
    ends: Array
    surface: Array  # (MAX_NAME_TOKENS, tokens): the hash of the run of each length from each token.
    lemmatized: Array  # The same with the last token as its lemma, and no sentence's capital.
    is_name: Array  # (tokens,): whether it has a capital, and is no function word.
    monosemous: Array  # (tokens,): the only synset of a verb, adjective or adverb, or -1.


def _runs(inner: Array, last: Array) -> Array:
    runs = numpy.zeros((MAX_NAME_TOKENS, len(inner)), "uint64")
    prefixes = numpy.zeros(len(inner), "uint64")
    for n in range(min(MAX_NAME_TOKENS, len(inner))):
        prefixes = prefixes[: len(inner) - n] * numpy.uint64(HASH_FACTOR)
        runs[n, : len(prefixes)] = prefixes + last[n:]
        prefixes = prefixes + inner[n:]
    return runs


class PageReader:
    """Lemmas and monosemous words come from WordNet, so other languages have none."""

    def __init__(self, lang: str):
        self._stop_words = stop_words(lang)
        self._morphology = Morphology(shipped_inventory()) if lang == "en" else None
        self._word = lru_cache(maxsize=300_000)(self._analyse)

    def _analyse(self, word: str, opens_sentence: bool) -> tuple[int, ...]:
        lower = word.lower()
        base = lemma = lower if opens_sentence and word.istitle() else word
        synset, content = -1, lower not in self._stop_words
        if self._morphology and content and word.isalpha():
            lexelts = self._morphology.lexelts(lower)
            if stem := next((lexelt for lexelt, inflected in lexelts if inflected), None):
                lemma = split_lexelt(stem)[0]
                lemma = lemma if base.islower() else lemma.capitalize() if base.istitle() else base
            senses = [i for lexelt, _ in lexelts for i in shipped_inventory().candidates(lexelt)]
            if len(senses) == 1 and base.islower() and split_lexelt(lexelts[0][0])[1] != "n":
                synset = int(shipped_inventory().sense_synsets[senses[0]])
        is_name = content and word[0].isupper()
        return hash_string(word), hash_string(base), hash_string(lemma), is_name, synset + 1

    def __call__(self, text: str) -> PageText:
        matches = list(TOKEN.finditer(text))
        words = [match[0] for match in matches]
        opening = [True, *(word in _OPENERS for word in words)]
        features = numpy.array(list(map(self._word, words, opening)), "uint64").reshape(-1, 5)
        surface, base, lemma, is_name, synsets = features.T
        starts, ends = numpy.array([match.span() for match in matches], "int32").reshape(-1, 2).T
        runs = _runs(surface, surface), _runs(base, lemma)
        return PageText(starts, ends, *runs, is_name.astype(bool), synsets.astype("int64") - 1)
