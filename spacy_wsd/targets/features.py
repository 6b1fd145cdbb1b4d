"""The suggester's options at a token, as numbers."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from ..lexicon.inventory import ADDED, Inventory
from ..lexicon.lexelts import POS, split_lexelt
from ..lexicon.spelling import lookup_form
from .candidates import WORD, Candidate, CandidateFinder

# The network's outputs: no target, a name, then each POS and kind at a candidate's first token,
# and the same again at its last.
OTHER, NAME = range(2)
_CLASSES = 3 * len(POS)
OUTPUTS = 2 + 2 * _CLASSES
HASHED_WEIGHTS = 2**19
_HASHED_FEATURES = 7

# An option's row: its output at the first token, its output at the last, the distance between
# them, whether it has a sense from the user's glossary, and then its hashed features.
FIRST, LAST, DISTANCE, IS_ADDED, HASHED = range(5)
Row = tuple[int, ...]


def _hashed(*features: object) -> Row:
    hashes = [crc32(ascii((i, f)).encode()) % HASHED_WEIGHTS for i, f in enumerate(features)]
    return (*hashes, *[0] * (_HASHED_FEATURES - len(hashes)))


def _case(text: str) -> str:
    return "upper" if text.isupper() else "title" if text[0].isupper() else "lower"


class OptionFinder:
    """For each token with candidates, the options are: no target, a name, and each candidate."""

    def __init__(self, inventory: Inventory):
        self.inventory = inventory
        self.candidates = CandidateFinder(inventory)
        self._rejections = lru_cache(maxsize=50_000)(self._describe_rejections)
        self._candidate = lru_cache(maxsize=100_000)(self._describe_candidate)

    def __reduce__(self) -> tuple[type, tuple[Inventory]]:
        return OptionFinder, (self.inventory,)

    def rows(self, texts: Sequence[str], first: int, candidates: Sequence[Candidate]) -> list[Row]:
        text = texts[first]
        rows = list(self._rejections(text))
        for candidate in candidates:
            words = tuple([texts[first + i] for i in candidate.offsets]) if candidate.kind else ()
            rows.append(self._candidate(words or (text,), candidate))
        return rows

    @staticmethod
    def _describe_rejections(text: str) -> list[Row]:
        form, case = lookup_form(text), _case(text)
        return [
            (output, output, 0, 0, *_hashed((output, form), (output, case), (output, form, case)))
            for output in (OTHER, NAME)
        ]

    def _describe_candidate(self, words: tuple[str, ...], candidate: Candidate) -> Row:
        lemma, pos = split_lexelt(candidate.lexelt)
        senses = self.inventory.candidates(candidate.lexelt)
        counts = self.inventory.frequencies[senses.start : senses.stop]
        synsets = self.inventory.sense_synsets[senses.start : senses.stop]
        proper = {lemma not in self.inventory.lemmas(synset) for synset in synsets}
        kind = candidate.kind * len(POS) + POS.index(pos)
        form, distance = lookup_form("_".join(words)), candidate.offsets[-1]
        hyphenated = any("-" in word for word in words)
        hashed = _hashed(
            (candidate.lexelt, candidate.kind),
            (candidate.lexelt, form),
            (kind, candidate.inflected, int(counts.clip(0).sum()).bit_length()),
            (kind, sorted(proper), _case(words[0]), _case(words[-1])),
            (kind, distance, hyphenated, "-" in lemma),
            (kind, candidate.inflected, form[-2:] if candidate.kind == WORD else words[-1].lower()),
            (kind, candidate.inflected, len(senses).bit_length()),
        )
        return (2 + kind, 2 + _CLASSES + kind, distance, int(counts[0] == ADDED), *hashed)
