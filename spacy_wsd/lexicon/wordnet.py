"""WordNet 3.0, read with nltk."""

import re
import warnings
from pathlib import Path
from typing import Any

from ..errors import WSDError
from .inventory import WORDNET, Inventory, SenseRow, SynsetRow
from .lexelts import POS, make_lexelt

__all__ = ["WORDNET", "open_wordnet", "read_wordnet"]

_SYNSET_LINKS = (
    "hypernyms instance_hypernyms hyponyms member_holonyms substance_holonyms part_holonyms "
    "member_meronyms substance_meronyms part_meronyms attributes entailments causes also_sees "
    "verb_groups similar_tos topic_domains"
).split()
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# A gloss's examples begin at its first quote that is neither in brackets nor a cited phrase.
_BEFORE_EXAMPLES = re.compile(r'(?:\([^()]*\)|(?:as in|phrase|expression) "[^"]*"|[^"])*')
_LEAD_IN = re.compile(r"[\s;:,]*(?:(?:as in )?e\.g\.[\s,]*)?$")
_NOTE = re.compile(r"\((?:`|\d{4}-)[^()]*\)")  # On a lemma's usage, or a person's dates.


def open_wordnet(nltk_data: Path) -> Any:
    """An nltk reader for `nltk_data`/corpora/wordnet."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    root = nltk_data.resolve()
    if str(root) not in nltk.data.path:
        nltk.data.path.insert(0, str(root))  # nltk reads no folder outside this list.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return WordNetCorpusReader(str(root / "corpora" / "wordnet"), None)
    except (OSError, LookupError) as error:
        raise WSDError(f"Cannot read WordNet in {nltk_data}: {error}. Fetch it again.") from error


def definition_of(gloss: str) -> str:
    """A gloss without its examples. nltk would leave their semicolons and authors behind."""
    head = _BEFORE_EXAMPLES.findall(gloss)[0]
    notes = _NOTE.findall(gloss[len(head) :])
    return " ".join([_LEAD_IN.sub("", head), *notes]).strip()


def _read_definitions(reader: Any) -> dict[tuple[str, int], str]:
    definitions = {}
    for pos, name in _FILES.items():
        with reader.open(f"data.{name}") as file:
            for line in file.read().splitlines():
                if not line.startswith(" "):  # The licence is indented.
                    definitions[pos, int(line[:8])] = definition_of(line.partition("|")[2])
    return definitions


def _synset_row(synset: Any, definition: str) -> SynsetRow:
    related = {other for link in _SYNSET_LINKS for other in getattr(synset, link)()}
    for lemma in synset.lemmas():
        others = lemma.derivationally_related_forms() + lemma.pertainyms()
        related.update(other.synset() for other in others)
    return SynsetRow(
        id=synset.name(),
        lemmas=synset.lemma_names(),
        gloss=definition,
        supersense=synset.lexname(),
        hypernyms=sorted(
            other.name() for other in synset.hypernyms() + synset.instance_hypernyms()
        ),
        related=sorted(other.name() for other in related - {synset}),
        examples=[example for example in synset.examples() if example.strip(" ;")],
    )


def read_wordnet(nltk_data: Path) -> Inventory:
    reader = open_wordnet(nltk_data)
    definitions = _read_definitions(reader)
    synsets, names = [], {}
    for synset in reader.all_synsets():
        place = synset.pos().replace("s", "a"), synset.offset()
        synsets.append(_synset_row(synset, definitions[place]))
        names[place] = synset.name()
    # index.sense is the authority on keys, sense numbers and tag counts.
    ranked = []
    with reader.open("index.sense") as index:
        for line in index:
            key, offset, number, count = line.split()
            lemma, _, rest = key.partition("%")
            pos = "nvara"[int(rest[0]) - 1]
            row = SenseRow(key, make_lexelt(lemma, pos), names[pos, int(offset)], int(count))
            ranked.append((int(number), row))
    exceptions = {pos: reader._exception_map[pos] for pos in POS}
    senses = [row for _, row in sorted(ranked)]
    return Inventory.from_rows(f"WordNet {reader.get_version()}", synsets, senses, exceptions)
