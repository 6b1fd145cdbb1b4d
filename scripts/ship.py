"""The workflow's steps that write into the package."""

import lzma
from pathlib import Path

import numpy
import srsly

from spacy_wsd.bundle.files import DESCRIPTION, SHARED, read_bundle, to_files, write_files
from spacy_wsd.files import atomic
from spacy_wsd.lexicon.interlingual import OFFSETS_FILE
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.lexicon.wordnet import open_wordnet
from spacy_wsd.pretrained import FOLDER, FROZEN, MODELS, shipped_inventory


def _content(inventory: Inventory) -> tuple[object, ...]:
    rows = list(inventory.synset_rows()), list(inventory.sense_rows())
    return inventory.name, inventory.exceptions, *rows


def ship(exported: Path) -> None:
    """Its inventory and sense table go where all shipped models find them by their hashes."""
    bundle, model = read_bundle(str(exported.resolve())), exported.name
    model = model if bundle.adapters else FROZEN.get(model, model)
    if _content(bundle.inventory) == _content(shipped_inventory()):
        bundle.inventory = shipped_inventory()  # Its file may differ, and the others need this one.
    files = to_files(bundle)
    hashes = srsly.json_loads(files[DESCRIPTION])["files"]
    for name in SHARED.keys() & files.keys():
        with atomic(SHARED[name]) as scratch:
            scratch.write_bytes(files.pop(name))
    with atomic(FOLDER / model) as scratch:
        write_files(scratch, files)
    for model in (name for name in MODELS if (FOLDER / name).exists()):
        needed = srsly.read_json(FOLDER / model / DESCRIPTION).get("files", {})
        if any(needed.get(name) != hashes[name] for name in SHARED.keys() & hashes.keys()):
            print(f"{model} has another inventory or sense table. Train and ship it again.")


def ship_offsets(assets: Path) -> None:
    """As the step from each synset's offset to the next one's."""
    offsets = [synset.offset() for synset in open_wordnet(assets / "nltk_data").all_synsets()]
    steps = numpy.diff(offsets, prepend=0).tolist()
    with atomic(FOLDER / OFFSETS_FILE) as scratch:
        scratch.write_bytes(lzma.compress(srsly.msgpack_dumps(steps)))
