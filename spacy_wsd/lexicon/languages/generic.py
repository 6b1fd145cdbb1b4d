"""A language with no rules: words are taken as written, or as the inventory lists them."""

from collections.abc import Mapping, Sequence, Set

from ..lexelts import POS
from .protocol import Irregulars


class Generic:
    pos: Sequence[str] = POS
    function_words: Set[str] = frozenset()
    minor_words: Set[str] = frozenset()
    coordinators: Set[str] = frozenset()
    particles: Set[str] = frozenset()
    slots: Mapping[str, Sequence[str]] = {}
    clitics: Mapping[str, str] = {}
    cut_words: Set[str] = frozenset()

    def stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        return list(irregulars.get(form, ()))

    def rare_stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        return []

    def spellings(self, form: str) -> list[str]:
        return []

    def formal_spellings(self, form: str) -> list[str]:
        return []
