"""SemCor 3.0, in the XML that NLTK distributes."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from spacy.tokens import Doc

from ..lexicon.inventory import Inventory
from ..targets.target import NAME_LABEL
from .documents import Word, make_doc, parse_xml

_ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)")
_MAX_DISTANCE = 8


def _is_listed_name(text: str, inventory: Inventory) -> bool:
    senses = inventory.senses(text, "n")
    return bool(senses) and all(sense.lemma not in sense.lemmas for sense in senses)


def _word(element: Element, word_id: str, inventory: Inventory) -> Word:
    text = (element.text or "").replace("_", " ")
    if name := element.get("pn"):
        # SemCor tags names with the lemma "person", "group" or "location", which no reader of the
        # text could mark. Places and groups that WordNet lists are left open: they have a sense.
        listed = name != "person" and _is_listed_name(text, inventory)
        return Word(text, non_target="" if listed else NAME_LABEL)
    lemma = element.get("lemma", "").lower().replace("n't", "not")
    keys = [f"{lemma}%{end}" for end in element.get("lexsn", "").split(";")]
    senses = [key for key in (_ADJECTIVE_MARKER.sub("", key) for key in keys) if key in inventory]
    if senses:
        return Word(text, word_id, inventory.lexelt_of(inventory.sense_numbers[senses[0]]), senses)
    # Words that await a tag (cmd="tag"), or whose sense left WordNet, prove nothing either way.
    skipped = element.get("cmd") == "ignore" or element.get("ot") == "notag"
    return Word(text, non_target="other" if skipped and "dc" not in element.attrib else "")


def _sentence(sentence: Element, prefix: str, inventory: Inventory) -> list[Word]:
    words = [_word(element, f"{prefix}.t{i}", inventory) for i, element in enumerate(sentence)]
    # A split expression is tagged on one word. SemCor links the rest (dc=) in only a few cases.
    for i, head in enumerate(words):
        rest = head.lexelt[:-2].split("_")[len(head.text.replace("-", " ").split()) :]
        later = range(i + 1, min(len(words), i + 1 + _MAX_DISTANCE)) if rest else ()
        for j in later:
            if not words[j].senses and words[j].text.lower().split() == rest:
                words[j] = Word(words[j].text, head.id, head.lexelt, head.senses)
                break
    return words


def read_semcor(path: Path, inventory: Inventory) -> Iterator[Doc]:
    """One Doc for a tag file, or for each br-*.xml below a folder."""
    for file in sorted(path.rglob("br-*.xml")) if path.is_dir() else [path]:
        sentences = (
            _sentence(sentence, f"{file.stem}.s{i}", inventory)
            for i, sentence in enumerate(parse_xml(file).iter("s"))
        )
        yield make_doc(sentences, inventory.name)
