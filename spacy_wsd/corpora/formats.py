"""Which reader a corpus needs."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import WSDError
from ..lexicon.inventory import Inventory
from ..targets.target import SENSES_KEY
from .docbin import read_docs
from .documents import blank, parse_xml, require_senses
from .examples import SUFFIXES, read_examples
from .lexical_sample import keys_nearby, read_lexical_sample
from .ontonotes import conll_files, read_ontonotes
from .own_labels import has_own_labels
from .raganato import key_beside, read_raganato
from .semcor import read_semcor
from .senseval import is_lexical_sample


def is_examples(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _is_ontonotes(path: Path) -> bool:
    return any(file.name.endswith("conll") for file in conll_files(path))


def is_corpus(path: Path) -> bool:
    named = path.is_dir() or path.suffix.lower() in (".xml", ".spacy") or is_examples(path)
    return named or _is_ontonotes(path) or is_lexical_sample(path)


def corpus_files(path: Path) -> list[Path]:
    """The files that make up a corpus, with its gold key."""
    if path.is_dir():
        return [*path.rglob("br-*.xml"), *conll_files(path)]
    if is_lexical_sample(path):
        return [path, *filter(_is_official_key, keys_nearby(path))]
    return [path, key_beside(path)]


def _is_official_key(path: Path) -> bool:
    """Other keys beside a lexical sample may be a system's answers, which can be written again."""
    return path.name in ("key", "Senseval2.key") or path.name.endswith(
        (".test.key", ".train.key", ".training.key", ".gold.key")
    )


def read_corpus(
    path: Path, inventory: Inventory, key: Path | None = None, nlp: Language | None = None
) -> Iterator[Doc]:
    """Reference Docs. Sense keys are checked against `inventory`; a corpus's own labels are not.

    nlp (Language | None): The language of a `.spacy` file or of the user's examples.
    """
    nlp = nlp or blank("en")
    if path.suffix == ".spacy":
        for doc in read_docs(path, nlp.vocab):
            if not has_own_labels(doc):
                labels = (span.label_ for span in doc.spans.get(SENSES_KEY, ()))
                require_senses(labels, inventory, str(path))
            yield doc
    elif is_examples(path):
        examples = read_examples(path, nlp)
        if examples.problems:
            raise WSDError("\n".join(examples.problems))
        yield from examples.docs
    elif _is_ontonotes(path):
        yield from read_ontonotes(path)
    elif is_lexical_sample(path):
        yield from read_lexical_sample(path, key)
    elif path.is_dir() and not any(path.rglob("br-*.xml")):
        raise WSDError(
            f"{path} has neither SemCor's br-*.xml nor OntoNotes' *gold_conll. "
            "For another corpus, name its file."
        )
    elif path.is_dir() or parse_xml(path).tag == "contextfile":
        yield from read_semcor(path, inventory)
    else:
        key = key or key_beside(path)
        if not key.exists():
            raise WSDError(f"The gold key {key} is missing. Put it there, or name it with --key.")
        yield from read_raganato(path, inventory, key)
