"""How common each sense of a word is, for lexicons that have no frequencies.

A log-linear estimate, written as tag counts, which is what the head reads. Its weights were fitted
on the development documents of SemEval-2013 Task 12.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy

from ...pretrained import shipped_inventory
from ..spelling import lookup_form
from .files import SPREAD_FILE, Entries

# Beside the log of the synset's tags in SemCor, whose weight is 1.
_IN_WORDNET, _IN_WIKTIONARY, _IN_BOTH = 0.5, -0.1, 0.4
_PASSED_OVER = -1.2  # Wiktionary has words for the synset, and this is none of them.
_SPREAD = 0.9  # For the log of the number of shipped wordnets that have the synset.
_COGNATE = 2.1  # At most: if an English lemma of the synset is spelled the same.
_LEAST_LIKENESS = 0.3
_LEAST_TOP_COUNT = 30  # Whole numbers must be able to tell the rarer senses apart.


@cache
def synset_tags() -> numpy.ndarray:
    english = shipped_inventory()
    return numpy.bincount(english.sense_synsets, english.frequencies)


@cache
def _log_spread() -> list[float]:
    return numpy.log1p(numpy.load(SPREAD_FILE, allow_pickle=False), dtype="float64").tolist()


@lru_cache(maxsize=50_000)
def _letter_pairs(lemma: str) -> frozenset[str]:
    form = f" {lookup_form(lemma)} "
    return frozenset(form[i : i + 2] for i in range(len(form) - 1))


def _likeness(lemma: str, synset: int) -> float:
    """Dice's measure with the most similar English lemma, from 0 for chance to 1."""
    own, english = _letter_pairs(lemma), map(_letter_pairs, shipped_inventory().lemmas(synset))
    best = max(2 * len(own & other) / (len(own) + len(other)) for other in english)
    return max(0, best - _LEAST_LIKENESS) / (1 - _LEAST_LIKENESS)


def _evidence(entries: Entries, lemma: str, synset: int) -> float:
    in_wordnet, in_wiktionary = entries.sources[lemma, synset]
    others = (entries.sources[other, synset][1] for other in entries.lemmas[synset])
    return (
        _IN_WORDNET * in_wordnet
        + _IN_WIKTIONARY * in_wiktionary
        + _IN_BOTH * (in_wordnet and in_wiktionary)
        + _PASSED_OVER * (not in_wiktionary and any(others))
        + _SPREAD * _log_spread()[synset]
        + _COGNATE * _likeness(lemma, synset)
    )


def estimate_counts(entries: Entries, lemma: str, synsets: Sequence[int]) -> list[int]:
    tags = synset_tags()[synsets]
    if len(synsets) == 1:
        return [max(int(tags[0]), _LEAST_TOP_COUNT)]
    weights = (1 + tags) * numpy.exp([_evidence(entries, lemma, synset) for synset in synsets])
    top = max(tags.max(), _LEAST_TOP_COUNT)
    return numpy.rint((top + 1) * weights / weights.max() - 1).clip(min=0).astype(int).tolist()
