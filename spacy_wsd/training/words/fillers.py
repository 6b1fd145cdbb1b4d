"""Words from the inventory for the slots of written lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from ...corpora.documents import Word
from ...lexicon.inventory import Inventory
from ...lexicon.lexelts import split_lexelt
from ...lexicon.morphology import Morphology

_FIRST_SENSES = 4
_SHARE_OF_AMBIGUOUS = 0.6
_PLACES = ("place", "country")
_COUNTRY_WEIGHT = 12  # Few are spelled like a common noun, but those are often named.
_PRONOUNS = {"one's": "his her my their your our", "oneself": "himself herself myself themselves"}


class Fillers:
    """Slots that `kinds` defines by their synsets, and those that `_slots_of` names."""

    def __init__(self, inventory: Inventory, kinds: Mapping[str, Sequence[str]]):
        self._inventory, self._morphology = inventory, Morphology(inventory)
        self._irregular = _irregular_forms(inventory)
        self._roots = {
            slot: {inventory.synset_numbers[name] for name in names}
            for slot, names in kinds.items()
        }
        self._words: dict[str, list[Word]] = defaultdict(list)
        self._ambiguous: dict[str, list[Word]] = defaultdict(list)
        for lexelt in inventory.lexelts:
            for slot, word in self._slots_of(lexelt):
                self._words[slot].append(word)
                if len(inventory.candidates(lexelt)) > 1 or self._is_also(lexelt, "va"):
                    self._ambiguous[slot].append(word)

    def draw(self, slot: str, random: Random) -> Word:
        """A word for `slot` or `slot+ending`. Ambiguous ones teach more, so they come oftener."""
        slot, _, ending = slot.partition("+")
        hard = random.random() < _SHARE_OF_AMBIGUOUS and len(self._ambiguous[slot]) > 20
        word = random.choice(
            (self._ambiguous if hard and slot != "compound" else self._words)[slot]
        )
        parts, pos = word.text.split(), word.lexelt[-1]
        head = 0 if pos == "v" else -1
        parts[head] = self._inflect(parts[head], pos, ending)
        parts = [random.choice(_PRONOUNS[p].split()) if p in _PRONOUNS else p for p in parts]
        return replace(word, text=" ".join(parts))

    def _inflect(self, lemma: str, pos: str, ending: str) -> str:
        if not ending or (pos == "n" and lemma.endswith("s")):
            return lemma
        for form in self._irregular.get((lemma, pos), ()):
            its_ending = "ing" if form.endswith("ing") else "s" if form.endswith("s") else "ed"
            if pos == "n" or its_ending == ending:
                return form
        if ending == "s":
            return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|z|ch|sh)$", r"\1e", lemma)) + "s"
        return re.sub("(?<=[^e])e$" if ending == "ing" else "e$", "", lemma) + ending

    def _is_also(self, lexelt: str, parts_of_speech: str) -> bool:
        others = (f"{lexelt[:-1]}{pos}" for pos in parts_of_speech)
        return any(other != lexelt and self._inventory.candidates(other) for other in others)

    def _slots_of(self, lexelt: str) -> Iterator[tuple[str, Word]]:
        inventory = self._inventory
        lemma, pos = split_lexelt(lexelt)
        parts = lemma.split("_")
        if (
            not re.fullmatch("[a-z_'-]{3,}", lemma)
            or lemma in self._morphology.rules.function_words
        ):
            return
        word = Word(" ".join(parts), "", lexelt)
        senses = inventory.candidates(lexelt)
        is_attested = inventory.frequencies[senses[0]] > 0
        if pos == "v" and not _PRONOUNS.keys().isdisjoint(parts):
            yield "idiom", word
        elif pos == "v" and lemma.isalpha() and is_attested:
            yield "verb", word
        elif pos == "a" and len(parts) == 1 and (is_attested or "-" in lemma):
            yield "hyphenated_adjective" if "-" in lemma else "adjective", word
        elif pos == "n" and len(parts) < 4:
            yield from self._noun_slots(word, senses)

    def _noun_slots(self, word: Word, senses: range) -> Iterator[tuple[str, Word]]:
        inventory, lemma = self._inventory, word.lexelt[:-2]
        by_slot: dict[tuple[str, str], list[int]] = defaultdict(list)  # With the lemma's spelling.
        common = []
        for sense in senses:
            synset = inventory.sense_synsets[sense]
            spelled = max(name for name in inventory.lemmas(synset) if name.lower() == lemma)
            above = inventory.above(synset)
            slots = [slot for slot, roots in self._roots.items() if not roots.isdisjoint(above)]
            if spelled.isupper() and lemma.isalpha():
                slots = ["acronym", *["medical_acronym"] * ("illness" in slots)]
            elif spelled == lemma:
                common.append(sense)
                slots = [slot for slot in slots if slot not in _PLACES]
            else:
                slots = [slot for slot in slots if slot in _PLACES]
            for slot in slots:
                by_slot[slot, spelled.replace("_", " ")].append(sense)
        most = inventory.frequencies[senses[0]]
        for (slot, text), own in by_slot.items():
            filler = Word(text, "", word.lexelt, [inventory.sense_ids[i] for i in own])
            rival = 4 * (inventory.frequencies[own[0]] + 1) < most
            if own[0] - senses[0] < _FIRST_SENSES and not rival:
                yield slot, filler
            if slot in _PLACES and common and lemma.isalpha() and not rival:
                thing = replace(word, senses=[inventory.sense_ids[i] for i in common])
                times = _COUNTRY_WEIGHT if slot == "country" else 1
                yield from [("homonym_place", filler), ("homonym", thing)] * times
        if common:
            yield from ((slot, word) for slot in self._slots_by_form(lemma, most > 0))

    def _slots_by_form(self, lemma: str, is_attested: bool) -> Iterator[str]:
        morphology, parts = self._morphology, lemma.split("_")
        inflects = any(morphology.spelled(stem, "n") for stem in morphology.stems(lemma, "n"))
        if "-" in lemma:
            yield from ["hyphenated"] * (len(parts) == 1)
        elif len(parts) > 1:
            yield from ["compound"] * all(len(morphology.lexelts(part)) > 1 for part in parts)
        elif inflects and (not lemma.endswith("s") or lemma.endswith("ics")):
            yield "false_plural"
        elif lemma.endswith("ful"):
            yield "measure"
        elif lemma.endswith("s") and not inflects and not lemma.endswith(("ss", "us", "is", "as")):
            yield "plural_only"
        elif is_attested and not inflects:
            yield "noun"


def _irregular_forms(inventory: Inventory) -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for pos, irregulars in inventory.exceptions.items():
        for form, lemmas in irregulars.items():
            for lemma in lemmas:
                forms[lemma, pos].append(form)
    return forms
