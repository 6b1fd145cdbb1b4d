"""Princeton's sense-tagged glosses, in their merged XML."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from spacy.tokens import Doc

from ..lexicon.inventory import Inventory
from .documents import Word, make_doc, parse_xml


def _senses(element: Element, inventory: Inventory) -> list[str]:
    """Some satellite adjectives have type 3 in their keys, for 5."""
    keys = (tag.get("sk", "") for tag in element.iter("id"))
    spellings = (spelling for key in keys for spelling in {key, key.replace("%3", "%5")})
    return [key for key in spellings if key in inventory]


def _words(definition: Element, inventory: Inventory) -> list[Word]:
    """The words of an expression share a letter in `coll`, and one of them has the tag."""
    elements = [element for element in definition.iter() if element.tag in ("wf", "cf")]
    expressions = {glob.get("coll"): glob for glob in definition.iter("glob")}
    words = []
    for element in elements:
        text = "".join(element.itertext()).strip().replace("_", " ")
        tagged = expressions.get(element.get("coll", "").partition(",")[0], element)
        senses = _senses(tagged, inventory)
        lexelt = inventory.lexelt_for(senses[0], "") if senses else ""
        words.append(Word(text, tagged.get("id", ""), lexelt, senses))
    return words[:-1] if words and words[-1].text == ";" else words


def read_tagged_glosses(path: Path, inventory: Inventory) -> Iterator[Doc]:
    """A Doc for each definition that has an ambiguous target. The examples are read elsewhere."""
    for definition in parse_xml(path).iter("def"):
        words = _words(definition, inventory)
        if any(len(inventory.candidates(word.lexelt)) > 1 for word in words):
            yield make_doc([words], inventory.name)
