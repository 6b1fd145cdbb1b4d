"""The morphology of the languages that `xx` covers: simplemma, and a few regular endings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files

import simplemma

UNSPACED = frozenset(["ja", "zh"])  # A word there may be any run of tokens.
# An unknown word there may be a compound, whose last part says what kind of thing it is.
COMPOUNDING = frozenset(["da", "de", "fi", "hu", "nb", "nl", "sv", *UNSPACED])

_SIMPLEMMA_CODES = {"hr": "hbs"}
# simplemma gives one lemma, which for "cuentas" may be the verb's. These lead to the noun's.
_PLURALS = {
    "ca": "s: es:a",
    "de": "n: en: e: s:",
    "es": "s: es:",
    "fr": "s: x:",
    "it": "i:o i:e i:a e:a hi:o he:a i:io",
    "nl": "s: en:",
    "pt": "s: es:",
}
# For each last syllable of a Japanese verb or adjective, what stands there before an ending.
_JAPANESE = {
    "v": {
        "う": "わ い え お っ",
        "く": "か き け こ い っ",
        "ぐ": "が ぎ げ ご い",
        "す": "さ し せ そ",
        "つ": "た ち て と っ",
        "ぬ": "な に ね の ん",
        "ぶ": "ば び べ ぼ ん",
        "む": "ま み め も ん",
        "る": "ら り れ ろ っ ",  # The last is empty: 食べる becomes 食べ.
    },
    "a": {"い": "く かっ けれ"},
}


@cache
def function_words(lang: str) -> frozenset[str]:
    table = files(__package__).joinpath("function_words.tsv").read_text("utf-8")
    rows = dict(line.split("\t") for line in table.splitlines()[1:])
    return frozenset(rows.get(lang, "").split())


@lru_cache(maxsize=100_000)
def lemma_of(word: str, lang: str) -> str:
    """In lower case. In a language that simplemma lacks, it is the word."""
    with suppress(ValueError):
        word = simplemma.lemmatize(word, _SIMPLEMMA_CODES.get(lang, lang))
    return word.lower()


def singulars(form: str, lang: str) -> Iterator[str]:
    """What a noun could be the plural of."""
    for plural, singular in (rule.split(":") for rule in _PLURALS.get(lang, "").split()):
        if form.endswith(plural) and len(form) > len(plural) + 2:
            yield form.removesuffix(plural) + singular


def japanese_stems(lexelts: Iterable[str]) -> Mapping[str, Sequence[str]]:
    """The lexelts of each inflected stem, for text that no morphological tokenizer has read."""
    stems = defaultdict(list)
    for lexelt in lexelts:
        changes = _JAPANESE.get(lexelt[-1], {}).get(lexelt[-3:-2])
        for change in changes.split(" ") if changes and len(lexelt) > 3 else ():
            stems[lexelt[:-3] + change].append(lexelt)
    return dict(stems)
