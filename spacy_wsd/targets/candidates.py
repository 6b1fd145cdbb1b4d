"""Every way to read a stretch of words as the inventory's lexelts. The suggester chooses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import split_lexelt
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import lookup_form, plain

WORD, EXPRESSION, SPLIT = range(3)

_CLAUSE_ENDS = frozenset(".;:!?,")
_MAX_GAP = 6
_PAIR = (0, 1, 2)  # Two words and the hyphen between them.
_MAX_OWNER = 3  # Words before the "'s" in an idiom's slot.
_ACRONYMS = re.compile(r"[A-Z][A-Z\d]+s")
_LONGEST_BARE_ACRONYM = 3


class Candidate(NamedTuple):
    offsets: tuple[int, ...]  # Its words, counted from the first.
    lexelt: str
    kind: int
    inflected: bool
    guessed: bool = False  # Reached by another spelling, a rare inflection or an idiom's slot.


class _Path(NamedTuple):
    """A word's variant, or several joined as the start of a lemma."""

    form: str
    pos: str = ""  # The one that an inflected word needs.
    guessed: bool = False


class _Word(NamedTuple):
    form: str
    hyphen: bool
    readings: tuple[Candidate, ...]
    variants: tuple[_Path, ...]
    openings: tuple[_Path, ...]  # The variants that start an expression.
    is_verb: bool  # Whether one of those starts a phrasal verb.


