"""The suggester's options at a token, as numbers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from ..lexicon.inventory import ADDED, Inventory
from ..lexicon.lexelts import POS, split_lexelt
from ..lexicon.spelling import lookup_form
from .candidates import WORD, Candidate, CandidateFinder
from .forms import FormFinder

# The network's outputs: the two rejections of a word and those of an expression, then each POS and
# kind at a candidate's first token, and the same again at its last.
OTHER, NAME = range(2)
_REJECTIONS = 4
_CLASSES = 3 * len(POS)
OUTPUTS = _REJECTIONS + 2 * _CLASSES
HASHED_WEIGHTS = 2**19
_HASHED_FEATURES = 7

# An option's row: its output at the first token, its output at the last, the distance between
# them, whether it has a sense from the user's glossary, whether it has one that is spelled with a
# capital, and then its hashed features.
FIRST, LAST, DISTANCE, IS_ADDED, IS_PROPER, HASHED = range(6)
Row = tuple[int, ...]


def _hashed(*features: object) -> Row:
    hashes = [crc32(ascii((i, f)).encode()) % HASHED_WEIGHTS for i, f in enumerate(features)]
    return (*hashes, *[0] * (_HASHED_FEATURES - len(hashes)))


def _case(text: str) -> str:
    return "upper" if text.isupper() else "title" if text[0].isupper() else "lower"


_EXPRESSION_REJECTIONS = [(2 + i, 2 + i, 0, 0, 0, *_hashed()) for i in (OTHER, NAME)]


class Question(NamedTuple):
    """Which of these starts at a token? The options are: none, a name, and each candidate."""

    first: int
    candidates: Sequence[Candidate]
    of_expressions: bool


class OptionFinder:
    def __init__(self, inventory: Inventory):
        self.inventory = inventory
        self._candidates = FormFinder(inventory) if inventory.forms else CandidateFinder(inventory)
        self._rejections = lru_cache(maxsize=50_000)(self._describe_rejections)
        self._candidate = lru_cache(maxsize=100_000)(self._describe_candidate)

    def __reduce__(self) -> tuple[type, tuple[Inventory]]:
        return OptionFinder, (self.inventory,)

    def questions(self, texts: Sequence[str]) -> list[Question]:
        """For each token: first about expressions, and then about the word alone.

        Asked together, an unseen expression would lose to all that is known of its first word.
        """
        questions = []
        for first, found in enumerate(self._candidates(texts)):
            if found and found[-1].kind != WORD:
                questions.append(Question(first, [c for c in found if c.kind != WORD], True))
                found = tuple(c for c in found if c.kind == WORD)
            if found:
                questions.append(Question(first, found, False))
        return questions

    def rows(self, texts: Sequence[str], question: Question) -> list[Row]:
        first, candidates, of_expressions = question
        if not of_expressions:
            words = (texts[first],)
            return self._rejections(*words) + [self._candidate(words, c) for c in candidates]
        return _EXPRESSION_REJECTIONS + [
            self._candidate(tuple(texts[first + i] for i in c.offsets), c) for c in candidates
        ]

    @staticmethod
    def _describe_rejections(text: str) -> list[Row]:
        form, case = lookup_form(text), _case(text)
        return [
            (
                output,
                output,
                0,
                0,
                0,
                *_hashed((output, form), (output, case), (output, form, case)),
            )
            for output in (OTHER, NAME)
        ]

    def _describe_candidate(self, words: tuple[str, ...], candidate: Candidate) -> Row:
        lemma, pos = split_lexelt(candidate.lexelt)
        senses = self.inventory.candidates(candidate.lexelt)
        counts = self.inventory.frequencies[senses.start : senses.stop].tolist()
        synsets = self.inventory.sense_synsets[senses.start : senses.stop].tolist()
        proper = {lemma not in self.inventory.lemmas(synset) for synset in synsets}
        kind = candidate.kind * len(POS) + POS.index(pos or "n")
        form, distance = lookup_form("_".join(words)), candidate.offsets[-1]
        hyphenated = any("-" in word for word in words)
        output = _REJECTIONS + kind
        hashed = _hashed(
            (candidate.lexelt, candidate.kind),
            (candidate.lexelt, form),
            (kind, candidate.inflected, sum(n for n in counts if n > 0).bit_length()),
            (kind, sorted(proper), _case(words[0]), _case(words[-1])),
            (kind, distance, hyphenated, "-" in lemma),
            (kind, candidate.inflected, form[-2:] if candidate.kind == WORD else words[-1].lower()),
            (kind, candidate.inflected, len(senses).bit_length()),
        )
        return (output, output + _CLASSES, distance, int(counts[0] == ADDED), any(proper), *hashed)
