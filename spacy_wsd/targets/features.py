"""The suggester's options at a word, as numbers."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy

from ..layers.block import Array
from ..layers.sense_features import SUPERSENSES
from ..lexicon.inventory import ADDED, Inventory
from ..lexicon.lexelts import POS, split_lexelt
from ..lexicon.spelling import lookup_form
from .candidates import WORD, Candidate, CandidateFinder
from .forms import FormFinder
from .reading import Reading
from .words import Words

# The network's outputs: the two rejections of a word and those of an expression, then each POS and
# kind at a candidate's first word, and the same again at its last. Version 2 adds the kinds of
# sense: each supersense of common words and of names, and buckets for the adjectives' senses.
OTHER, NAME = range(2)
_REJECTIONS = 4
_CLASSES = 3 * len(POS)
TARGET_OUTPUTS = _REJECTIONS + 2 * _CLASSES
_SUPERSENSES = {name: i for i, name in enumerate(SUPERSENSES)}
_ADJECTIVE_BUCKETS = 64
OUTPUTS = TARGET_OUTPUTS + 2 * len(SUPERSENSES) + _ADJECTIVE_BUCKETS

# Stored weights depend on these sizes, and on the order and the spelling of the features below.
HASHED_WEIGHTS = 2**19
CROSSED_WEIGHTS = 2**18
_HASHED_FEATURES, _CROSSED_FEATURES = 7, 8

# An option's row: its output at the first word, its output at the last, the distance between them,
# whether it has a sense from the user's glossary, whether it has one that is spelled with a
# capital, its hashed features, and those that version 2 crosses with the context.
FIRST, LAST, DISTANCE, IS_ADDED, IS_PROPER, HASHED = range(6)
CROSSED = HASHED + _HASHED_FEATURES
_COLUMNS = CROSSED + _CROSSED_FEATURES


class Question(NamedTuple):
    """Which of these starts at a word? The options are: none, a name, and each candidate."""

    first: int
    candidates: Sequence[Candidate]
    of_expressions: bool


def _hash(*feature: object) -> int:
    return crc32(ascii(feature).encode())


# A row is put together from bytes, which join into an array far faster than tuples do. The parts
# that many words share are cached.
def _numbers(*numbers: int) -> bytes:
    return array("q", numbers).tobytes()


def _hashed(column: int, feature: object) -> int:
    return crc32(ascii((column, feature)).encode()) % HASHED_WEIGHTS


@lru_cache(maxsize=20_000)
def _crossed(*features: object) -> bytes:
    return _numbers(*(_hash(*pair) for pair in enumerate(features)))


@lru_cache(maxsize=20_000)
def _general(
    kind: int,
    inflected: bool,
    sizes: tuple[int, int],
    proper: tuple[bool, ...],
    cases: tuple[str, str],
    shape: tuple[int, bool, bool],
) -> tuple[int, int, int, int]:
    """A candidate's hashed features that do not name its word."""
    return (
        _hashed(2, (kind, inflected, sizes[0])),
        _hashed(3, (kind, list(proper), *cases)),
        _hashed(4, (kind, *shape)),
        _hashed(6, (kind, inflected, sizes[1])),
    )


def _unhashed_row(output: int, crossed: Sequence[object], is_proper: bool = False) -> bytes:
    return _numbers(output, output, 0, 0, is_proper, *[0] * _HASHED_FEATURES) + _crossed(*crossed)


def _case(text: str) -> str:
    return "upper" if text.isupper() else "title" if text[0].isupper() else "lower"


_EXPRESSION_REJECTIONS = b"".join(
    _unhashed_row(output, [output] * _CROSSED_FEATURES) for output in (2 + OTHER, 2 + NAME)
)


@lru_cache(maxsize=50_000)
def _as_context(text: str) -> tuple[int, int, int]:
    """A word's case, itself and its ending."""
    form = lookup_form(text) or text
    case = 2 if text.isupper() and len(text) > 1 else int(text[0].isupper() and text != "I")
    return case, _hash(form), _hash(form[-3:])


