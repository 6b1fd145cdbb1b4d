"""English: inflection, British and informal spellings, and the closed classes."""

import re
from collections.abc import Mapping, Sequence, Set

from spacy.lang.en.stop_words import STOP_WORDS

from ..lexelts import POS
from .protocol import Irregulars


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(old, new) for old, _, new in (pair.partition(":") for pair in text.split())]


class _Suffixes:
    """Rules written `ending:replacement`."""

    def __init__(self, rules: str):
        self._rules = _pairs(rules)
        self._endings = tuple(old for old, _ in self._rules)

    def __call__(self, form: str) -> list[str]:
        if not form.endswith(self._endings):
            return []
        stems = (form[: -len(old)] + new for old, new in self._rules if form.endswith(old))
        return [stem for stem in stems if len(stem) > 1]


_REGULAR = {
    "n": _Suffixes("s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y sful:ful"),
    "v": _Suffixes("s: ies:y es:e es: ied:y ed:e ed: ing:e ing:"),
    "a": _Suffixes("er: est: er:e est:e ier:y iest:y"),
    "r": _Suffixes(""),
}
_ENDINGS = {"n": ("s", "men", "sful"), "v": ("s", "ed", "ing"), "a": ("er", "est"), "r": ()}
_RARE = {
    "n": _Suffixes(
        "oes:o ves:fe esful:ful people:person ae:a i:us i:o a:um a:on ata:a ices:ex ices:ix es:is "
        "eaux:eau im:"
    ),
    "v": _Suffixes("cked:c cking:c ying:ie 'd: 'ed: 'ing:"),
    "a": _Suffixes("ier:ey iest:ey"),
    "r": _Suffixes("er: est: er:e est:e ier:y iest:y"),
}
_DOUBLED = {
    "n": re.compile(r"(.+[aeiou]([sz]))\2es"),
    "v": re.compile(r"(.*[aeiouy]([^aeiou]))\2(?:ed|ing|es)"),
    "a": re.compile(r"(.+[aeiou]([^aeiou]))\2(?:er|est)"),
}
_MUST_DOUBLE = re.compile(r"[^aeiouy]+[aeiou][bdgklmnprt]")  # So "hoped" is no form of "hop".
_SHORTEST_PREFIX, _SHORTEST_IRREGULAR = 2, 3

# What the tokenizer leaves of a contraction, and contractions that it leaves whole.
_CONTRACTIONS = {
    "v": _pairs(
        "'s:be 's:have 're:be 'm:be ai:be 've:have 'd:have gon:go wanna:want gimme:give "
        "lemme:let dunno:know hafta:have hasta:have gotcha:get betcha:bet tryna:try needa:need"
    ),
    "r": _pairs("n't:not"),
}
_CONTRACTED = {
    (form, pos): [lemma for other, lemma in pairs if other == form]
    for pos, pairs in _CONTRACTIONS.items()
    for form, _ in pairs
}

_VERBAL = "(?=(e|es|ed|ing|ingly|er|ers|able|ation|ations|ational)$)"
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (f"(?<=...[iy])s{_VERBAL}", "z"),
        (f"(?<=...[iy])z{_VERBAL}", "s"),
        ("(?<=..)our(?!$)|(?<=...)our$", "or"),
        ("(?<=...)or(?=(s|ed|ing|ful|less|able|ably|ite|ites)?$)", "our"),
        ("(?<=..[bgtv])re(?=s?$)", "er"),
        ("(?<=..[bgtv])r(?=(ed|ing)$)", "er"),
        ("(?<=.)[ao]e(?=...)|^[ao]e(?=....)", "e"),
        ("(?<=..[aeio])ll(?=(ed|ing|er|ers|or|ors|ous|ist|ists|i[sz].+)$)", "l"),
        ("(?<=...[aio])l(?=(s|ment|ments)?$)|(?<=..i)l(?=ful)", "ll"),
        ("(?<=...en)c(?=(e|es|ed|ing|eless)$)", "s"),
        ("(?<=...)ogu(e(?=s?$)|(?=ed$|ing$))", "og"),
        ("(?<=gram)me(?=s?$)", ""),
        ("(?<=dg)e(?=ment)|(?<=..)e(?=abl[ey]$)", ""),
        ("(?<=m)ou(?=l[dt])", "o"),
    ]
]
_MAY_BE_RESPELLED = re.compile(  # A quick test that every rule's matches pass.
    "[iy][sz][aei]|ou?r|[bgtv]r[ei]|[ao]e|[aeio]ll|[aio]l($|s|ment|ful)|enc|ogu|mme|dge|eabl|moul"
)
_INFORMAL = dict(
    _pairs(
        "tho:though nite:night tonite:tonight tmrw:tomorrow tmr:tomorrow ppl:people pls:please "
        "plz:please thx:thanks thanx:thanks luv:love bday:birthday prolly:probably rly:really "
        "srsly:seriously sorta:kinda lil:little li'l:little ol:old wuz:was sez:says msg:message "
        "msgs:messages fav:favorite fave:favorite govt:government gov't:government gud:good"
    )
)
_DROPPED_G = re.compile(r"(?<=..)in'?$")
_STRETCHED = re.compile(r"([a-z])\1{2,}")


