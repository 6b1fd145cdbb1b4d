"""The modern lexicon: the senses written for it, and those that Open English WordNet added."""

from functools import cache

from ..errors import WSDError
from ..files import digest, file_digest
from ..pretrained import FOLDER, shipped_inventory
from ..tables import Columns, read_table
from .glossary import attach, read_glossary, split_examples
from .interlingual import parse_ili
from .inventory import MODERN, WORDNET, Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt

SENSES = ("wordnet", "modern")  # The values of the component's `senses`.
WRITTEN_FILE = FOLDER / "modern.tsv"
OEWN_FILE = FOLDER / "oewn-2024.tsv"
# A row per sense. The first row of a synset that WordNet lacks also describes it.
OEWN_COLUMNS = Columns(
    ("id", "lemma", "pos", "synset", "ili", "supersense", "hypernyms", "definition", "examples"),
    (),
    {},
)

_MARK = " + modern "
_IRREGULAR_FORMS = {"v": {"gaslit": ["gaslight"], "jailbroke": ["jailbreak"]}}


def _read_oewn() -> tuple[list[SenseRow], list[SynsetRow], list[tuple[str, str]]]:
    """The senses, the new synsets, and the new lemmas of WordNet's."""
    senses, described = [], {}
    lemmas: dict[str, list[str]] = {}
    for _, row in read_table(OEWN_FILE, OEWN_COLUMNS):
        senses.append(SenseRow(row["id"], make_lexelt(row["lemma"], row["pos"]), row["synset"]))
        lemmas.setdefault(row["synset"], []).append(row["lemma"])
        if row.get("definition"):
            described[row["synset"]] = row
    synsets = [
        SynsetRow(
            id=synset,
            lemmas=lemmas.pop(synset),
            gloss=row["definition"],
            supersense=row["supersense"],
            hypernyms=row["hypernyms"].split(),
            examples=split_examples(row.get("examples")),
            ili=parse_ili(row["ili"]),
        )
        for synset, row in described.items()
    ]
    return senses, synsets, [(synset, lemma) for synset in lemmas for lemma in lemmas[synset]]


@cache
def _edition() -> str:
    return _MARK + digest(file_digest(WRITTEN_FILE), file_digest(OEWN_FILE))[:8]


def is_modern(inventory: Inventory) -> bool:
    return _MARK in inventory.name


def modern_inventory(base: Inventory) -> Inventory:
    """`base` and the modern lexicon. Its senses come last in their lexelts."""
    return _shipped_modern() if base is shipped_inventory() else _extend(base)


@cache
def _shipped_modern() -> Inventory:
    return _extend(shipped_inventory())


def _extend(base: Inventory) -> Inventory:
    if not base.name.startswith(WORDNET):
        raise WSDError(
            f'senses = "modern" adds to {WORDNET}, and this model has {base.name}. '
            "Leave the setting out, and add senses with a glossary."
        )
    entries = list(read_glossary(WRITTEN_FILE))
    senses, synsets, synonyms = _read_oewn()
    senses += [sense._replace(frequency=MODERN) for _, sense, _ in entries]
    synsets += attach(base, entries, WRITTEN_FILE)
    if taken := [sense.id for sense in senses if sense.id in base]:
        raise WSDError(f"{base.name} has the modern lexicon's id {taken[0]!r}. Change it there.")
    name = base.name + _edition()
    return base.extended(name, synsets, senses, synonyms=synonyms, exceptions=_IRREGULAR_FORMS)


def shipped_by_name(name: str) -> Inventory | None:
    """The inventory of this name, if the package has all of it."""
    if name == WORDNET:
        return shipped_inventory()
    return _shipped_modern() if name == WORDNET + _edition() else None