def _contexts(words: Words, firsts: Array, lasts: Array) -> Array:
    """(options, crossed features): what each of those is crossed with."""
    reading = words.reading
    # The edge of the passage reads like the end of a sentence.
    case, form, ending = numpy.array([*map(_as_context, words.texts), _as_context(".")]).T
    style = numpy.array([reading.styles[i] for i in words.firsts])[firsts]
    opens = numpy.array([*(i in reading.openers for i in words.firsts), True])
    before, after = firsts - 1, lasts + 1
    capitals = 2 * ((case[before] > 0) & ~opens[before]) + ((case[after] > 0) & ~opens[after])
    closes = opens[after] | (form[after] == form[-1])
    nothing = numpy.zeros_like(firsts)
    return numpy.stack(
        [
            6 * style + 3 * opens[firsts] + case[firsts],
            12 * style + 3 * capitals + case[firsts],
            numpy.where(opens[firsts], 0, form[before]),
            form[after],
            ending[after],
            4 * style + 2 * opens[firsts] + closes,
            nothing,
            nothing,
        ],
        axis=1,
    )


class Table(NamedTuple):
    """The options of several questions, end to end."""

    rows: Array  # (options, columns)
    firsts: Array  # (options,): the Doc's index of the token of each one's first word.
    lasts: Array  # The same for its last word.
    lengths: Array  # (questions,)


def _table(words: Words, parts: Sequence[bytes], places: Sequence[int], crossed: bool) -> Table:
    rows = numpy.frombuffer(bytearray().join(parts), "int64").reshape(-1, _COLUMNS)
    lengths = numpy.array(list(map(len, parts))) // (_COLUMNS * rows.itemsize)
    firsts = numpy.repeat(places, lengths)
    lasts = firsts + rows[:, DISTANCE]
    if crossed:
        mixed = rows[:, CROSSED:] + 1_000_003 * _contexts(words, firsts, lasts)
        rows[:, CROSSED:] = mixed % CROSSED_WEIGHTS
    tokens = numpy.array(words.firsts)
    return Table(rows, tokens[firsts], tokens[lasts], lengths)


