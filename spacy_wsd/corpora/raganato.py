"""The unified all-words format of Raganato et al. 2017: X.data.xml beside X.gold.key.txt."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from spacy.tokens import Doc

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import make_lexelt
from .documents import Word, make_doc, parse_xml
from .keys import Key, read_key


def key_beside(path: Path) -> Path:
    stem = path.name.removesuffix(".xml").removesuffix(".data")
    return path.with_name(f"{stem}.gold.key.txt")


def _word(element: Element, key: Key, path: Path) -> Word:
    text = (element.text or "").strip()
    if element.tag != "instance":
        return Word(text)
    instance, lemma, pos = (element.get(name, "") for name in ("id", "lemma", "pos"))
    place = f"{path}, instance {instance or text!r}"
    if not (instance and lemma and pos and text):
        raise WSDError(f"{place}: give it an id, a lemma, a pos and text.")
    try:
        return Word(text, instance, make_lexelt(lemma, pos), tuple(key.get(instance, ())))
    except WSDError as error:
        raise WSDError(f"{place}: {error}") from None


def _require_layout(root: Element, path: Path) -> None:
    """Anything else would be read twice over, or not at all."""
    texts = list(root.iter("text"))
    if any(text.find(".//text") is not None for text in texts):
        raise WSDError(f"{path} has a <text> inside a <text>. Close each before the next.")
    sentences = [sentence for text in texts for sentence in text.iter("sentence")]
    if not sentences:
        raise WSDError(f"{path} has no <text> with a <sentence>. Give an all-words X.data.xml.")
    words = {word for sentence in sentences for word in sentence}
    for element in root.iter():
        if len(element) if element in words else element.tag == "instance":
            raise WSDError(
                f"{path}: <{element.tag}> {element.get('id', '')!r} is out of place. A <sentence> "
                "holds each <wf> and <instance> directly, and those hold only text."
            )


def read_raganato(path: Path, inventory: Inventory, key_path: Path | None) -> Iterator[Doc]:
    """One Doc per <text>. Without a key, the targets are marked and have no senses."""
    root = parse_xml(path)
    _require_layout(root, path)
    ids = Counter(element.get("id", "") for element in root.iter("instance"))
    if repeated := [instance for instance, count in ids.items() if instance and count > 1]:
        raise WSDError(f"{path}: the id {repeated[0]!r} is used twice. Give each instance its own.")
    key = read_key(key_path, inventory) if key_path else {}
    if key_path and (odd := sorted(ids.keys() ^ key.keys())):
        lacking = key_path if odd[0] in ids else path
        raise WSDError(
            f"{key_path} does not match {path}: {len(odd)} ids are in only one of them. "
            f"For example, {lacking.name} lacks {odd[0]!r}. Use the key that came with the XML."
        )
    for text in root.iter("text"):
        sentences = ([_word(word, key, path) for word in s] for s in text.iter("sentence"))
        yield make_doc(sentences, inventory.name)
