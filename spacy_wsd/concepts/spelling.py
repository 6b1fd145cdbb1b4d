"""How names are cut into tokens, hashed for matching, and spelled for looking up."""

import re
from functools import lru_cache

from langcodes import standardize_tag
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.util import LANG_ALIASES, get_lang_class

from ..lexicon.spelling import plain

MAX_NAME_TOKENS = 8
ANY_LANGUAGE = "xx"  # spaCy's code for `mul`, under which Wikidata has its default names.
HASH_FACTOR = 0x9E3779B97F4A7C15

# A Chinese or Japanese character, a word, a line break or a sign. Names and pages are cut alike,
# in any language, at a tenth of the cost of spaCy's tokenizer.
_HAN = "\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(
    rf"[{_HAN}]|[^\W{_HAN}]+(?:[\u0300-\u036f\u0900-\u0dff\u200c][^\W{_HAN}]*)*|\n|\S"
)

# Persian is typed with Arabic letters too, and with or without vowel marks and non-joiners.
_LOOKUP = str.maketrans(
    {"_": " ", "\u200c": " ", "\u064a": "\u06cc", "\u0643": "\u06a9"}
    | dict.fromkeys(map(chr, range(0x64B, 0x653)))
)
_CODES = {alias: code for code, aliases in LANG_ALIASES.items() for alias in aliases}
_CODES |= {"cmn": "zh", "arb": "ar", "als": "sq", "zsm": "ms"}


def name_hash(name: str) -> int | None:
    """None if the name is too long to be matched."""
    tokens, value = TOKEN.findall(name), 0
    for token in tokens:
        value = (value * HASH_FACTOR + hash_string(token)) % 2**64
    return value if 0 < len(tokens) <= MAX_NAME_TOKENS else None


def lookup_key(name: str) -> str:
    if name.isascii():
        return " ".join(name.replace("_", " ").lower().split())
    return " ".join(plain(name).translate(_LOOKUP).casefold().split())


@lru_cache(maxsize=5000)
def language_code(code: str) -> str:
    """Wikipedia's code for a language that wordnets name by three letters."""
    code = code.strip().lower()
    if code in _CODES or not re.fullmatch("[a-z]{3}", code):
        return _CODES.get(code, code)
    short = standardize_tag(code)
    return short if len(short) == 2 else code


@lru_cache
def stop_words(lang: str) -> frozenset[str]:
    try:
        return frozenset(get_lang_class(lang).Defaults.stop_words)
    except ImportError:  # spaCy lacks most of Wikipedia's languages.
        return frozenset()


def can_be_matched(name: str, lang: str) -> bool:
    """A letter or a function word names something only where an editor links it."""
    return len(name) > 1 and (name.isupper() or name.lower() not in stop_words(lang))
