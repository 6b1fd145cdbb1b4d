"""A miniature Wikipedia, on which each heuristic has something to find."""

import bz2
from xml.sax.saxutils import escape

FILLER = " ".join(f"[[Filler {i}]]" for i in range(150))

PAGES = {
    "Bank": "A '''bank''' is a financial institution that accepts [[deposit]]s and makes [[loan]]s."
    " A loan earns interest. Old loans are sold. A bank keeps [[money]]. Each bank has money."
    " [[Category:Finance]] [[es:Banco]] [[de:Bank (Geld)]]",
    "Loan": "A '''loan''' is [[money]] that a [[Banking|bank]] lends. The bank counts the money."
    " The bank takes a [[deposit]]. [[Category:Finance]] [[es:Préstamo]]",
    "Mortgage": "A '''mortgage''' is secured by a house. It needs a deposit. [[Category:Finance]]",
    "River": "A '''river''' is a large natural stream of [[water]]. It flows briskly to a delta"
    " past a rapid.{{Infobox|x=[[Hidden]]}}<ref>[[Cited]]</ref> A river holds water."
    " The water of a river is fresh. [[Image:Nile.jpg|thumb|The Nile]] [[es:Río]]",
    "Delta": "A '''delta''' is a plain where a [[river]] drops silt. The river has [[water]]."
    " All rivers slow down.",
    "Ada Quill": "'''Ada Quill''' is a writer of long novels. Quill lives in [[New York City]],"
    " not in [[York]]. Bob Quill is another man. She likes New York City."
    " She has an [[arm]] and a [[Delta|claim]], and no arms or other claims."
    " [[Category:1950 births]]",
    "Index": f"An '''index''' holds many things of all kinds. {FILLER}",
    "Banking": "#redirect [[Banks]]",
    "Banks": "#REDIRECT [[bank#History]]",
    "Loop": "#REDIRECT [[Loop]]",
    "Mercury": "It may be [[Mercury (planet)]]. {{disambig}}",
    "List of rivers": "* [[River]]",
    "Talk:Bank": "Is a [[bank]] a [[river]]?",
}


def dump(pages=PAGES, lang="en"):
    body = "".join(
        f"<page><title>{escape(title)}</title><revision><text>{escape(text)}</text></revision></page>\n"
        for title, text in pages.items()
    )
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.3/" xml:lang="{lang}">'
    return f"{root}\n{body}</mediawiki>\n"


def multistream(pages=PAGES):
    """As Wikimedia packs it: the header, each few pages, and the end, in streams of their own."""
    root, *lines, end = dump(pages).splitlines(keepends=True)
    return b"".join(
        bz2.compress(x.encode()) for x in (f"{root}<siteinfo></siteinfo>\n", *lines, end)
    )


def in_this_process(task, shards):
    return map(task.start(), shards)
