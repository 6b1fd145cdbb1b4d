"""Spellings that make no difference to a word."""

import re
import unicodedata

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u02bc", "'"),
        **dict.fromkeys("\u201c\u201d\u201e", '"'),
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff", None),
    }
)
_SEPARATORS = re.compile(r"[\s_-]+")


def plain(text: str) -> str:
    """Straighten quotes and hyphens, expand ligatures and drop invisible characters."""
    return unicodedata.normalize("NFKC", text.translate(_PLAIN))


def lookup_form(text: str) -> str:
    """The form under which "Hot dog", "hot-dog" and "hot_dog" meet."""
    if text.isascii() and text.isalpha():
        return text.lower()
    decomposed = unicodedata.normalize("NFD", plain(text).lower())
    unaccented = "".join(char for char in decomposed if not "\u0300" <= char <= "\u036f")
    return _SEPARATORS.sub("_", unaccented).strip("_")


def closed_form(text: str) -> str:
    """Lower case without spaces, so that it is the same however a text is cut into tokens."""
    return "".join(plain(text).casefold().split())
