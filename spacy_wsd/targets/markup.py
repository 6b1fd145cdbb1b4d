"""What is no prose: HTML, Markdown's marks, code, addresses and footnote numbers.

Every repeat in the patterns is bounded, or stops where the next match would begin, so that time
is linear in the text.
"""

import html
import re
from collections.abc import Iterator

# Noncharacters, which stand in for the characters of markup one for one.
HIDDEN = "\ufdd0"  # Nothing is seen.
BREAK = "\ufdd1"  # A paragraph, heading, list item or cell ends.
STOP = "\ufdd2"  # The same, and its last sentence has no full stop.
OPAQUE = "\ufdd3"  # Something is seen that is no word.

_STAND_IN = "X"  # What the encoder reads for an address or for long code.
_LONGEST_SHOWN_CODE = 24

_BLOCK_TAGS = (
    "address|article|aside|blockquote|body|br|button|caption|dd|details|div|dl|dt|figcaption|"
    "figure|footer|form|h[1-6]|head|header|hr|html|li|main|nav|ol|option|p|section|summary|table|"
    "tbody|td|tfoot|th|thead|title|tr|ul"
)
_VALUE = r"""\s*=\s*(?:"[^"]{0,4000}+"|'[^']{0,4000}+'|\{[^{}]{0,400}+\}|[^\s<>"']++)"""
# Without a value anywhere, "a<b and c>d" is no tag.
_TAG_END = rf"(?:(?=[^<>]{{0,400}}=)(?:\s++[\w:@.-]++(?:{_VALUE})?){{1,40}}|\s+open)?\s*/?>"
_DESTINATION = r"""\((?:[^()\s]|\([^()\s]*+\)){0,2000}+(?:\s+["'][^\n()]{0,300})?\)"""
_LABEL = r"[^\[\]]{0,500}+"
_REFERENCE = rf"(?:{_DESTINATION}|\[(?!\d){_LABEL}\])"
_REST = r"(?:[^\s<>\"`()\[\]]|\([^\s<>()]*+\))*(?<![.,;:!?'*_])"  # Of an address.
_ONE_PARAGRAPH = r"(?:(?!\n\s*\n)[^`]|(?!(?P=ticks))`){1,1000}?"

_AT_A_LINE = {
    "block": [
        r"[ \t>]*+(?:(?:[-*+]|\d+\.) +)?(?P<fence>```++(?=[^`\n]*$)|~~~++)"
        r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*[ \t\r]*$|\Z)",
        r"\A\ufeff?---\r?\n(?=[\w-]+:)(?s:.{0,4000}?)^---[ \t\r]*$",  # Front matter.
        r"[ \t|:]*+[-=*_]{3}[-=*_ \t|:]*+\r?$",  # A rule, or a line under a heading.
        rf"[ \t]*+\[(?!\^){_LABEL}\]:[ \t]*+\S*[/.#]\S*(?:[ \t]+\".*\")?[ \t\r]*$",
        r"[ \t>]*+(?:[-*+\u2022]|\d{1,3}[.)])[^\S\n]++(?:\[[ xX]\] )?",
    ],
    "heading": [r"\ufeff?[ \t>]*+#{1,6}[^\S\n]"],
    "hidden": [r"[ \t]*+>[> \t]*+"],
}
_AT_A_MARK = {
    "block": [
        r"\n(?=[^\S\n]*+(?:>[> \t\r]*+)?\n)|\r(?=\r)|[\f\u2029|]",
        r"(?i:<(?P<raw>script|style|pre|svg)\b(?s:(?!<(?P=raw)\b).)*?</(?P=raw)\s*>)",
        rf"(?i:</?(?:{_BLOCK_TAGS}){_TAG_END})",
    ],
    "code": [
        # Neither ``quoted'' nor `quoted' text is code.
        rf"(?<![\w`])(?P<ticks>`++)(?![^`'\n]{{0,300}}+(?<![\s(=])''?(?:\s|$)[^`]{{0,300}}+(?<=\s)`+\w)"
        rf"(?P<span>{_ONE_PARAGRAPH})(?<!`)(?P=ticks)(?!`)",
        rf"<(?P<tag>code|kbd|samp|tt){_TAG_END}(?P<element>(?s:(?!<(?P=tag)).)*?)</(?P=tag)>",
    ],
    "address": [r"<(?:\w+://|[\w.+-]+@)[^\s<>]++>"],
    "entity": [r"&#?\w{1,10};"],
    "hidden": [
        r"<!--(?s:(?!<!--).)*?-->|<[!?][A-Za-z][^<>]{0,400}>|<sup>[\d\[\], -]{1,20}</sup>",
        rf"</?[A-Za-z][\w:-]*+{_TAG_END}",
        rf"!\[{_LABEL}\]{_REFERENCE}|\[(?=!\[|(?!\d+\]\[){_LABEL}\]{_REFERENCE})|\]{_REFERENCE}",
        r"\[(?:\^[\w-]{1,30}|\d{1,3}(?:[,\u2013-] ?\d{1,3}){0,9}|note \d+|\w+ needed|edit)\]",
        r"(?<![^\W_])(?<![*_~])(?:[*_]{1,3}|~~)(?=[^\s*_~])",
        r"(?<=[^\s*_~])(?:[*_]{1,3}|~~)(?![\w*~])|\\(?=[*_`#\[\]])",
        r"(?:(?<=[^\W\d]{3})|(?<=[.,;:]))[\u00b9\u00b2\u00b3\u2070\u2074-\u2079\u2020\u2021]++",
    ],
}
_AT_A_WORD = {
    "address": [
        rf"(?:[A-Za-z][\w+-]*+://|www\.|mailto:|[A-Z]:\\){_REST}",
        r"[\w.+-]*+@\w[\w-]*+(?:[./][\w-]++)*+",
        rf"(?:[\w-]++\.)+[a-z]{{2,6}}(?::\d+)?/{_REST}",
        rf"(?:~|\.\.?)/{_REST}|/[\w.-]++/{_REST}|(?:[\w.-]++/)+[\w-]++\.[a-z]\w{{0,4}}\b",
    ],
    "identifier": [r"[\w.]++\(\)|(?<!\S)--[a-z][\w-]*+(?:=\S++)?"],
}
_FOOTNOTE = r"(?<=[a-z]{3}[.,;])\d{1,3}(?:[,\u2013-]\d{1,3}){0,9}(?!\S)"


