"""What a Wikidata dump knows of a wiki's pages."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly
from tqdm import tqdm

from ...errors import WSDError
from ...pretrained import shipped_offsets
from ...tables import Columns, read_table
from .dump import open_compressed
from .titles import normalize_title, split_title

_INSTANCE_OF, _HUMAN = "P31", "Q5"
_WIKIPEDIA = re.compile(r"([a-z]{2,3}(?:_[a-z]+)*)wiki")  # Not commonswiki or enwikiquote.


@dataclass(frozen=True)
class Item:
    id: str
    title: str  # Of its page on the wiki.
    names: list[tuple[str, str]]  # Language and name. `mul` is the default for all languages.
    related: list[str]  # The items that its statements point to.
    is_person: bool


def _values(statements: list[dict[str, Any]]) -> Iterator[str]:
    for statement in statements:
        value = statement["mainsnak"].get("datavalue", {}).get("value")
        if isinstance(value, dict) and value.get("entity-type") == "item":
            yield f"Q{value['numeric-id']}"


def _item(entity: dict[str, Any], site: str) -> Item | None:
    # Old dumps write an empty object as [].
    links, labels, aliases, claims = (
        entity.get(key) or {} for key in ("sitelinks", "labels", "aliases", "claims")
    )
    if site not in links:
        return None
    names = {(lang, label["value"]) for lang, label in labels.items()}
    names |= {(lang, alias["value"]) for lang, found in aliases.items() for alias in found}
    for wiki, link in links.items():
        if wikipedia := _WIKIPEDIA.fullmatch(wiki):
            names.add((wikipedia[1].replace("_", "-"), split_title(link["title"])[0]))
    related = [value for statements in claims.values() for value in _values(statements)]
    is_person = _HUMAN in _values(claims.get(_INSTANCE_OF, []))
    title = normalize_title(links[site]["title"], False)
    return Item(entity["id"], title, sorted(names), related, is_person)


def read_wikidata(path: Path, lang: str) -> Iterator[Item]:
    """The items that have a page on the Wikipedia of `lang`."""
    site, number = f"{lang.replace('-', '_')}wiki", 0
    try:
        with path.open("rb") as file:
            for line in tqdm(open_compressed(path, file), desc="Wikidata", unit=" items", delay=2):
                number += 1
                entity = line.decode("utf-8-sig").strip().rstrip(",")
                if entity not in ("", "[", "]") and (item := _item(srsly.json_loads(entity), site)):
                    yield item
    except (OSError, EOFError, zlib.error, ValueError, KeyError, AttributeError) as error:
        raise WSDError(
            f"{path}, line {max(number, 1)}: not a whole Wikidata entity ({error}). "
            "Give a JSON dump with an entity on each line."
        ) from error


def read_item_synsets(path: Path) -> dict[str, int]:
    """From items to synsets, by a table with the columns `wikidata` and `wn30`."""
    synsets: dict[str, int] = {}
    for number, row in read_table(path, Columns(("wikidata", "wn30"), (), {})):
        item, offset = (str(row.get(name) or "").strip() for name in ("wikidata", "wn30"))
        if item and offset:
            if (synset := shipped_offsets().get(offset.lower().replace("-s", "-a"))) is None:
                raise WSDError(
                    f"{path}, line {number}: {offset!r} is no synset of WordNet 3.0. "
                    "Write its offset and part of speech, as in 00001740-n."
                )
            synsets.setdefault(item.upper(), synset)
    return synsets
