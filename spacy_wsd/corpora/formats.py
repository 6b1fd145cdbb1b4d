"""Which reader a corpus needs."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..targets.target import SENSES_KEY
from .docbin import read_docs
from .documents import english, parse_xml, require_senses
from .raganato import key_beside, read_raganato
from .semcor import read_semcor


def is_corpus(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".xml", ".spacy")


def read_corpus(path: Path, inventory: Inventory, key: Path | None = None) -> Iterator[Doc]:
    """Reference Docs from a `.spacy` file, an all-words XML file, or SemCor's files or folder."""
    if path.suffix == ".spacy":
        for doc in read_docs(path, english().vocab):
            require_senses((s.label_ for s in doc.spans.get(SENSES_KEY, ())), inventory, str(path))
            yield doc
    elif path.is_dir() and not any(path.rglob("br-*.xml")):
        raise WSDError(f"{path} has none of SemCor's br-*.xml. For another corpus, name its file.")
    elif path.is_dir() or parse_xml(path).tag == "contextfile":
        yield from read_semcor(path, inventory)
    else:
        key = key or key_beside(path)
        if not key.exists():
            raise WSDError(f"The gold key {key} is missing. Put it there, or name it with --key.")
        yield from read_raganato(path, inventory, key)
