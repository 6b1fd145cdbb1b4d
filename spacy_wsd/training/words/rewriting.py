"""Edited prose, rewritten as people type. The words keep their labels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from ...corpora.documents import Word
from ...lexicon.languages import rules_for
from ...targets.target import NAME_LABEL
from .labels import Sentence

Rewrite = Callable[[Sentence, Random], Sentence]

_ENGLISH = rules_for("en")
_LEFT_OUT_OF_HEADLINES = frozenset("a an the is are was were has have had been".split())
_CODE = "config main run() index.html --force user_id None list x foo.bar true make".split()


def _each(sentence: Sentence, change: Callable[[str], str]) -> Sentence:
    return [replace(word, text=change(word.text)) for word in sentence]


def unchanged(sentence: Sentence, random: Random) -> Sentence:
    return sentence


def unpunctuated(sentence: Sentence, random: Random) -> Sentence:
    words = [word for word in sentence if word.text != '"']
    while len(words) > 1 and words[-1].text in ".!?;:,":
        words.pop()
    return words


def capitalized(sentence: Sentence, random: Random) -> Sentence:
    """With a capital first, and half of the time a full stop."""
    first = replace(sentence[0], text=sentence[0].text[0].upper() + sentence[0].text[1:])
    return [first, *sentence[1:], *[Word(".")] * (random.random() < 0.5)]


def lower_case(sentence: Sentence, random: Random) -> Sentence:
    kept = unpunctuated(sentence, random) if random.random() < 0.7 else sentence
    return _each(kept, str.lower)


def shouted(sentence: Sentence, random: Random) -> Sentence:
    return _each(sentence, str.upper)


def title_case(sentence: Sentence, random: Random) -> Sentence:
    small = _ENGLISH.minor_words if random.random() < 0.5 else ()

    def capital(match: re.Match[str]) -> str:
        return match[0] if match[0] in small or match[0] == "n" else match[0].capitalize()

    words = unpunctuated(sentence, random)
    words = _each(words, lambda text: re.sub(r"(?<![\w'])[a-z]+", capital, text))
    return [replace(words[0], text=words[0].text[0].upper() + words[0].text[1:]), *words[1:]]


def headline(sentence: Sentence, random: Random) -> Sentence:
    words = [word for word in sentence if word.text.lower() not in _LEFT_OUT_OF_HEADLINES]
    words = unpunctuated(words or sentence, random)
    if random.random() < 0.6:
        return title_case(words, random)
    return unpunctuated(capitalized(words, random), random)


def chat(sentence: Sentence, random: Random) -> Sentence:
    """With dropped g's and apostrophes, British endings, and now and then a word in capitals."""
    ending, words = random.choice(["in", "in'"]), []
    for word in lower_case(sentence, random) if random.random() < 0.6 else sentence:
        text = word.text
        if text in _ENGLISH.clitics.values():
            word = replace(word, text=text.replace("'", ""), glued=True)
        elif word.lexelt and random.random() < 0.04:
            word = replace(word, text=text.upper())
        elif word.lexelt:
            text = re.sub(r"(?<=\w{3})iz(?=e|ing|ation)", "is", text)
            word = replace(word, text=re.sub(r"(?<=\w{2})ing\b", ending, text))
        if text != "," or random.random() < 0.5:
            words.append(word)
    return words or sentence


def marked_up(sentence: Sentence, random: Random) -> Sentence:
    """With code or an address in the place of some names and nouns."""

    def stand_in(word: Word) -> Word:
        if word.non_target == NAME_LABEL or (word.lexelt.endswith(".n") and random.random() < 0.2):
            return Word(random.choice([f"`{random.choice(_CODE)}`"] * 3 + ["https://example.org"]))
        return word

    return list(map(stand_in, sentence))


def noun_phrases(sentence: Sentence) -> Iterator[Sentence]:
    """Runs of adjectives and nouns that end in a noun, and hold at least two words."""
    run: Sentence = []
    for word in [*sentence, Word(".")]:
        if word.lexelt.endswith((".a", ".n")) and not word.glued:
            run.append(word)
            continue
        if run and run[-1].lexelt.endswith(".n") and (len(run) > 1 or " " in run[0].text):
            yield run
        run = []


def pick(rewrites: dict[Rewrite, int], sentence: Sentence, random: Random) -> Sentence:
    """The sentence after one of the rewrites, which is drawn by their weights."""
    return random.choices(list(rewrites), list(rewrites.values()))[0](sentence, random)


AS_QUERY: dict[Rewrite, int] = {lower_case: 14, capitalized: 4, title_case: 2, shouted: 1}
AS_HEADLINE: dict[Rewrite, int] = {unchanged: 4, title_case: 5, shouted: 1}
AS_SENTENCE: dict[Rewrite, int] = {
    unchanged: 18,
    lower_case: 12,
    chat: 7,
    title_case: 2,
    shouted: 1,
}
