"""Every way to read a stretch of tokens as the inventory's lexelts. The suggester chooses."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import POS
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import lookup_form, plain

WORD, EXPRESSION, SPLIT = range(3)

_PARTICLES = frozenset(
    "about across ahead along apart around aside away back by down forth forward in off on out "
    "over round through together up".split()
)
_CLAUSE_ENDS = frozenset(".;:!?,")
_MAX_GAP = 6


class Candidate(NamedTuple):
    offsets: tuple[int, ...]  # Its tokens, counted from the first.
    lexelt: str
    kind: int
    inflected: bool


class _Word(NamedTuple):
    form: str
    hyphen: bool
    readings: tuple[Candidate, ...]
    variants: tuple[tuple[str, str], ...]  # (form or stem, the POS that the stem needs or "")
    opens_expression: bool


class CandidateFinder:
    def __init__(self, inventory: Inventory):
        self._morphology = Morphology(inventory)
        self._word = lru_cache(maxsize=50_000)(self._analyse)

    def _analyse(self, text: str) -> _Word:
        morphology = self._morphology
        form = lookup_form(text)
        lexelts = morphology.lexelts(form) or morphology.lexelts(form.rstrip("."))
        readings = tuple(Candidate((0,), lexelt, WORD, flag) for lexelt, flag in lexelts)
        variants = ((form, ""), *((s, pos) for pos in POS for s in morphology.stems(form, pos)))
        opens = any(variant in morphology.prefixes for variant, _ in variants)
        return _Word(form, plain(text) == "-", readings, variants, opens)

    def __call__(self, texts: Sequence[str]) -> list[tuple[Candidate, ...]]:
        """For each token, the candidates that start at it."""
        words = [self._word(text) for text in texts]
        return [
            (*word.readings, *self._expressions(words, i), *self._split_verbs(words, i))
            if word.opens_expression
            else word.readings
            for i, word in enumerate(words)
        ]

    def _expressions(self, words: list[_Word], first: int) -> Iterator[Candidate]:
        """Contiguous multiword lemmas, in which one word may be inflected."""
        morphology = self._morphology
        paths = [path for path in words[first].variants if path[0] in morphology.prefixes]
        seen = set()
        for last in range(first + 1, len(words)):
            word = words[last]
            if not paths or (not word.form and not words[last - 1].form):
                return
            if not word.form:  # A hyphen, or a line break.
                continue
            glue = "" if word.form.startswith("'") else "_"
            paths = [
                (prefix + glue + variant, needed or needs)
                for prefix, needed in paths
                for variant, needs in word.variants
                if not (needed and needs)
            ]
            offsets = tuple(range(last - first + 1))
            for form, needed in paths:
                closed = [form.replace("_", "")] if words[last - 1].hyphen else []  # "co-operate"
                spellings = [form, *closed] if form in morphology.expressions else closed
                for pos in (needed or POS) if spellings else ():
                    for spelling in spellings:
                        for lexelt in morphology.spelled(spelling, pos):
                            if lexelt not in seen:
                                seen.add(lexelt)
                                yield Candidate(offsets, lexelt, EXPRESSION, bool(needed))
            paths = [path for path in paths if path[0] in morphology.prefixes]

    def _split_verbs(self, words: list[_Word], first: int) -> Iterator[Candidate]:
        """Phrasal verbs whose particle comes a few words later."""
        verbs = [(form, bool(pos)) for form, pos in words[first].variants if pos in ("", "v")]
        for last in range(first + 1, min(len(words), first + _MAX_GAP + 2)):
            particle = words[last].form
            if particle in _CLAUSE_ENDS:
                return
            if particle in _PARTICLES and last > first + 1:
                for verb, inflected in verbs:
                    for lexelt in self._morphology.spelled(f"{verb}_{particle}", "v"):
                        yield Candidate((0, last - first), lexelt, SPLIT, inflected)