class CandidateFinder:
    def __init__(self, inventory: Inventory):
        self._inventory = inventory
        self._morphology = Morphology(inventory)
        self._rules = self._morphology.rules
        endings = (form.rpartition("_") for form in self._morphology.expressions)
        self._phrasal = {start for start, _, last in endings if last in self._rules.particles}
        self._word = lru_cache(maxsize=50_000)(self._analyse)

    def __call__(self, texts: Sequence[str]) -> list[tuple[Candidate, ...]]:
        """For each word, the candidates that start at it."""
        words = [self._word(text) for text in texts]
        found = [
            (*word.readings, *self._expressions(words, i), *self._split_verbs(words, i))
            if word.openings
            else word.readings
            for i, word in enumerate(words)
        ]
        for i in range(len(words) - 2):
            if words[i + 1].hyphen and words[i].form and all(c.offsets != _PAIR for c in found[i]):
                # "co-operate" is "cooperate".
                closed = [p._replace(form=words[i].form + p.form) for p in words[i + 2].variants]
                found[i] += (*self._lemmas(closed, _PAIR),) if words[i + 2].form else ()
        return found

    def is_word(self, text: str) -> bool:
        word = self._word(text)
        return word.form in self._rules.function_words or any(not c.guessed for c in word.readings)

    def _analyse(self, text: str) -> _Word:
        morphology = self._morphology
        form = lookup_form(text)
        known = morphology.lexelts(form) or morphology.lexelts(form.rstrip(".'"))
        if not known and "." in form:  # The tokenizer cuts the last full stop off "u.k.".
            known = morphology.lexelts(f"{form}.")
        is_function_word = form in self._rules.function_words
        guesses = [] if is_function_word else morphology.guesses(form, known)
        readings = [Candidate((0,), lexelt, WORD, flag) for lexelt, flag in known]
        readings += [Candidate((0,), lexelt, WORD, flag, True) for lexelt, flag in guesses]
        if not text[1:].islower():
            readings = self._for_capitals(text, readings)
        spellings = [form, *self._rules.spellings(form)]
        variants = [_Path(other, "", other != form) for other in spellings]
        for other in spellings:
            for pos in self._rules.pos:
                for stem in morphology.stems(other, pos):
                    variants.append(_Path(stem, pos, other != form))
        for lexelt, inflected in guesses:
            lemma, pos = split_lexelt(lexelt)
            variants.append(_Path(lookup_form(lemma), pos if inflected else "", True))
        variants += [_Path(slot, "", True) for slot in self._rules.slots.get(form, ())]
        variants.append(_Path(f"{form}.", "", True))  # "St Louis"
        openings = tuple(path for path in variants if path.form in morphology.prefixes)
        is_verb = any(path.form in self._phrasal for path in openings)
        is_hyphen = not form and plain(text) == "-"
        return _Word(form, is_hyphen, tuple(readings), tuple(variants), openings, is_verb)

    def _for_capitals(self, text: str, readings: list[Candidate]) -> list[Candidate]:
        """An acronym is no plural of another word, and its own plural is no other word."""
        if _ACRONYMS.fullmatch(text):
            return [c for c in readings if c.inflected and self._is_acronym(c.lexelt)]
        if len(text) < 2 or not text[-1].isupper():
            return readings
        own = [c for c in readings if not c.inflected and not c.guessed]
        if any(self._is_acronym(c.lexelt) for c in own):
            return own
        if not text.isupper():  # "iOS"
            return own
        is_short = len(text) <= _LONGEST_BARE_ACRONYM
        return own + [
            c
            for c in readings
            if c.inflected
            and not c.guessed
            and not (c.lexelt.endswith(".n") and (is_short or self._is_acronym(c.lexelt)))
        ]

    def _is_acronym(self, lexelt: str) -> bool:
        inventory, capitals = self._inventory, split_lexelt(lexelt)[0].upper()
        senses = inventory.candidates(lexelt)
        # A glossary may well spell an acronym in lower case.
        is_new = all(inventory.frequencies[i] < 0 for i in senses)
        return is_new or any(
            capitals in inventory.lemmas(inventory.sense_synsets[i]) for i in senses
        )

    def _expressions(self, words: list[_Word], first: int) -> Iterator[Candidate]:
        """Multiword lemmas, in which one word may be inflected and a slot may have an owner."""
        morphology = self._morphology
        paths, offsets = list(words[first].openings), [0]
        last = first + 1
        while paths and last < len(words):
            extended = self._extend(paths, words[last])
            if words[last].form == ".":  # That of an abbreviation, as in "st. louis".
                extended = [path for path in paths if path.guessed and path.form.endswith(".")]
            elif not extended and words[last].form and (owner := self._owner(paths, words, last)):
                last += owner
                extended = self._extend(paths, words[last])
            offsets.append(last - first)
            if words[last].form:
                paths = [path for path in extended if path.form in morphology.prefixes]
                if extended:
                    yield from self._lemmas(extended, tuple(offsets))
            elif not words[last - 1].form:  # Two hyphens are a dash.
                return
            last += 1

    def _lemmas(self, paths: list[_Path], offsets: tuple[int, ...]) -> Iterable[Candidate]:
        found: dict[str, Candidate] = {}
        for guessed in (False, True):  # Another spelling counts only if this one is no lemma.
            for form, needed, _ in (path for path in paths if path.guessed == guessed):
                for pos in needed or self._rules.pos:
                    for lexelt in self._morphology.spelled(form, pos):
                        candidate = Candidate(offsets, lexelt, EXPRESSION, bool(needed), guessed)
                        found.setdefault(lexelt, candidate)
            if found:
                break
        return found.values()

    def _extend(self, paths: list[_Path], word: _Word) -> list[_Path]:
        """The lemmas, and starts of lemmas, that go on with this word."""
        prefixes, expressions = self._morphology.prefixes, self._morphology.expressions
        extended = []
        for variant in word.variants:
            ending = variant.form if variant.form.startswith("'") else f"_{variant.form}"
            for start, pos, guessed in paths:
                form = start + ending
                if (form in prefixes or form in expressions) and not (pos and variant.pos):
                    extended.append(_Path(form, pos or variant.pos, guessed or variant.guessed))
        return extended

    def _owner(self, paths: list[_Path], words: list[_Word], start: int) -> int:
        """How many words lie before the "'s" that fills a slot, as in "hold the boy's hand"."""
        for length, word in enumerate(words[start + 1 : start + 1 + _MAX_OWNER], 1):
            if word.form == "'s":
                return length if self._extend(paths, word) else 0
            if word.form in _CLAUSE_ENDS:
                break
        return 0

    def _split_verbs(self, words: list[_Word], first: int) -> Iterator[Candidate]:
        """Phrasal verbs whose particle comes a few words later."""
        if not words[first].is_verb:
            return
        for last in range(first + 1, min(len(words), first + _MAX_GAP + 2)):
            particle = words[last].form
            if particle in _CLAUSE_ENDS:
                return
            if particle in self._rules.particles and last > first + 1:
                for verb, pos, guessed in dict.fromkeys(words[first].openings):
                    lexelts = self._morphology.spelled(f"{verb}_{particle}", "v")
                    for lexelt in lexelts if pos in ("", "v") else ():
                        yield Candidate((0, last - first), lexelt, SPLIT, bool(pos), guessed)
