"""Makes the modern lexicon's derived files. Run `ready` after any change to its senses.

python -m scripts.modern_lexicon derive oewn:2024
python -m scripts.modern_lexicon ready
"""

import csv
import re
from collections.abc import Iterator

import numpy
import typer
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.files import atomic
from spacy_wsd.layers.block import Array
from spacy_wsd.layers.contest import ROLE
from spacy_wsd.layers.gloss_head import GlossHead
from spacy_wsd.lexicon.glossary import read_glossary
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.lexicon.lexelts import split_lexelt
from spacy_wsd.lexicon.modern import OEWN_COLUMNS, OEWN_FILE, WRITTEN_FILE
from spacy_wsd.lexicon.spelling import lookup_form
from spacy_wsd.lexicon.wn_lexicon import find_forerunner, read_wn, sense_key
from spacy_wsd.pipeline.ready import READY_FOLDER, encoder_identity, row_keys, table_identity
from spacy_wsd.pipeline.user_senses import with_senses
from spacy_wsd.pretrained import shipped_inventory

NOTICE = (
    "# Senses that WordNet 3.0 lacks, selected from Open English WordNet 2024 "
    "(https://en-word.net) and linked to WordNet 3.0's synsets. By the Open English WordNet "
    "team, under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/"
)
# The others read the modern senses on first use.
READY = ("en", "en-frozen", "en-fast", "en-fast-frozen")
SAME_MEANING = 0.3  # Dice's measure of two definitions' content words.
# A word with this many tags has its common senses already. A further one would win more uses
# wrongly than rightly.
COMMON_TAGS = 10

app = typer.Typer(help=__doc__, add_completion=False)


def _overlap(first: str, second: str) -> float:
    one, two = (set(re.findall(r"[a-z]+", text.lower())) - STOP_WORDS for text in (first, second))
    return 2 * len(one & two) / max(len(one) + len(two), 1)


def _new_senses(lexicon: Inventory, wordnet: Inventory, lexelt: str) -> Iterator[int]:
    """Of a word that WordNet has, the senses that are more than a new key or a new grouping."""
    old = wordnet.candidates(lexelt)
    if wordnet.frequencies[old].sum() >= COMMON_TAGS:
        return
    rows = {i: lexicon.synset_row(lexicon.sense_synsets[i]) for i in lexicon.candidates(lexelt)}
    forerunners = {
        i: find_forerunner(wordnet, lexicon.sense_ids[i], lexelt, row) for i, row in rows.items()
    }
    if set(old) <= set(forerunners.values()):  # Otherwise a new sense may stand for a lost one.
        glosses = [wordnet.gloss(wordnet.sense_synsets[i]) for i in old]
        for i, row in rows.items():
            is_new = forerunners[i] is None and not 0 < row.ili <= len(wordnet.synset_ids)
            if is_new and all(_overlap(row.gloss, gloss) < SAME_MEANING for gloss in glosses):
                yield i


def select_senses(lexicon: Inventory, wordnet: Inventory, written: set[str]) -> Iterator[int]:
    """What `lexicon` adds to `wordnet`. The `written` lexelts, in any spelling, get nothing."""
    spellings = set(map(lookup_form, wordnet.lexelts))
    covered = {lookup_form(lexelt).replace("_", "") for lexelt in written}
    for lexelt in lexicon.lexelts:
        if lookup_form(lexelt).replace("_", "") in covered or lexelt[:-2] in STOP_WORDS:
            continue
        if wordnet.candidates(lexelt):
            yield from _new_senses(lexicon, wordnet, lexelt)
        elif lookup_form(lexelt) not in spellings:
            yield from lexicon.candidates(lexelt)


def _parents(lexicon: Inventory, synset: int, names: dict[int, str]) -> Iterator[str]:
    """The nearest synsets above this one that have a name."""
    for parent in lexicon.linked("hypernyms", synset):
        yield from [names[parent]] if parent in names else _parents(lexicon, parent, names)


def derived_rows(lexicon: Inventory, wordnet: Inventory, written: set[str]) -> Iterator[list[str]]:
    senses = list(select_senses(lexicon, wordnet, written))
    by_ili = dict(zip(wordnet.ilis.tolist(), wordnet.synset_ids, strict=True))
    names = {i: by_ili[ili] for i, ili in enumerate(lexicon.ilis.tolist()) if ili and ili in by_ili}
    new = set(lexicon.sense_synsets[senses].tolist()) - names.keys()
    names |= {synset: lexicon.synset_ids[synset] for synset in new}
    for sense in senses:
        synset = int(lexicon.sense_synsets[sense])
        row, (lemma, pos) = lexicon.synset_row(synset), split_lexelt(lexicon.lexelt_of(sense))
        spelled = next(word for word in row.lemmas if word.lower() == lemma)
        cells = [sense_key(lexicon.sense_ids[sense]), spelled, pos, names[synset]]
        if synset in new:
            new.remove(synset)
            parents = " ".join(dict.fromkeys(_parents(lexicon, synset, names)))
            ili = f"i{row.ili}" if row.ili else ""
            cells += [ili, row.supersense, parents, row.gloss, " | ".join(row.examples)]
        yield [" ".join(cell.split()) for cell in cells]


def write_derived(lexicon: Inventory) -> None:
    written = {sense.lexelt for _, sense, _ in read_glossary(WRITTEN_FILE)}
    with atomic(OEWN_FILE) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([[NOTICE], OEWN_COLUMNS.required])
        writer.writerows(derived_rows(lexicon, shipped_inventory(), written))


@app.command()
def derive(lexicon: str) -> None:
    """Write what Open English WordNet adds to WordNet 3.0. wn must have the lexicon."""
    write_derived(read_wn(lexicon, shipped_inventory()))


def _ship(name: str, identity: str, **arrays: Array) -> None:
    with atomic(READY_FOLDER / f"{name}.npz") as scratch, scratch.open("wb") as file:
        numpy.savez_compressed(file, allow_pickle=False, identity=identity, **arrays)


@app.command()
def ready() -> None:
    """Write the sense table's new rows and each model's profiles. Only new texts are encoded."""
    for model in READY:
        bundle = read_bundle(model)
        head = bundle.blocks["head"]
        assert isinstance(head, GlossHead)
        trained = head.arrays["synsets"]
        bundle = with_senses(bundle, "modern")
        contest = bundle.blocks[ROLE].arrays
        profiles = {name: contest[name] for name in ("keys", "profiles", "background")}
        _ship(model, encoder_identity(bundle), **profiles)
        if model == READY[0]:  # The others share its table.
            new = ~numpy.isin(head.arrays["synsets"], trained)
            keys = row_keys(bundle.inventory, head.arrays["synsets"][new])
            table, scales = head.arrays["table"][new], head.arrays["table_scales"][new]
            _ship("rows", table_identity(head), keys=keys, table=table, scales=scales)


if __name__ == "__main__":
    app()
