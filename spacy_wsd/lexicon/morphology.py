"""From word forms to lexelts, by WordNet's exception lists and suffix rules."""

from collections import defaultdict

from .inventory import Inventory
from .lexelts import POS, split_lexelt
from .spelling import lookup_form

_SUFFIXES = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _SUFFIXES.items()}
_ENDINGS = {pos: tuple(old for old, _ in rules) for pos, rules in _RULES.items()}
# What spaCy's tokenizer leaves of a contraction.
_CONTRACTIONS = {
    "v": {
        "'s": ["be", "have"],
        "'re": ["be"],
        "'m": ["be"],
        "ai": ["be"],
        "'ve": ["have"],
        "'d": ["have"],
        "gon": ["go"],
    },
    "r": {"n't": ["not"]},
}


class Morphology:
    """All forms, in and out, are spelled as `lookup_form` gives them."""

    def __init__(self, inventory: Inventory):
        self._inventory = inventory
        self._lexelts = frozenset(inventory.lexelts)
        self._respelled: dict[str, list[str]] = defaultdict(list)
        self.expressions: set[str] = set()  # Every multiword lemma.
        self.prefixes: set[str] = set()  # The leading words of every multiword lemma.
        for lexelt in inventory.lexelts:
            form, pos = split_lexelt(lexelt)
            if "-" in form or "/" in form or not form.isascii():
                spelled, form = form, lookup_form(form.replace("/", " / "))
                if form != spelled:
                    self._respelled[f"{form}.{pos}"].append(lexelt)
            if "_" in form:
                self.expressions.add(form)
            while "_" in form:
                form = form.rpartition("_")[0]
                self.prefixes.add(form)
                self.prefixes.add(form.rpartition("'")[0] or form)

    def stems(self, form: str, pos: str) -> list[str]:
        """What `form` could be an inflection of, whether or not the inventory knows it."""
        irregular = self._inventory.exceptions.get(pos, {}).get(form)
        if irregular:
            stems = [lookup_form(lemma) for lemma in irregular]
        elif form in _CONTRACTIONS.get(pos, {}):
            stems = _CONTRACTIONS[pos][form]
        elif self._inventory.exceptions and form.endswith(_ENDINGS[pos]):
            if pos == "n" and form.endswith("ss"):
                return []
            stems = [form[: -len(old)] + new for old, new in _RULES[pos] if form.endswith(old)]
            stems = [stem for stem in stems if len(stem) > 1]
        else:
            return []
        return [stem for stem in dict.fromkeys(stems) if stem != form]

    def spelled(self, form: str, pos: str) -> list[str]:
        """The lexelts whose lemma is `form`, with spaces or with hyphens."""
        lexelt = f"{form}.{pos}"
        exact = [lexelt] if lexelt in self._lexelts else []
        return exact + self._respelled.get(lexelt, [])

    def lexelts(self, form: str) -> list[tuple[str, bool]]:
        """Every lexelt that `form` can belong to, and whether it is then inflected."""
        found = []
        for pos in POS:
            stems = self.stems(form, pos)
            # WordNet also lists "better" and "worst" as lemmas. Users expect "good" and "bad".
            if pos == "a" and stems and stems[0][0] != form[0] and self.spelled(stems[0], pos):
                stems = stems[:1]
            else:
                found += [(lexelt, False) for lexelt in self.spelled(form, pos)]
            found += [(lexelt, True) for stem in stems for lexelt in self.spelled(stem, pos)]
        return found
