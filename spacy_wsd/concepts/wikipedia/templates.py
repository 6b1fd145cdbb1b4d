"""Templates. Those that carry a sentence's words give them, and the rest vanish.

A dump's templates are Lua programs, so the common ones of the English Wikipedia are known by name.
"""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, takewhile

from .titles import marks_disambiguation

MAX_DEPTH = 40

_BRACES = re.compile(r"(\{\{|\}\})")
_PARAMETER = re.compile(r"\{\{\{[^{}]*+\}\}\}")
_NAME = re.compile(r"\s*(?:(?:safe)?subst:|template:)?([^|:]*)", re.IGNORECASE)
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_KEY = re.compile(r"\s*+([\w -]++)=")
_GONE = "\5"  # Where a template vanished.
_GONE_BETWEEN_WORDS = re.compile(r"\x05(?<=\w\x05)\x05*+(?=\w)")
_RANGES = {"-": "\u2013", "x": "\u00d7", "to(-)": "to", "and(-)": "and", "+/-": "\u00b1"}
_RANGES |= {word: word for word in ("\u2013", "\u00d7", "\u00b1", "to", "and", "or", "by")}
_NUMBER = re.compile(r"[-+\u2212]?[\d.,/+]+")


class PageError(Exception):
    """A page is past a limit. It is left out."""


@dataclass
class Call:
    numbered: list[str]
    named: dict[str, str]

    def __getitem__(self, place: int) -> str:
        """As in wikitext, the first argument is 1, and a missing one is empty."""
        return self.numbered[place - 1] if place <= len(self.numbered) else ""


def _call(arguments: str) -> Call:
    named, places = {}, map(str, count(1))
    for argument in _ARGUMENT.findall(arguments):
        key = _KEY.match(argument)
        named[key[1].strip() if key else next(places)] = argument[key.end() if key else 0 :].strip()
    given = takewhile(named.__contains__, map(str, count(1)))
    return Call([named[place] for place in given], named)


def _measure(call: Call) -> str:
    """The amounts and units as they are given: "2 to 5 km", or "6 ft 2 in"."""
    words, at = [call[1]], 2
    while call[at] in _RANGES:
        words += _RANGES[call[at]], call[at + 1]
        at += 2
    while _NUMBER.fullmatch(call[at + 1]) and call[at + 2]:
        words += call[at], call[at + 1]
        at += 2
    return " ".join([*words, call[at]])


def _fraction(call: Call) -> str:
    *whole, above, below = call.numbered if call[2] else ["1", call[1]]
    return " ".join([*whole, f"{above}/{below}"])


def _date(call: Call) -> str:
    is_number = call[2].isdecimal() and len(call[2]) < 3 and int(call[2]) <= 12
    month = calendar.month_name[int(call[2])] if is_number else call[2]
    return " ".join(filter(None, (call[3].lstrip("0"), month, call[1])))


def _as_of(call: Call) -> str:
    opening = "Since" if call.named.get("since") else "" if call.named.get("bare") else "As of"
    text = f"{opening.lower() if call.named.get('lc') else opening} {_date(call)}"
    return call.named.get("alt") or text.strip()


def _first(call: Call) -> str:
    return call[1] or call.named.get("text") or call.named.get("quote", "")


def _link(title: str, text: str = "") -> str:
    return title if "[[" in title or not title else f"[[{title}|{text or title}]]"


def _ship(prefix: str) -> Callable[[Call], str]:
    def link(call: Call) -> str:
        name = f"{prefix} {call[1]}"
        return _link(f"{name} ({call[2]})" if call[2] else name, name)

    return link


