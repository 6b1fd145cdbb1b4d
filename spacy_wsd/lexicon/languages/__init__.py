"""What differs between languages. A new one is a module with `LanguageRules`, listed here."""

from .english import English
from .generic import Generic
from .protocol import LanguageRules

__all__ = ["LanguageRules", "rules_for"]

_LANGUAGES: dict[str, LanguageRules] = {"en": English()}
_GENERIC = Generic()


def rules_for(code: str) -> LanguageRules:
    """The rules of a language, by spaCy's code. Without any, words are taken as written."""
    return _LANGUAGES.get(code, _GENERIC)
