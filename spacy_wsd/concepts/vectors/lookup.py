"""Finding a word among the names, however it is inflected, accented or compounded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

from ...lexicon.spelling import lookup_form
from ..spelling import stop_words
from ..store.reader import Naming

_MAX_CHARACTERS = 100  # Longer text is looked up only as it is.
_LEAST_PART = 4  # Letters, in a part of a compound.
_CLOSED_COMPOUNDS = frozenset("af da de et fi hu is nb nl nn no sv".split())
_HEAD_FIRST = frozenset("ar ca es fa fr gl he id it ms pt ro th vi".split())


class Names(Protocol):
    def namings(self, word: str, lang: str) -> list[Naming]: ...


def _spellings(word: str, lang: str) -> Iterator[str]:
    words = re.split(r"[ -]+", word)
    yield from (joint.join(words) for joint in (" ", "-", "") if len(words) > 1)
    yield lookup_form(word)  # Without accents.
    from simplemma import lemmatize

    with suppress(ValueError):  # simplemma lacks the language.
        lemmas = [lemmatize(part, lang) if part else "" for part in words]
        yield " ".join([*words[:-1], lemmas[-1]])
        yield " ".join([lemmas[0], *words[1:]])
        yield " ".join(lemmas)


def look_up(names: Names, word: str, lang: str) -> list[Naming]:
    """As it is written, or else by another spelling or its lemma, or else as a word of English."""
    if (found := names.namings(word, lang)) or len(word) > _MAX_CHARACTERS:
        return found
    for spelling in _spellings(word, lang):
        if found := names.namings(spelling, lang):
            return found
    return [] if lang == "en" else names.namings(word, "en")


def look_up_head(names: Names, word: str, lang: str) -> list[Naming]:
    """What a compound is a kind of: the longest known part at the end where its head stands."""
    if len(word) > _MAX_CHARACTERS:
        return []
    words = re.split(r"[ -]+", word)
    sizes = range(len(words) - 1, 0, -1)
    heads = [" ".join(words[:n] if lang in _HEAD_FIRST else words[-n:]) for n in sizes]
    found = (look_up(names, head, lang) for head in heads if head.lower() not in stop_words(lang))
    if namings := next(filter(None, found), []):
        return namings
    last = words[-1] if lang in _CLOSED_COMPOUNDS else ""
    ends = (last[i:] for i in range(_LEAST_PART - 1, len(last) - _LEAST_PART + 1))
    return next(filter(None, (names.namings(end, lang) for end in ends)), [])
