"""MASC with the senses of the New Oxford American Dictionary (Yuan et al. 2016), mapped to WordNet.

A tag becomes a set of senses, any of which is right. The tags are partial and noisy, so they say
nothing about what is a target.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element
from zlib import crc32

from spacy.tokens import Doc

from ..files import read_text
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import make_lexelt
from ..targets.target import Target
from .documents import blank, parse_xml, set_gold

# By the CRC-32 of a file's name, modulo 5. What is left, 0, is reserved for testing.
PARTS = {"development": (1,), "training": (2, 3, 4)}

_POS = ("NOUN", "VERB", "ADJ", "ADV")
_AUXILIARIES = frozenset("be have do can could may might must shall should will would".split())
_SENTENCE_BREAKS = ("SENTENCE_BREAK", "PARAGRAPH_BREAK")


def _senses(
    word: Element, keys: Mapping[str, Sequence[str]], inventory: Inventory
) -> tuple[str, tuple[str, ...]]:
    """A word's lexelt and senses. Auxiliaries are tagged as main verbs, so they are left out."""
    lemma = word.get("lemma", "")
    if word.get("pos") not in _POS or lemma in _AUXILIARIES or not lemma:
        return "", ()
    lexelt, mapped = make_lexelt(lemma, word.get("pos")), keys.get(word.get("sense", ""), ())
    own = (inventory.sense_ids[i] for i in inventory.candidates(lexelt))
    return lexelt, tuple(sense for sense in own if sense in mapped)


def _text_words(root: Element) -> list[Element]:
    """A document starts with its own path, which is no part of its text."""
    words, path, length = root.findall("word"), "".join(root.get("name", "").split()), 0
    for i, word in enumerate(words):
        if length >= len(path):
            return words[i:]
        length += len(word.get("text", ""))
    return []


def read_masc(
    folder: Path, inventory: Inventory, part: str, most_words: int | None = None
) -> Iterator[Doc]:
    """most_words (int | None): Of each document, from its start."""
    lines = (line.partition("\t") for line in read_text(folder / "manual_map.txt").splitlines())
    keys = {tag: mapped.split(",") for tag, _, mapped in lines}
    for path in sorted(folder.glob("*.xml")):
        is_semcor = path.name.startswith("br-")  # It comes in the same download.
        if is_semcor or crc32(path.name.encode()) % 5 not in PARTS[part]:
            continue
        root = parse_xml(path)
        words = [word for word in _text_words(root) if word.get("text")][:most_words]
        breaks = [word.get("break_level") for word in words]
        doc = Doc(
            blank("en").vocab,
            words=[word.attrib["text"] for word in words],
            spaces=[level != "NO_BREAK" for level in (*breaks[1:], "NO_BREAK")][: len(words)],
            sent_starts=[not i or level in _SENTENCE_BREAKS for i, level in enumerate(breaks)],
        )
        tagged = ((i, *_senses(word, keys, inventory)) for i, word in enumerate(words))
        targets = [
            Target((i,), lexelt, f"masc.{path.stem}.{i}", senses)
            for i, lexelt, senses in tagged
            if senses
        ]
        if targets:
            genre = PurePosixPath(root.get("name", "")).parent.name
            set_gold(doc, targets, inventory.name, genre=genre)
            yield doc
