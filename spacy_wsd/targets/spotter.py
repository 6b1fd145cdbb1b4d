"""Targets in languages other than English, where no tagged text could teach a suggester.

The lexicon says what a word can be. Its class in this context comes from the pipeline's tagger, or
else from the multilingual encoder.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy
from spacy.tokens import Doc

from ..encoding.passage import Passage
from ..layers.block import Array
from ..layers.bridge import CLASSES, Bridge
from ..lexicon.interlingual import wordnet_synset
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import split_lexelt
from ..lexicon.open_wordnets.priors import synset_tags
from ..pretrained import shipped_inventory
from .lemmas import LemmaFinder, Match, parts_of
from .reading import Reading
from .segmentation import segment
from .target import Target
from .words import Words

_OTHER, _NAME, _NOUN = map(CLASSES.index, ("other", "name", "n"))
_TAGS = {"PROPN": "name", "NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_TAGGER_TRUST = 0.95
# Places, organizations, languages and days have senses as names. People and the like have none.
_NAMED_KINDS = frozenset(
    f"noun.{kind}" for kind in ("location", "group", "object", "communication", "time")
)
_UNLIKELY = 0.02
_EXPRESSION = 0.8  # How often a listed expression is meant as one.
_COMMON = 3


class _Facts(NamedTuple):
    names: tuple[bool, ...]  # For each sense, whether a name can have it.
    tags: int
    is_added: bool
    is_common: bool  # Whether SemCor has several uses of its concepts.


class Spotter:
    def __init__(self, inventory: Inventory, bridge: Bridge):
        self._inventory, self._bridge = inventory, bridge
        self._finder = LemmaFinder(inventory)
        self._facts = lru_cache(maxsize=50_000)(self._look_up)

    def __reduce__(self) -> tuple[type, tuple[Inventory, Bridge]]:
        return Spotter, (self._inventory, self._bridge)

    def _look_up(self, lexelt: str) -> _Facts:
        inventory, names, uses = self._inventory, [], 0
        senses = inventory.candidates(lexelt)
        for sense in senses:
            synset = int(inventory.sense_synsets[sense])
            english = wordnet_synset(inventory.ili(synset))
            uses += 0 if english is None else int(synset_tags()[english])
            is_proper = english is not None and shipped_inventory().lemmas(english)[0][0].isupper()
            is_name = is_proper and inventory.supersenses[synset] in _NAMED_KINDS
            names.append(lexelt.endswith(".n") and (is_name or inventory.frequencies[sense] < 0))
        counts = inventory.frequencies[senses.start : senses.stop]
        tags, is_added = int(counts.clip(min=0).sum()), bool((counts < 0).any())
        return _Facts(tuple(names), tags, is_added, uses >= _COMMON)

    def _classes(self, doc: Doc, passage: Passage) -> Array:
        """(tokens, classes): their probabilities."""
        classes = self._bridge.predict(passage.summary)
        for i, token in enumerate(doc[passage.start : passage.end]):
            if token.pos:
                classes[i] *= 1 - _TAGGER_TRUST
                classes[i, CLASSES.index(_TAGS.get(token.pos_, "other"))] += _TAGGER_TRUST
        return classes

    def _ranked(
        self, tokens: Sequence[int], found: Sequence[Match], classes: Array
    ) -> list[Target]:
        """A target for each reading, likeliest first. `classes` are those of its tokens."""
        ranked = []
        for lexelt, trust in found:
            facts, hints = self._facts(lexelt), []
            chance = float(classes[CLASSES.index(split_lexelt(lexelt)[1] or "n")])
            if any(facts.names):
                name = float(classes[_NAME])
                shares = [chance + name * is_name + _UNLIKELY for is_name in facts.names]
                chance, hints = (
                    chance + name,
                    (self._bridge.config["temperature"] * numpy.log(shares)).tolist(),
                )
            probability = min(1.0, chance * trust)
            target = Target(tuple(tokens), lexelt, probability=probability, hints=tuple(hints))
            # Of two lexelts of one class, such as a noun and its plural, the commoner wins.
            ranked.append((probability * (1 + facts.tags + 1e6 * facts.is_added) ** 0.2, target))
        return [target for _, target in sorted(ranked, key=lambda pair: -pair[0])]

    def suggest(self, doc: Doc, reading: Reading, passage: Passage) -> list[Target]:
        """The passage's targets, chosen from left to right."""
        words = Words.of(reading, passage.start, passage.end, self._finder.is_word)
        classes = self._classes(doc, passage)
        units = self._runs(words, passage) if self._finder.is_unspaced else self._phrases(words)
        targets: list[Target] = []
        for places, expressions in units:
            tokens = words.tokens(places.start, range(len(places)))
            if targets and tokens[0] <= targets[-1].tokens[-1]:
                continue
            own = classes[[words.firsts[place] - passage.start for place in places]]
            if expressions:
                best = self._ranked(tokens, expressions, own.max(axis=0).clip(min=_UNLIKELY))[0]
                if best.probability >= self._bridge.config["min_word"] or best.lexelt[-1] == "r":
                    targets.append(replace(best, probability=_EXPRESSION))
                continue
            text = "".join(words.texts[place] for place in places)
            lemma = doc[tokens[0]].lemma_ if len(tokens) == 1 else ""
            if ranked := self._ranked(tokens, self._matches(doc, tokens, text, lemma), own.mean(0)):
                targets += ranked[: ranked[0].probability >= self._bridge.config["min_word"]]
        return targets

    def _matches(self, doc: Doc, tokens: Sequence[int], text: str, lemma: str) -> Sequence[Match]:
        """A tagger can tell a function word from its homograph, and a glossary may define one."""
        found = self._finder.matches(text, lemma)
        if self._finder.is_function_word(text) and doc[tokens[0]].pos_ not in ("NOUN", "ADJ"):
            return [match for match in found if self._facts(match.lexelt).is_added]
        return found

    def _phrases(self, words: Words) -> Iterator[tuple[range, list[Match]]]:
        """At each word: its expressions, longest first, and then the word alone, with none."""
        split = [() if text == "-" else parts_of(text) or (text,) for text in words.texts]
        parts = [part for own in split for part in own]
        owners = [place for place, own in enumerate(split) for _ in own]
        for first, place in enumerate(owners):
            if first and owners[first - 1] == place:
                continue
            by_end: dict[int, list[Match]] = {}
            for length, lexelt in self._finder.expressions(parts, first):
                last = owners[first + length - 1]
                ends_a_word = owners[first + length : first + length + 1] != [last]
                if ends_a_word and self._is_idiom(parts[first : first + length], lexelt):
                    by_end.setdefault(last, []).append(Match(lexelt))
            for last in sorted(by_end, reverse=True):
                yield range(place, last + 1), by_end[last]
            yield range(place, place + 1), []

    def _is_idiom(self, parts: Sequence[str], lexelt: str) -> bool:
        """Lexicons also list free phrases, such as "de la ville" for urban.

        An adverb with one content word counts only if its concept is common: "sin embargo" does,
        and "en un banco", for aground, does not.
        """
        content = [not self._finder.is_function_word(part) for part in parts]
        if (facts := self._facts(lexelt)).is_added:
            return True
        if lexelt.endswith(".r"):
            return sum(content) + facts.is_common > 1
        return sum(content) > 1 and content[-1] and (content[0] or not lexelt.endswith(".n"))

    def _runs(self, words: Words, passage: Passage) -> Iterator[tuple[range, list[Match]]]:
        if not words.texts:
            return
        firsts = numpy.array(words.firsts)
        spaces = numpy.array([words.reading.spaces[i] for i in words.firsts[:-1]], bool)
        glued = [*((numpy.diff(firsts) == 1) & ~spaces).tolist(), False]
        vectors = passage.summary[firsts - passage.start]
        bound = [*(vectors[1:] == vectors[:-1]).all(axis=1).tolist(), False]
        yield from ((run, []) for run in segment(words.texts, glued, bound, self._finder))

    def resolve(self, doc: Doc, passage: Passage, target: Target) -> list[Target]:
        """What a marked target can be whose lexelt is missing or unknown, likeliest first."""
        span = doc[target.tokens[0] : target.tokens[-1] + 1]
        lemma, pos = split_lexelt(target.lexelt)
        found = [*self._finder.matches(lemma)] if lemma else []
        found = found or [*self._finder.matches(span.text, span.lemma_ if len(span) == 1 else "")]
        parts = parts_of(span.text)
        found += [Match(x) for n, x in self._finder.expressions(parts, 0) if n == len(parts)]
        found = [match for match in dict.fromkeys(found) if match.lexelt.endswith(pos)]
        rows = [i - passage.start for i in target.tokens if i < passage.end]
        classes = self._classes(doc, passage)[rows].mean(axis=0) + _UNLIKELY
        ranked = self._ranked(target.tokens, found, classes)
        total, trusts = sum(option.probability for option in ranked), dict(found)
        return [
            replace(
                option, id=target.id, probability=option.probability / total * trusts[option.lexelt]
            )
            for option in ranked
        ]
