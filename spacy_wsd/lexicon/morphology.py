"""From word forms to an inventory's lexelts, by its irregular forms and its language's rules."""

from collections import defaultdict

from .inventory import Inventory
from .languages import rules_for
from .lexelts import split_lexelt
from .spelling import lookup_form

_LONGEST_FORM = 100


class Morphology:
    """All forms, in and out, are spelled as `lookup_form` gives them."""

    def __init__(self, inventory: Inventory):
        # Only WordNet, and what is built on it, comes with irregular forms.
        self.rules = rules_for("en" if inventory.exceptions else "")
        self._irregulars = {pos: inventory.exceptions.get(pos, {}) for pos in self.rules.pos}
        self._is_lexelt = inventory.has_lexelt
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
        stems = self.rules.stems(form, pos, self._irregulars[pos])
        if "_" in form:  # "runners-up", as one token.
            head, rest = form.split("_", 1)
            heads = self.rules.stems(head, pos, self._irregulars[pos])
            stems += [f"{stem}_{rest}" for stem in heads]
        return stems and [stem for stem in dict.fromkeys(map(lookup_form, stems)) if stem != form]

    def spelled(self, form: str, pos: str) -> list[str]:
        """The lexelts whose lemma is `form`, with spaces or with hyphens."""
        lexelt = f"{form}.{pos}"
        exact = [lexelt] if self._is_lexelt(lexelt) else []
        return exact + self._respelled.get(lexelt, [])

    def lexelts(self, form: str) -> list[tuple[str, bool]]:
        """Every lexelt that `form` belongs to as it is spelled, and whether it is inflected."""
        found = []
        for pos in self.rules.pos:
            stems = self.stems(form, pos)
            # WordNet also lists "better" and "worst" as lemmas. Users expect "good" and "bad".
            if pos == "a" and stems and stems[0][0] != form[0] and self.spelled(stems[0], pos):
                stems = stems[:1]
            elif own := self.spelled(form, pos):
                found += [(lexelt, False) for lexelt in own]
            for stem in stems:
                found += [(lexelt, True) for lexelt in self.spelled(stem, pos)]
        return found

    def guesses(self, form: str, known: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
        """More lexelts, by rare inflections and other spellings, where the `known` leave a gap."""
        if len(form) > _LONGEST_FORM:
            return []
        spellings = self.rules.spellings(form)
        if not known or form.endswith("'"):
            spellings += [*self.rules.formal_spellings(form), form.rstrip("'")]
        if not known and "_" in form:
            spellings.append(form.replace("_", ""))  # "co-operate"
        found = [pair for other in spellings if other != form for pair in self.lexelts(other)]
        taken = {lexelt[-1] for lexelt, _ in known}
        for pos, irregulars in self._irregulars.items():
            for stem in () if pos in taken else self.rules.rare_stems(form, pos, irregulars):
                found += [(lexelt, True) for lexelt in self.spelled(lookup_form(stem), pos)]
        return found and [pair for pair in dict(found).items() if pair[0][-1] not in taken]
