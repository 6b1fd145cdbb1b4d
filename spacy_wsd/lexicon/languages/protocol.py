"""All that the rest of the package knows of a language."""

from collections.abc import Mapping, Sequence, Set
from typing import Protocol

Irregulars = Mapping[str, Sequence[str]]  # An inventory's irregular forms in one part of speech.


class LanguageRules(Protocol):
    """Morphology, spelling and closed classes. Words are spelled as `lookup_form` gives them.

    Rules only propose. `Morphology` keeps the proposals that an inventory has.
    """

    pos: Sequence[str]  # The parts of speech that have senses.
    function_words: Set[str]  # Words, though an inventory may lack them.
    minor_words: Set[str]  # Those that stay in lower case in a title.
    coordinators: Set[str]  # Those that can follow a hanging hyphen: "short- and long-term".
    particles: Set[str]  # Those that can stand apart from their verb.
    slots: Mapping[str, Sequence[str]]  # A word, and what an idiom's lemma has in its place.
    clitics: Mapping[str, str]  # What the tokenizer cuts off "dont", and its proper spelling.
    cut_words: Set[str]  # Words that the tokenizer takes for such contractions.

    def stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        """What `form` could be an inflection of."""

    def rare_stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        """The same by rules that are often wrong, for a form that has no other reading."""

    def spellings(self, form: str) -> list[str]:
        """The same form in other standard spellings."""

    def formal_spellings(self, form: str) -> list[str]:
        """What `form` could be an informal spelling of."""