# Signs that mean something in wikitext are given as entities.
_SIGNS = {
    "snd,spnd,sndash,spndash,spaced ndash,spaced en dash,dash": " \u2013 ",
    "ndash,en dash,endash,--": "\u2013",
    "mdash,em dash,emdash": "\u2014",
    "nbsp,space,spaces,sp,thinsp,hair space": " ",
    "\u00b7,dot,middot,\u2022,bull": " \u00b7 ",
    "'": "&#39;",
    "'s": "&#39;s",
    '\' ",-"," \'': '"',
    "!,pipe": "&#124;",
    "=": "&#61;",
    "nbhyph,hyphen": "-",
    "shy,wbr,zwsp,okina": "",
    "br,break,clear,-,pb": "<br>",
}
_RENDERERS: dict[str, Callable[[Call], str]] = {
    "nowrap,nobr,nobreak,formatnum,nts,small,smaller,big,larger,sc,smallcaps,small caps,em,strong,"
    "sup,sub,abbr,tooltip,math,mvar,var,code,ipa,vanchor,visible anchor,keypress,key press,sic,"
    "not a typo,proper name,noitalic,nobold,center,longitem,angbr,vr,linktext,gloss": _first,
    "lang,langx,native name,script,color,colour,font color": lambda c: c.named.get("text") or c[2],
    "transl,transliteration,tlit,resize": lambda c: c[3] or c[2] or c[1],
    "quote,blockquote,cquote,quotation,quote box,poem quote": lambda c: f"\n:{_first(c)}\n",
    "plainlist,plain list,flatlist": lambda c: f"\n{c[1]}\n",
    "hlist,ubl,unbulleted list,bulleted list": lambda c: ", ".join(c.numbered),
    "nihongo": lambda c: f"{c[1] or c[3]} ({c[2]})",
    "chem,chem2": lambda c: "".join(c.numbered),
    "convert,cvt": _measure,
    "val": lambda c: f"{c[1]} {c.named.get('u') or c.named.get('ul', '')}".strip(),
    "frac,sfrac,fraction": _fraction,
    "e": lambda c: f"\u00d710^{c[1]}",
    "us$,usd": lambda c: f"US${c[1]}",
    "circa,c.": lambda c: f"c. {c[1]}".strip(),
    "as of,asof": _as_of,
    "birth date,death date,birth date and age,death date and age,start date,end date,dts": _date,
    "ill,interlanguage link": lambda c: _link(c[1], c.named.get("lt", "")),
    "flag,flagcountry": lambda c: _link(c[1], c.named.get("name", "")),
    "sortname": lambda c: _link(c[3] or f"{c[1]} {c[2]}", f"{c[1]} {c[2]}"),
} | {prefix.lower(): _ship(prefix) for prefix in ("USS", "HMS", "SS", "RMS", "SMS")}
_SIGN = {name: sign for names, sign in _SIGNS.items() for name in names.split(",")}
_RENDER = {name: render for names, render in _RENDERERS.items() for name in names.split(",")}


def _expand(name: str, arguments: str) -> str:
    if name in _SIGN:
        return _SIGN[name]
    if render := _RENDER.get(name, _first if name.startswith("lang-") else None):
        # {{formatnum:1000}} has its first argument after a colon.
        return render(_call(f"|{arguments[1:]}")) or _GONE
    return _GONE


def expand_templates(wikitext: str) -> tuple[str, bool]:
    """The text without templates, and whether one of them marks a disambiguation page."""
    unclosed: list[list[str]] = [[]]
    disambiguates = False
    for part in _BRACES.split(_PARAMETER.sub("", wikitext)):
        if part == "{{":
            if len(unclosed) > MAX_DEPTH:
                raise PageError(f"it has over {MAX_DEPTH} templates open at once")
            unclosed.append([])
        elif part != "}}":
            unclosed[-1].append(part)
        elif len(unclosed) > 1:
            content = "".join(unclosed.pop())
            head = _NAME.match(content)
            assert head
            name = " ".join(head[1].lower().replace("_", " ").split())
            disambiguates |= marks_disambiguation(name)
            unclosed[-1].append(_expand(name, content[head.end() :]))
    text = " ".join(map("".join, unclosed))
    return _GONE_BETWEEN_WORDS.sub(" ", text).replace(_GONE, ""), disambiguates
