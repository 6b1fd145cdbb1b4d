"""`.spacy` files of reference Docs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import WSDError
from ..files import atomic
from ..targets.target import SPANS_VERSION


def write_docs(path: Path, docs: Iterable[Doc]) -> int:
    doc_bin = DocBin(docs=docs)
    with atomic(path) as scratch:
        doc_bin.to_disk(scratch)
    return len(doc_bin)


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        doc_bin = DocBin().from_disk(path)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a whole DocBin"
        raise WSDError(f"Cannot read {path}: {cause}. Make it with `spacy-wsd convert`.") from error
    for doc in doc_bin.get_docs(vocab):
        if any(group.attrs.get("version", 0) > SPANS_VERSION for group in doc.spans.values()):
            raise WSDError(f"{path} was written by a newer spacy-wsd. Upgrade spacy-wsd.")
        yield doc
