"""The morphology of the languages that `xx` covers: simplemma, and a few regular endings."""

import re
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
# simplemma gives one lemma, though "cuentas" has a noun's and a verb's. These regular endings, each
# with what the lemma has in its place, lead to the others.
_IBERIAN = {
    "n": "s: es:",
    "v": "a:ar as:ar o:ar e:ar e:er e:ir ado:ar ada:ar ados:ar adas:ar ido:er ido:ir ida:er ida:ir",
    "a": "a:o as:o os:o s: es:",
}
_ENDINGS = {
    "ca": {"n": "s: es:a", "v": "a:ar o:ar es:ar at:ar ada:ar", "a": "a: s: es:"},
    "de": {"n": "n: en: e: s:", "v": "t:en e:en", "a": "e: en: er: es:"},
    "es": _IBERIAN,
    "fr": {"n": "s: x:", "v": "e:er es:er é:er ée:er és:er ées:er it:ire", "a": "e: es: s:"},
    "it": {
        "n": "i:o i:e i:a e:a hi:o he:a i:io",
        "v": "a:are o:are i:are ato:are ata:are ati:are ate:are ito:ire ita:ire uto:ere uta:ere",
        "a": "a:o e:o i:o i:e",
    },
    "nl": {"n": "s: en:", "v": ":en t:en", "a": "e:"},
    "pt": _IBERIAN,
}
_RULES = {
    lang: [(*rule.split(":"), pos) for pos, rules in own.items() for rule in rules.split()]
    for lang, own in _ENDINGS.items()
}
# Vowels that stress changes in a stem's last syllable, as in cuenta, of contar.
_STEM_CHANGES = {
    ("es", "v"): [(re.compile("ue(?=[^aeiou]+$)"), "o"), (re.compile("ie(?=[^aeiou]+$)"), "e")]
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


def regular_lemmas(form: str, lang: str) -> Iterator[tuple[str, str]]:
    """What a form could be an inflection of, and in which part of speech."""
    for ending, replacement, pos in _RULES.get(lang, ()):
        if form.endswith(ending) and len(form) > len(ending) + 2:
            stem = form.removesuffix(ending)
            yield stem + replacement, pos
            for stressed, vowel in _STEM_CHANGES.get((lang, pos), ()):
                if stressed.search(stem):
                    yield stressed.sub(vowel, stem) + replacement, pos


def japanese_stems(lexelts: Iterable[str]) -> Mapping[str, Sequence[str]]:
    """The lexelts of each inflected stem, for text that no morphological tokenizer has read."""
    stems = defaultdict(list)
    for lexelt in lexelts:
        changes = _JAPANESE.get(lexelt[-1], {}).get(lexelt[-3:-2])
        for change in changes.split(" ") if changes and len(lexelt) > 3 else ():
            stems[lexelt[:-3] + change].append(lexelt)
    return dict(stems)