class English:
    pos: Sequence[str] = POS
    function_words: Set[str] = frozenset(STOP_WORDS)
    minor_words: Set[str] = frozenset(
        "a an the and but or nor as at by for from in into of off on onto over per to up v vs via "
        "with".split()
    )
    coordinators: Set[str] = frozenset("and or to nor but".split())
    particles: Set[str] = frozenset(
        "about across ahead along apart around aside away back by down forth forward in off on out "
        "over round through together up".split()
    )
    slots: Mapping[str, Sequence[str]] = {
        **dict.fromkeys("my your his her its our their ur 's".split(), ("one's", "someone's")),
        **dict.fromkeys(
            "myself yourself himself herself itself ourselves yourselves themselves".split(),
            ("oneself",),
        ),
    }
    clitics: Mapping[str, str] = dict(_pairs("nt:n't m:'m s:'s re:'re ve:'ve d:'d ll:'ll"))
    cut_words: Set[str] = frozenset("id wed wont cant".split())

    def stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        if not form.endswith(_ENDINGS[pos]) and form not in irregulars:
            return list(_CONTRACTED.get((form, pos), ()))
        listed = list(irregulars.get(form) or _CONTRACTED.get((form, pos), ()))
        # WordNet lists a word as its own stem, as it does "bed", to keep the rules off it.
        # It does so for "taxis" too, which is also a plural.
        is_barred = form in listed and (pos != "n" or len(form) < 5)
        if is_barred or (pos == "n" and form.endswith("ss")):
            return listed
        regular = _REGULAR[pos](form)
        if regular and not form.endswith("s"):
            regular = [stem for stem in regular if _can_take_suffix(stem, form)]
        if pos in _DOUBLED and (doubled := _DOUBLED[pos].fullmatch(form)):
            regular.append(doubled[1])
        return listed + regular

    def rare_stems(self, form: str, pos: str, irregulars: Irregulars) -> list[str]:
        cuts = range(_SHORTEST_PREFIX, len(form) - _SHORTEST_IRREGULAR + 1) if pos in "nv" else ()
        # A compound inflects like its last part: "outgrew", "dormice".
        compounds = [form[:i] + stem for i in cuts for stem in irregulars.get(form[i:], ())]
        return compounds + [stem for stem in _RARE[pos](form) if len(stem) > 3 or "'" in form]

    def spellings(self, form: str) -> list[str]:
        if not _MAY_BE_RESPELLED.search(form):
            return []
        found = [form]
        for pattern, replacement in _SPELLINGS:
            # Each rule sees the others' results, since "colourise" differs twice.
            found += [pattern.sub(replacement, other) for other in found if pattern.search(other)]
        return [other for other in dict.fromkeys(found) if other != form]

    def formal_spellings(self, form: str) -> list[str]:
        if form in _INFORMAL:
            return [_INFORMAL[form]]
        found = [_DROPPED_G.sub("ing", form), *(_STRETCHED.sub(n, form) for n in (r"\1\1", r"\1"))]
        return [other for other in dict.fromkeys(found) if other != form]


def _can_take_suffix(stem: str, form: str) -> bool:
    if form.endswith("ing") and stem.endswith(("ye", "ee")):
        return form.startswith(stem)  # "dying" is no form of "dye".
    return not _MUST_DOUBLE.fullmatch(stem)