class OptionFinder:
    def __init__(self, inventory: Inventory):
        self.inventory = inventory
        self.candidates = FormFinder(inventory) if inventory.forms else CandidateFinder(inventory)
        self._word_rows = lru_cache(maxsize=50_000)(self._describe_word)
        self._candidate_row = lru_cache(maxsize=50_000)(self._describe_candidate)
        self._sense_rows = lru_cache(maxsize=50_000)(self._describe_senses)
        self._facts = lru_cache(maxsize=50_000)(self._look_up)

    def __reduce__(self) -> tuple[type, tuple[Inventory]]:
        return OptionFinder, (self.inventory,)

    def words(self, reading: Reading, start: int, end: int) -> Words:
        return Words.of(reading, start, end, self.candidates.is_word)

    def questions(self, words: Words) -> list[Question]:
        """For each word: first about expressions, and then about the word alone.

        Asked together, an unseen expression would lose to all that is known of its first word.
        """
        questions = []
        for first, found in enumerate(self.candidates(words.texts)):
            if found and found[-1].kind != WORD:
                questions.append(Question(first, [c for c in found if c.kind != WORD], True))
                found = tuple(c for c in found if c.kind == WORD)
            if found:
                questions.append(Question(first, found, False))
        return questions

    def table(self, words: Words, questions: Sequence[Question], crossed: bool) -> Table:
        texts, parts = words.texts, []
        for first, candidates, of_expressions in questions:
            if of_expressions:
                spelled = [(tuple(texts[first + i] for i in c.offsets), c) for c in candidates]
                rows = (self._candidate_row(*pair) for pair in spelled)
                parts.append(b"".join([_EXPRESSION_REJECTIONS, *rows]))
            else:
                parts.append(self._word_rows(texts[first], tuple(candidates)))
        return _table(words, parts, [question.first for question in questions], crossed)

    def sense_table(self, words: Words, places: Sequence[int], lexelts: Sequence[str]) -> Table:
        """A question for each of these words: which kind of its lexelt's senses does it have?"""
        return _table(words, list(map(self._sense_rows, lexelts)), places, crossed=True)

    def _look_up(self, lexelt: str) -> "_Facts":
        inventory, lemma = self.inventory, split_lexelt(lexelt)[0]
        senses = inventory.candidates(lexelt)
        counts = inventory.frequencies[senses.start : senses.stop].tolist()
        synsets = inventory.sense_synsets[senses.start : senses.stop].tolist()
        spellings = [
            "lower" if lemma in names else "upper" if lemma.upper() in names else "title"
            for names in map(inventory.lemmas, synsets)
        ]
        is_added = ADDED in counts or max(counts) < 0  # Or else it is new in the modern lexicon.
        proper = tuple(sorted({spelling != "lower" for spelling in spellings}))
        return _Facts(synsets, spellings, proper, sum(n for n in counts if n > 0), is_added)

    def _describe_word(self, text: str, candidates: tuple[Candidate, ...]) -> bytes:
        form, case = lookup_form(text), _case(text)
        # What tells "is" in "is barking" from the copula is the next word's ending.
        short, guessed = form[:4] * (len(form) < 5), all(c.guessed for c in candidates)
        rows: list[bytes] = []
        for output in (OTHER, NAME):
            features = (output, form), (output, case), (output, form, case)
            rows += (
                _numbers(output, output, 0, 0, 0, *map(_hashed, range(3), features), 0, 0, 0, 0),
                _crossed(
                    *[output] * 4, (output, short), output, (output, guessed), (output, len(short))
                ),
            )
        rows += [self._describe_candidate((text,), c, candidates) for c in candidates]
        return b"".join(rows)

    def _describe_candidate(
        self, words: tuple[str, ...], candidate: Candidate, readings: Sequence[Candidate] = ()
    ) -> bytes:
        offsets, lexelt, size, inflected, guessed = candidate
        (lemma, pos), facts = split_lexelt(lexelt), self._facts(lexelt)
        kind = size * len(POS) + POS.index(pos or "n")
        output, distance, joined = _REJECTIONS + kind, offsets[-1], "_".join(words)
        form = lookup_form(joined)
        frequency, casing, shape, polysemy = _general(
            kind,
            inflected,
            (facts.tags.bit_length(), len(facts.synsets).bit_length()),
            facts.proper,
            (_case(words[0]), _case(words[-1])),
            (distance, "-" in joined, "-" in lemma),
        )
        ending = _hashed(5, (kind, inflected, form[-2:] if size == WORD else words[-1].lower()))
        head = output, output + _CLASSES, distance, facts.is_added, facts.proper[-1]
        lexical = _hashed(0, (lexelt, size)), _hashed(1, (lexelt, form))
        spelled = (output, *sorted(set(facts.spellings)))
        has_rival = len([other for other in readings if other.lexelt[-2:] == f".{pos}"]) > 1
        is_chain = distance > 0 and all(word == "-" for word in words[1::2])
        supersense = self.inventory.supersenses[facts.synsets[-1 if facts.is_added else 0]]
        return _numbers(*head, *lexical, frequency, casing, shape, ending, polysemy) + _crossed(
            spelled,
            spelled,
            *[(output, inflected)] * 3,
            (output, distance),
            (output, guessed, is_chain, has_rival and (inflected, form.endswith("s"))),
            (output, supersense),
        )

    def _describe_senses(self, lexelt: str) -> bytes:
        inventory, facts, rows = self.inventory, self._facts(lexelt), []
        senses = inventory.candidates(lexelt)
        for sense, synset, spelling in zip(senses, facts.synsets, facts.spellings, strict=True):
            supersense, proper = inventory.supersenses[synset], spelling != "lower"
            kind = 2 * _SUPERSENSES.get(supersense, 0) + proper
            if supersense == "adj.all":  # All have this one, so it tells nothing.
                bucket = _hash(inventory.sense_ids[sense]) % _ADJECTIVE_BUCKETS
                kind = 2 * len(SUPERSENSES) + bucket
            output = TARGET_OUTPUTS + kind
            rows.append(_sense_row(output, spelling))
        return b"".join(rows)


class _Facts(NamedTuple):
    """What the inventory says of a lexelt."""

    synsets: list[int]
    spellings: list[str]  # For each sense, the case of its lemma.
    proper: tuple[bool, ...]  # False if a sense is a common word's, and True if one is a name's.
    tags: int  # How often SemCor has it.
    is_added: bool


@lru_cache(maxsize=2048)
def _sense_row(output: int, spelling: str) -> bytes:
    crossed = [spelling, spelling, output, output, "sense", output, "sense", "sense"]
    return _unhashed_row(output, crossed, spelling != "lower")
