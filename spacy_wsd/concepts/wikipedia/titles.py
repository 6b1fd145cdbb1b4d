"""Page titles: their spelling, their qualifiers, and those that stand for no concept."""

# ruff: noqa: RUF001

import re
import unicodedata
from urllib.parse import unquote

_QUALIFIER = re.compile(r"(.+?) \(([^()]+)\)")
_TIDY = re.compile(r"[A-Za-z0-9(),.'-]++(?: [A-Za-z0-9(),.'-]++)*+")  # Most titles are.
_MAX_NAME = 255
_LISTS = (
    *("List of ", "Lists of ", "Liste der ", "Liste von ", "Liste des ", "Liste de "),
    *("Lista de ", "Lista di ", "Списък на ", "فهرست "),
)
# The qualifiers of disambiguation pages, and the templates that mark them.
_DISAMBIGUATION = re.compile(
    r".*disambig.*|dab|disamb|hndis|geodis|[234]lc|begriffsklärung|desambiguación|homonymie"
    r"|пояснение|ابهام\u200cزدایی",
    re.IGNORECASE,
)


def normalize_title(title: str, capitalize: bool = True) -> str:
    """As MediaWiki spells it, without its section."""
    if not _TIDY.fullmatch(title):
        title = unicodedata.normalize("NFC", unquote(title).partition("#")[0])
        title = " ".join(title.replace("_", " ").split())
    # Unlike `upper`, `title` leaves Georgian alone. "ß" has no capital of one letter.
    capital = title[:1].title()
    return capital + title[1:] if capitalize and len(capital) == 1 else title


def split_title(title: str) -> tuple[str, str]:
    """The name and the qualifier of "Mercury (planet)"."""
    match = _QUALIFIER.fullmatch(title)
    return (match[1], match[2]) if match else (title, "")


def describe(title: str, lead: str) -> str:
    """The text that stands for a page."""
    return f"{title}: {lead}" if lead else title


def marks_disambiguation(name: str) -> bool:
    # {{disambiguation needed}} and {{disambig link}} stand in ordinary articles.
    if len(name) > _MAX_NAME or name.lower().endswith(("needed", "link")):
        return False
    return bool(_DISAMBIGUATION.fullmatch(name))


def is_no_concept(title: str) -> bool:
    return title.startswith(_LISTS) or marks_disambiguation(split_title(title)[1])
