"""Candidates for the user's own labels: the spellings that training saw, in any language."""

from collections.abc import Iterator, Sequence

from ..lexicon.inventory import Inventory
from ..lexicon.spelling import closed_form
from .candidates import EXPRESSION, WORD, Candidate


class FormFinder:
    """A form can span several tokens, as a Chinese word does when each character is a token."""

    def __init__(self, inventory: Inventory):
        self._forms = inventory.forms
        self._prefixes = {form[:end] for form in self._forms for end in range(1, len(form))}

    def __call__(self, texts: Sequence[str]) -> list[tuple[Candidate, ...]]:
        """For each token, the candidates that start at it, shortest first."""
        words = [closed_form(text) for text in texts]
        return [tuple(self._starting_at(words, i)) if word else () for i, word in enumerate(words)]

    def is_word(self, text: str) -> bool:
        return closed_form(text) in self._forms

    def _starting_at(self, words: list[str], first: int) -> Iterator[Candidate]:
        form = ""
        for last in range(first, len(words)):
            form += words[last]
            for lexelt in self._forms.get(form, ()) if words[last] else ():
                kind = WORD if last == first else EXPRESSION
                yield Candidate(tuple(range(last - first + 1)), lexelt, kind, False)
            if form not in self._prefixes:
                return
