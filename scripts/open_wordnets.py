"""Put the open wordnets that have permissive terms into the package, with their notices.

python -m scripts.open_wordnets omw-1.4.zip
"""

import lzma
import zipfile
from pathlib import Path

import numpy
import typer

from spacy_wsd.files import atomic
from spacy_wsd.lexicon.open_wordnets.catalogue import LANGUAGES, Wordnet
from spacy_wsd.lexicon.open_wordnets.files import (
    SHIPPED_FOLDER,
    SPREAD_FILE,
    read_rows,
    shipped_file,
)
from spacy_wsd.pretrained import shipped_offsets

HEADING = (
    "The files in this folder are wordnets from the Open Multilingual Wordnet 1.4 (Bond and Paik "
    "2012).\nOnly their lemmas and their definitions in their own language are kept. Each one's "
    "source, terms and citation follow.\n"
)


def _is_kept(line: str) -> bool:
    kind = "".join(line.split("\t")[1:2])
    return kind.endswith(("lemma", ":def")) and not kind.startswith("eng:")


def _ship(archive: zipfile.ZipFile, wordnet: Wordnet) -> str:
    """Write the wordnet's file, and return its notice."""
    for path in (zipfile.Path(archive, x) for x in archive.namelist() if x.endswith(wordnet.file)):
        header, *lines = path.read_text("utf-8").split("\n")
        if wordnet.title in header:
            with atomic(shipped_file(wordnet)) as scratch:
                text = "\n".join([header, *filter(_is_kept, lines), ""])
                scratch.write_bytes(lzma.compress(text.encode()))
            folder = path.at.rpartition("/")[0]
            notes = (zipfile.Path(archive, f"{folder}/{x}") for x in ("LICENSE", "citation.bib"))
            texts = (note.read_text("utf-8", "replace").strip() for note in notes if note.exists())
            return "\n\n".join([f"==== {shipped_file(wordnet).name}", header.strip("# "), *texts])
    raise typer.BadParameter(f"The archive lacks {wordnet.file} of {wordnet.title}.")


def main(archive: Path) -> None:
    shipped = [w for language in LANGUAGES.values() for w in language.wordnets if w.shipped]
    with zipfile.ZipFile(archive) as opened:
        notices = [_ship(opened, wordnet) for wordnet in shipped]
    with atomic(SHIPPED_FOLDER / "NOTICES") as scratch:
        scratch.write_text("\n\n".join([HEADING, *notices]) + "\n", "utf-8")
    spread = numpy.zeros(len(shipped_offsets()), "uint8")
    for wordnet in shipped:
        spread[list({synset for synset, _, _ in read_rows(shipped_file(wordnet))})] += 1
    with atomic(SPREAD_FILE) as scratch, scratch.open("wb") as file:
        numpy.save(file, spread)


if __name__ == "__main__":
    typer.run(main)
