"""From wikitext to plain text with its links."""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .dump import CATEGORY, RawPage, Site
from .markup import NOT_PROSE, remove_hidden, remove_layout
from .templates import PageError, expand_templates
from .titles import is_no_concept, normalize_title

MAX_PAGE_CHARACTERS = 2**22  # Twice what Wikipedia allows.

_REDIRECT = re.compile(r"\s*+#REDIRECT\w*+\s*+:?\s*+\[\[([^\]|]+)", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_PROJECTS = frozenset(
    "b c commons d doi imdbname imdbtitle m meta mw n q rfc s species v voy w wikibooks wikidata "
    "wikinews wikiquote wikisource wikispecies wikiversity wikivoyage wikt wiktionary wmf".split()
)
_FILE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|og[gv]|webm|pdf|mid)$", re.IGNORECASE)
_INNERMOST_LINK = re.compile(
    r"\[\[([^\[\]|\n\x02]{1,500}+)(?:\|((?:[^\[\]]++|\[[^\[\]]*+\]|\](?!\]))*+))?\]\]"
)
_LINK_DEPTH = 3  # A picture's caption has links.
# While the rest of the markup is removed, a link is \2, its target's number, \3, its text and \4.
_MARKED_LINK = re.compile(r"\x02(\d+)\x03([^\x02\x04]*+)\x04")
_MARK = re.compile(r"\x02\d*\x03?|[\x01-\x04]")
_CONTROL = re.compile(r"[\x01-\x05]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_TRAIL = re.compile("[a-z\u00df-\u00f6\u00f8-\u017f\u0430-\u044f]*")  # As in [[dog]]s.
_BRACKETED = re.compile(r"\s?\([^()]*+\)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_A-Z]{3}|.\d\d)\.\s|[\u3002!?]")
_LEAD_CHARACTERS = 240


class Link(NamedTuple):
    start: int  # In characters.
    end: int
    target: str


@dataclass
class Page:
    title: str
    kind: str  # An article, a redirect, no concept (a list, say), or skipped.
    note: str = ""  # A redirect's target, or why the page was skipped.
    text: str = ""
    lead: str = ""  # The first sentence.
    links: list[Link] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    translations: list[tuple[str, str]] = field(default_factory=list)  # Language and title.


def _unescape(text: str) -> str:
    """Unlike HTML, wikitext leaves the "&para" of "a&parameter" alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _lead(marked: str) -> str:
    prose = (line[:4000] for line in marked.split("\n") if not line.startswith(NOT_PROSE))
    lines = (" ".join(_MARK.sub("", line).split()) for line in prose)
    paragraph = next((x for x in lines if len(x) > 20 and _SENTENCE_END.search(f"{x} ")), "")
    paragraph = _BRACKETED.sub("", _BRACKETED.sub("", paragraph)).strip()
    end = _SENTENCE_END.search(paragraph, 20)
    return paragraph[: end.start() + 1 if end else None][:_LEAD_CHARACTERS]


class _Renderer:
    def __init__(self, site: Site, namespaces: dict[str, int], title: str):
        self._site, self._namespaces = site, namespaces
        self._page = Page(title, "article")
        self._targets: list[str] = []

    def _mark_link(self, link: re.Match[str]) -> str:
        written = _unescape(link[1]).strip()
        target = written.lstrip(": ")
        text = link[2] or link[1].strip().lstrip(": ")
        if ":" in target:
            prefix, _, rest = (part.strip() for part in target.partition(":"))
            namespace = self._namespaces.get(prefix.replace("_", " ").lower())
            project = prefix.lower() in _PROJECTS
            language = _LANGUAGE.fullmatch(prefix) and not project and not namespace
            if written == target:
                if namespace == CATEGORY:
                    self._page.categories.append(normalize_title(rest))
                elif language and rest:
                    self._page.translations.append((prefix, normalize_title(rest, False)))
                if namespace == CATEGORY or language or _FILE.search(rest):
                    return ""
            if namespace or project or language:
                return text
        if not (title := normalize_title(target, self._site.capitalizes)):
            return text
        self._targets.append(title)
        return f"\2{len(self._targets) - 1}\3{text.replace('|', '&#124;')}\4"

    def render(self, wikitext: str) -> Page:
        for _ in range(_LINK_DEPTH):
            wikitext = _INNERMOST_LINK.sub(self._mark_link, wikitext)
        marked = _unescape(remove_layout(wikitext))
        # Text, and then for each link its target's number, its own text, and the text after it.
        first, *rest = _MARKED_LINK.split(marked.replace(NOT_PROSE, ""))
        parts = [_MARK.sub("", first)]
        start, page = len(parts[0]), self._page
        for number, anchor, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if "\2" in after or "\4" in after:  # What is left of a link inside a link.
                after = _MARK.sub("", after)
            if anchor.strip():
                trail = _TRAIL.match(after)
                end = start + len(anchor) + (trail.end() if trail else 0)
                page.links.append(Link(start, end, self._targets[int(number)]))
            parts += anchor, after
            start += len(anchor) + len(after)
        page.text, page.lead = "".join(parts), _lead(marked)
        return page


class PageParser:
    def __init__(self, site: Site):
        self._site, self._namespaces = site, dict(site.namespaces)

    def __call__(self, page: RawPage) -> Page:
        title = normalize_title(page.title, self._site.capitalizes)
        try:
            return self._parse(title, page.redirect, page.wikitext)
        except Exception as error:  # Whatever one page holds, a build of days must go on.
            return Page(title, "skipped", str(error) or type(error).__name__)

    def _parse(self, title: str, redirect: str, wikitext: str) -> Page:
        if target := redirect or (m[1] if (m := _REDIRECT.match(wikitext)) else ""):
            target = normalize_title(target.lstrip(": "), self._site.capitalizes)
            prefix, colon, _ = target.partition(":")
            if target and not (colon and prefix.lower() in self._namespaces):
                return Page(title, "redirect", target)
            return Page(title, "no concept")
        if is_no_concept(title) or "__DISAMBIG__" in wikitext:
            return Page(title, "no concept")
        if len(wikitext) > MAX_PAGE_CHARACTERS:
            raise PageError(f"it has over {MAX_PAGE_CHARACTERS:,} characters")
        text, disambiguates = expand_templates(remove_hidden(_CONTROL.sub("", wikitext)))
        if disambiguates:
            return Page(title, "no concept")
        return _Renderer(self._site, self._namespaces, title).render(text)
