"""The development trials of added senses, as the contest sees them. added_senses.py uses them."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from spacy_wsd.cache import cached
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.layers.contest import ROLE, Contest, Entrants
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.pipeline.user_senses import with_glossary, with_inventory, with_senses
from spacy_wsd.tables import Columns, read_table
from spacy_wsd.targets.target import Target

GLOSSARIES, HIDDEN, MODERN_USES, OLD_TEXT = "glossaries", "hidden", "modern", "old text"
DATA = Path(__file__).parent / "data"
SE07, SEMCOR = Path("corpus/semeval2007.spacy"), Path("corpus/semcor-heldout.spacy")
SEMCOR_DOCS = 6
MOST_RIVALS = 8  # Of a hidden sense. The senses of larger words are hard to tell apart at all.


class Trial(NamedTuple):
    kind: str
    lexelt: str  # Or the word, if it is no target.
    is_own: bool  # Whether the use has an added sense.
    entrants: Entrants | None  # None if the word, as it was read, has no contest.
    gold: numpy.ndarray  # (senses,). Where no added sense is right, all the others count as right.
    right: bool = False  # Without a contest: whether the answer is the use's added sense,
    added: bool = False  # and whether it is any added sense.


def _contests(
    nlp: Language, docs: Sequence[Doc], marked: dict[int, list[Target]] | None = None
) -> Iterator[tuple[int, Target, Entrants | None]]:
    component = find_component(nlp)
    bundle = component.bundle
    contest = bundle.blocks[ROLE]
    assert isinstance(contest, Contest)
    for scored in component.model.read(docs, marked):
        scores, lengths = scored.scores / bundle.temperature, scored.choices.lengths
        found = contest.entrants(docs[scored.doc], scored, scores)
        places = dict(zip(lengths.cumsum().tolist(), scored.places, strict=True))
        by_place = {places[entrants.candidates.stop]: entrants for entrants in found}
        for place, target in enumerate(scored.targets):
            yield scored.doc, target, by_place.get(place)


def _trial(
    kind: str, inventory: Inventory, lexelt: str, entrants: Entrants | None, senses: Sequence[str]
) -> Trial:
    """`senses` are the right ones."""
    own = [
        s
        for s in senses
        if s in inventory and inventory.frequencies[inventory.sense_numbers[s]] < 0
    ]
    candidates = inventory.candidates(lexelt)
    added = inventory.frequencies[candidates.start : candidates.stop] < 0
    gold = numpy.array([inventory.sense_ids[i] in own for i in candidates], bool) if own else ~added
    return Trial(kind, lexelt, bool(own), entrants, gold, bool(gold.any()), bool(added.any()))


def written_trials(kind: str, nlp: Language, path: Path) -> Iterator[Trial]:
    """In raw text, so a use whose word is missed, or gets another part of speech, is lost."""
    uses = [row for _, row in read_table(path, Columns(("sentence", "word", "sense"), (), {}))]
    docs = [nlp.make_doc(use["sentence"]) for use in uses]
    found: dict[int, tuple[str, Entrants | None]] = {}
    for i, target, entrants in _contests(nlp, docs):
        first = uses[i]["word"].replace("-", " ").split()[0]
        if first in (docs[i][j].text for j in target.tokens):
            found.setdefault(i, (target.lexelt, entrants))
    for i, use in enumerate(uses):
        lexelt, entrants = found.get(i, (use["word"], None))
        yield _trial(kind, find_component(nlp).inventory, lexelt, entrants, [use["sense"]])


def tagged_trials(kind: str, nlp: Language, docs: Sequence[Doc]) -> Iterator[Trial]:
    """The marked targets that have a contest."""
    inventory = find_component(nlp).inventory
    for _, target, entrants in _contests(nlp, docs, dict(enumerate(map(gold_targets, docs)))):
        if entrants:
            yield _trial(kind, inventory, target.lexelt, entrants, target.senses)


def hide_senses(nlp: Language, docs: Sequence[Doc]) -> None:
    """Of each lexelt of `docs`, make one sense that they use a glossary row, with one example."""
    component = find_component(nlp)
    wordnet = component.inventory
    targets = [target for doc in docs for target in gold_targets(doc)]
    random.Random(0).shuffle(targets)
    chosen = {
        target.lexelt: wordnet.sense(target.senses[0])
        for target in targets
        if len(senses := wordnet.candidates(target.lexelt)) <= MOST_RIVALS + 1
        and wordnet.sense_numbers[target.senses[0]] != senses[0]
    }.values()
    ids = {sense.id for sense in chosen}
    kept = (row for row in wordnet.sense_rows() if row.id not in ids)
    reduced = Inventory.from_rows("reduced", wordnet.synset_rows(), kept, wordnet.exceptions)
    rows = [
        {
            "lemma": s.lemma,
            "pos": s.pos,
            "id": s.id,
            "definition": s.gloss,
            "examples": s.examples[:1],
        }
        for s in chosen
    ]
    with tempfile.TemporaryDirectory() as scratch:
        srsly.write_jsonl(glossary := Path(scratch, "glossary.jsonl"), rows)
        component.bundle = with_glossary(with_inventory(component.bundle, reduced), glossary, False)


def _collect(model: str, kind: str) -> Iterator[Trial]:
    nlp = load_pipeline(model)
    component = find_component(nlp)
    se07 = list(read_corpus(SE07, component.inventory))
    if kind == GLOSSARIES:
        component.bundle = with_glossary(component.bundle, DATA / "glossaries.tsv", False)
        return written_trials(kind, nlp, DATA / "glossary-uses.tsv")
    if kind == HIDDEN:
        hide_senses(nlp, se07)
        return tagged_trials(kind, nlp, se07)
    semcor = islice(read_corpus(SEMCOR, component.inventory), 0, None, 3)
    component.bundle = with_senses(component.bundle, "modern")
    if kind == MODERN_USES:
        return written_trials(kind, nlp, DATA / "modern-uses.tsv")
    return tagged_trials(kind, nlp, [*se07, *islice(semcor, SEMCOR_DOCS)])


def _write(model: str, kind: str, path: Path) -> None:
    """The entrants' slice has no use here, and msgpack has no form for it."""
    rows = [(*t[:3], t.entrants and t.entrants[1:], *t[4:]) for t in _collect(model, kind)]
    srsly.write_msgpack(path, rows)


def trials_of(model: str) -> list[Trial]:
    """Delete cache/added-senses/ after a change to the model, the data or the features."""
    trials = []
    for kind in (GLOSSARIES, HIDDEN, MODERN_USES, OLD_TEXT):
        path = Path("cache", "added-senses", f"{model} {kind}.msgpack")
        for trial in map(
            Trial._make, cached(path, partial(_write, model, kind), srsly.read_msgpack)
        ):
            entrants = trial.entrants and Entrants._make([slice(0), *trial.entrants])
            trials.append(trial._replace(entrants=entrants))
    return trials
