"""From wikitext to plain text with its links."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..shards import pack
from .dump import CATEGORY, RawPage, Site
from .titles import is_no_concept, marks_disambiguation, normalize_title

_REDIRECT = re.compile(r"\s*#REDIRECT\w*\s*:?\s*\[\[([^\]|]+)", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_PROJECTS = frozenset(
    "b c commons d doi imdbname imdbtitle m meta mw n q rfc s species v voy w wikibooks wikidata "
    "wikinews wikiquote wikisource wikispecies wikiversity wikivoyage wikt wiktionary wmf".split()
)
_FILE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|og[gv]|webm|pdf|mid)$", re.IGNORECASE)
_SILENT_TAGS = frozenset(
    "ref references gallery imagemap math chem score timeline graph source syntaxhighlight hiero "
    "includeonly".split()
)
_LINE_TAGS = frozenset("br hr li dd dt td th tr p div table".split())
_HATNOTE = re.compile(r"^''(?!').*''\.?$", re.MULTILINE)
_EMPHASIS = re.compile(r"'{5}|'{2,3}|__[A-Z]+__")
_TRAIL = re.compile("[a-z\u00df-\u00f6\u00f8-\u017f\u0430-\u044f]*")  # As in [[dog]]s.
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_A-Z]{3}|.\d\d)\.\s|[\u3002!?]")
_LEAD_CHARACTERS = 240


@dataclass
class Article:
    title: str
    text: str = ""
    lead: str = ""  # Its first sentence.
    links: list[tuple[int, int, str]] = field(default_factory=list)  # Characters, and the target.
    categories: list[str] = field(default_factory=list)
    translations: list[tuple[str, str]] = field(default_factory=list)  # Language and title.


class _Renderer:
    def __init__(self, site: Site, namespaces: dict[str, int], title: str):
        self.article = Article(title)
        self.disambiguates = False
        self._site, self._namespaces = site, namespaces
        self._parts: list[str] = []
        self._size = 0
        self._not_prose: set[int] = set()  # The starts of headings, list items and cells.

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self._size += len(text)

    def walk(self, code: Any) -> None:
        for node in code.nodes if code else ():
            match type(node).__name__:
                case "Text":
                    self._add(node.value)
                case "HTMLEntity":
                    self._add(html.unescape(str(node)))
                case "Wikilink":
                    self._link(node)
                case "ExternalLink":
                    self.walk(node.title)
                case "Heading":
                    self._not_prose.add(self._size)
                    self.walk(node.title)
                case "Template":
                    self.disambiguates |= marks_disambiguation(str(node.name).strip())
                case "Tag":
                    self._tag(str(node.tag).lower(), node.contents)

    def _tag(self, name: str, contents: Any) -> None:
        if name in _LINE_TAGS:
            self._add("\n")
            if name not in ("p", "br", "hr"):
                self._not_prose.add(self._size)
        if name not in _SILENT_TAGS:
            self.walk(contents)
        if name in ("table", "div"):
            self._add("\n")

    def _link(self, node: Any) -> None:
        written = html.unescape(str(node.title)).strip()
        target = written.lstrip(": ")
        prefix, colon, rest = (part.strip() for part in target.partition(":"))
        prefix = prefix.replace("_", " ")
        namespace = self._namespaces.get(prefix.lower()) if colon else None
        project = bool(colon) and prefix.lower() in _PROJECTS
        language = bool(colon and _LANGUAGE.fullmatch(prefix)) and not project and not namespace
        if written == target:
            if namespace == CATEGORY:
                self.article.categories.append(normalize_title(rest))
            elif language and rest:
                self.article.translations.append((prefix, normalize_title(rest, False)))
            if namespace == CATEGORY or language or (colon and _FILE.search(rest)):
                return
        start = self._size
        if node.text:
            self.walk(node.text)
        else:
            self._add(target)
        title = normalize_title(target, self._site.capitalizes)
        if title and not (namespace or project or language or "{" in title):
            self.article.links.append((start, self._size, title))

    def finish(self) -> Article:
        article, text = self.article, "".join(self._parts)
        article.text = text.rstrip()
        article.links = [
            (start, _TRAIL.match(text, end).end(), title)  # type: ignore[union-attr]
            for start, end, title in article.links
            if text[start:end].strip()
        ]
        lines = (m[0] for m in re.finditer(r".+", text) if m.start() not in self._not_prose)
        paragraph = next(
            (line for line in lines if len(line) > 20 and _SENTENCE_END.search(f"{line} ")), ""
        )
        paragraph = " ".join(_BRACKETED.sub("", _BRACKETED.sub("", paragraph[:2000])).split())
        end = _SENTENCE_END.search(paragraph, 20)
        article.lead = paragraph[: min(end.start() + 1 if end else 2000, _LEAD_CHARACTERS)]
        return article


@dataclass(frozen=True)
class Parse:
    """The first pass: a shard's articles, its redirects, and the titles that are no concepts."""

    site: Site

    def start(self) -> Callable[[Sequence[RawPage]], bytes]:
        return lambda pages: pack(self.parse(pages))

    def parse(self, pages: Sequence[RawPage]) -> dict[str, list[Any]]:
        import mwparserfromhell

        namespaces = dict(self.site.namespaces)
        shard: dict[str, list[Any]] = {"articles": [], "redirects": [], "left_out": []}
        for title, redirect, wikitext in pages:
            title = normalize_title(title, self.site.capitalizes)
            if target := redirect or (m[1] if (m := _REDIRECT.match(wikitext)) else ""):
                target = normalize_title(target.lstrip(": "), self.site.capitalizes)
                if target and not (":" in target and target.split(":")[0].lower() in namespaces):
                    shard["redirects"].append((title, target))
                    continue
            renderer = _Renderer(self.site, namespaces, title)
            left_out = bool(target) or is_no_concept(title) or "__DISAMBIG__" in wikitext
            if not left_out:
                plain = _EMPHASIS.sub("", _HATNOTE.sub(r":\g<0>", wikitext))
                renderer.walk(mwparserfromhell.parse(plain, skip_style_tags=True))
            if left_out or renderer.disambiguates:
                shard["left_out"].append(title)
            else:
                shard["articles"].append(vars(renderer.finish()))
        return shard