def _either(place: str, kinds: dict[str, list[str]]) -> str:
    return "|".join(f"(?P<{kind}_{place}>{'|'.join(each)})" for kind, each in kinds.items())


# Each branch opens with a quick test, which is all that plain text pays for.
_MARKUP = re.compile(
    f"^(?:{_either('line', _AT_A_LINE)})"
    r"|(?=[\n\r\f\u2029|<`&!\[\]*_~\\\u00b2-\u00b9\u2020-\u2079])"
    f"(?:{_either('mark', _AT_A_MARK)})"
    r"|(?<![\w.+/@-])(?:(?=--|[\w+~-]*+[.@:/(]\S)"
    f"(?:{_either('word', _AT_A_WORD)}))"
    rf"|(?=\d)(?P<hidden_footnote>{_FOOTNOTE})",
    re.MULTILINE,
)
_MARKS = re.compile(f"[{HIDDEN}-{OPAQUE}]")


def _replacements(text: str) -> Iterator[tuple[int, int, str, bool]]:
    """Each stretch of markup, what is seen of it, and whether that is prose."""
    in_heading, end = False, 0
    for match in _MARKUP.finditer(text):
        if in_heading and (line_end := text.find("\n", end, match.start())) >= 0:
            yield line_end, line_end + 1, BREAK, True
            in_heading = False
        start, end = match.span()
        kind = str(match.lastgroup).partition("_")[0]
        in_heading = kind == "heading" or (in_heading and "\n" not in match[0])
        if kind in ("block", "heading"):
            yield start, end, BREAK * (end - start), True
        elif kind == "hidden":
            yield start, end, "", True
        elif kind == "entity":
            yield start, end, html.unescape(match[0]), True
        else:
            part = "span" if match["span"] else "element" if match["element"] else 0
            shown = kind != "address" and len(match[part]) <= _LONGEST_SHOWN_CODE
            yield start, match.start(part), "", True
            yield *match.span(part), match[part] if shown else _STAND_IN, False
            yield match.end(part), end, "", True
    if in_heading and (line_end := text.find("\n", end)) >= 0:
        yield line_end, line_end + 1, BREAK, True


def mask_markup(text: str) -> tuple[str, str]:
    """What is seen of a text, and the same with all but prose OPAQUE. Both have its length."""
    text = _MARKS.sub(HIDDEN, text)
    seen: list[str] = []
    prose: list[str] = []
    end, last_seen, unsettled = 0, "", None
    for start, stop, shown, is_prose in [*_replacements(text), (len(text), len(text), "", True)]:
        between, end = text[end:start], stop
        if visible := (between + shown.strip(BREAK)).rstrip():
            last_seen = visible[-1]
            if unsettled is not None:  # Only a break that more text follows needs a full stop.
                seen[unsettled] = prose[unsettled] = STOP + seen[unsettled][1:]
                unsettled = None
        seen += between, shown.ljust(stop - start, HIDDEN)
        prose += between, (shown if is_prose else OPAQUE * len(shown)).ljust(stop - start, HIDDEN)
        if shown.startswith(BREAK) and last_seen.isalnum():
            last_seen, unsettled = "", len(seen) - 1
    return "".join(seen), "".join(prose)
