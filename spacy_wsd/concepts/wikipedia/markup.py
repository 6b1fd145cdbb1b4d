"""Wikitext's tags, tables, lists and emphasis. Every step takes time in proportion to the page."""

import re
from collections.abc import Iterator

NOT_PROSE = "\1"  # Starts the line of a heading, a list item or a cell.

_SILENT_TAGS = (
    "ref references gallery imagemap math chem ce score timeline graph source syntaxhighlight "
    "hiero includeonly templatedata mapframe inputbox".split()
)
_VERBATIM_TAGS = ("nowiki", "pre")
_OPENER = re.compile(
    rf"<(?:!--|({'|'.join([*_SILENT_TAGS, *_VERBATIM_TAGS])})(?=[\s/>])([^<>]*+)>)", re.IGNORECASE
)
_CLOSERS = {
    name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in (*_SILENT_TAGS, *_VERBATIM_TAGS)
} | {"": re.compile(r"-->|\Z")}
_AS_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|<>'=*_"}

_BLOCK_TAGS = dict.fromkeys("br hr p".split(), "\n")
_BLOCK_TAGS |= dict.fromkeys(
    "li dd dt td th tr div table caption h1 h2 h3 h4 h5 h6".split(), f"\n{NOT_PROSE}"
)
_INLINE_TAGS = frozenset(
    "abbr b bdi big blockquote center cite code del dfn dl em font i ins kbd mark noinclude ol "
    "onlyinclude poem q rb rp rt ruby s samp section small span strike strong sub sup tbody "
    "templatestyles thead time tt u ul var wbr".split()
) | set(_CLOSERS)
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*+)(?=[\s/>])[^<>]*+>")
_EXTERNAL_LINK = re.compile(r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_ADDRESS = re.compile(r"https?://[^\s<>\[\]\x01-\x04]++")
_EMPHASIS = re.compile(r"''(?:'''|')?")
_SWITCH = re.compile(r"__[A-Z]++__")
_CELL_BORDER = re.compile(r"\|\||!!")


def remove_hidden(wikitext: str) -> str:
    """Without comments, footnotes, formulas and the like. What <nowiki> holds is no markup."""
    parts, at, never_closed = [], 0, set()
    while opener := _OPENER.search(wikitext, at):
        parts.append(wikitext[at : opener.start()])
        name, at = (opener[1] or "").lower(), opener.end()
        if name in never_closed or (opener[2] or "").endswith("/"):
            continue
        if closer := _CLOSERS[name].search(wikitext, at):
            if name in _VERBATIM_TAGS:
                parts.append(wikitext[at : closer.start()].translate(_AS_ENTITIES))
            at = closer.end()
        else:
            never_closed.add(name)
    return "".join([*parts, wikitext[at:]])


def _is_hatnote(line: str) -> bool:
    """A whole line in italics."""
    return line.startswith("''") and line[2:3] != "'" and line.endswith(("''", "''."))


def _lines(wikitext: str) -> Iterator[str]:
    tables = 0
    for line in wikitext.split("\n"):
        if not tables and line[:1] not in " \t:{|!=*#;'-":
            yield line
            continue
        bare = line.lstrip(" \t:")
        if bare.startswith("{|"):
            tables += 1
        elif tables and bare.startswith("|}"):
            tables -= 1
        elif bare.startswith(("|", "!")):  # A template may have opened the table.
            cells = () if bare.startswith("|-") else _CELL_BORDER.split(bare[1:].lstrip("+"))
            yield from (NOT_PROSE + cell.rpartition("|")[2].strip() for cell in cells)
        elif line.startswith("=") and line.rstrip().endswith("="):
            yield NOT_PROSE + line.strip("= \t")
        elif tables or line.startswith(("*", "#", ":", ";")) or _is_hatnote(line):
            yield NOT_PROSE + line.lstrip("*#:; ")
        elif not line.startswith("----"):
            yield line


def _tag_text(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name in _BLOCK_TAGS:
        return "\n" if tag[1] else _BLOCK_TAGS[name]
    return "" if name in _INLINE_TAGS else tag[0]


def remove_layout(wikitext: str) -> str:
    """Of text whose templates and links are gone. Entities stay."""
    text = "\n".join(_lines(_EXTERNAL_LINK.sub(r"\1", wikitext)))
    text = _ADDRESS.sub("", _TAG.sub(_tag_text, text))
    return _SWITCH.sub("", _EMPHASIS.sub("", text))
