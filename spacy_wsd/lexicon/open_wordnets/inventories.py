"""A language's inventory: WordNet's synsets, with that language's words and glosses."""

import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy
import srsly

from ...cache import cached
from ...errors import WSDError
from ...files import digest, file_digest, user_cache
from ...pretrained import shipped_inventory
from ..interlingual import wordnet_offsets, wordnet_synset
from ..inventory import Inventory, SenseRow
from ..lexelts import split_lexelt
from .catalogue import LANGUAGES, Covered
from .files import WIKTIONARY, WORDNETS, Entries, fetch_collection, find_file, shipped_file
from .priors import estimate_counts, synset_tags

_VERSION = 1  # Of the cached lexicons. It changes with the cleaning of lemmas, or with the prior.
_NAME = re.compile(r"Open wordnets \((?P<lang>[a-z]+)(?P<part>, shipped part)?\)")


def _lexicon(entries: Entries, lang: str, ids: Mapping[tuple[str, int], str]) -> dict[str, Any]:
    """The arguments of `Inventory.translated`. A sense's id depends on nothing but itself."""
    offsets, lexelts = wordnet_offsets(), defaultdict(list)
    for lemma, synset in sorted(entries.sources):
        lexelts[f"{lemma}.{offsets[synset][-1]}"].append(synset)
    senses = []
    for lexelt, synsets in sorted(lexelts.items()):
        lemma = lexelt[:-2]
        counts = estimate_counts(entries, lemma, synsets)
        for count, synset in sorted(zip(counts, synsets, strict=True), key=lambda pair: -pair[0]):
            sense = ids.get((lemma, synset)) or f"{lemma}%{lang}:{offsets[synset]}"
            senses.append((sense, lexelt, synset, count))
    lemmas = [(synset, list(own.values())) for synset, own in entries.lemmas.items()]
    return {"senses": senses, "lemmas": lemmas, "glosses": list(entries.glosses.items())}


def _fetched_files(language: Covered) -> list[Path]:
    fetched = [wordnet for wordnet in language.wordnets if not wordnet.shipped]
    paths = [find_file(fetch_collection(WORDNETS), w.file, w.title) for w in fetched]
    name = f"wn-wikt-{language.wiktionary}.tab"
    return [*paths, find_file(fetch_collection(WIKTIONARY), name, "Wiktionary")]


def language_files(lang: str, whole: bool = True) -> list[Path]:
    """whole (bool): With those that do not ship, which are fetched if they are not at hand."""
    language = LANGUAGES[lang]
    shipped = [shipped_file(wordnet) for wordnet in language.wordnets if wordnet.shipped]
    return shipped + (_fetched_files(language) if whole else [])


def _notice(language: Covered) -> str:
    terms = [f"{w.title} ({w.licence})" for w in language.wordnets if not w.shipped]
    return (
        f"Preparing the {language.name} lexicon, once. It fetches words that are under share-alike "
        f"terms, which also cover a pipeline that you save: {', '.join([*terms, 'Wiktionary'])} "
        "(CC BY-SA)."
    )


@cache
def _load(lang: str, whole: bool) -> Inventory:
    def write(path: Path) -> None:
        if whole:
            print(_notice(LANGUAGES[lang]), file=sys.stderr)
        srsly.write_msgpack(path, _lexicon(Entries.read(language_files(lang, whole)), lang, {}))

    key = digest(_VERSION, whole, [file_digest(path) for path in language_files(lang, False)])
    path = user_cache("lexicons", f"{lang}-{key}.msgpack")
    lexicon = cached(path, write, srsly.read_msgpack, exclusive=True)
    name = f"Open wordnets ({lang}{'' if whole else ', shipped part'})"
    return shipped_inventory().translated(name, lang, **lexicon)


def language_inventory(lang: str) -> Inventory:
    """For a language that is not covered it has no words, and a user's lexicon can bring them."""
    if lang not in LANGUAGES:
        return shipped_inventory().translated(f"No wordnet ({lang})", lang, [], [], [])
    try:
        return _load(lang, whole=True)
    except WSDError as error:
        problem = f"The {LANGUAGES[lang].name} lexicon needs a download on first use. {error}"
        if not language_files(lang, whole=False):
            raise WSDError(problem) from None
        warnings.warn(f"{problem} Until then, it has fewer words and senses.", stacklevel=2)
        return _load(lang, whole=False)


def inventory_named(name: str) -> Inventory | None:
    found = _NAME.fullmatch(name)
    return _load(found["lang"], not found["part"]) if found and found["lang"] in LANGUAGES else None


def on_wordnet(own: Inventory, lang: str) -> Inventory:
    """A user's lexicon, with WordNet's synset wherever it has that one's interlingual id.

    Its senses keep their ids. Of its other synsets, those stay that have a definition.
    """
    entries, ids = Entries(), {}
    others: list[SenseRow] = []
    for sense in own.sense_rows():
        number, lemma = own.synset_numbers[sense.synset], split_lexelt(sense.lexelt)[0]
        if (synset := wordnet_synset(own.ili(number))) is None:
            others += [sense] * bool(own.gloss(number))
            continue
        spelled = next((x for x in own.lemmas(number) if x.lower() == lemma), lemma)
        entries.lemmas[synset].setdefault(lemma, spelled)
        entries.sources[lemma, synset], ids[lemma, synset] = [True, False], sense.id
        if own.gloss(number):
            entries.glosses[synset] = own.gloss(number)
    linked = shipped_inventory().translated(own.name, lang, **_lexicon(entries, lang, ids))
    if not others:
        return linked
    kept = {sense.synset: own.synset_row(own.synset_numbers[sense.synset]) for sense in others}
    rows = [row._replace(hypernyms=(), related=()) for row in kept.values()]
    return linked.extended(own.name, rows, others)


def coverage(inventory: Inventory) -> float:
    """The share of SemCor's tags whose synset has a word in this inventory."""
    tags, synsets = synset_tags(), numpy.unique(inventory.sense_synsets)
    return float(tags[synsets[synsets < len(tags)]].sum() / tags.sum())
