"""A sense's profile: what the model's own encoder makes of its definition and examples.

A profile has the form of `Surroundings.describe`, so it can be compared with a target in a text.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.util import minibatch
from srsly.msgpack import Packer
from tqdm import tqdm

from ..files import digest
from ..lexicon.inventory import Inventory
from ..lexicon.languages.blank import blank_pipeline
from ..lexicon.lexelts import split_lexelt
from ..targets.candidates import CandidateFinder
from ..targets.lemmas import LemmaFinder
from .definitions import cached_array, run_short_texts
from .encoder import Encoder
from .passage import Passage
from .topics import Array, Scaling, Surroundings, unit

_VERSION = 1  # Of the vectors below. It is part of every key.
_FRAMES = {
    "n": "The {} is {}",
    "v": "To {} is to {}",
    "a": "Being {} is being {}",
    "r": "Doing it {} is doing it {}",
}
_ADDED_EXAMPLES, _RIVAL_EXAMPLES = 12, 2
_EXAMPLES_WEIGHT = 0.8  # Of each example, against the definition.
_LEVELS = 7  # A stored value lies between -7 and 7, which compresses well and costs no accuracy.
_BACKGROUND_TEXTS = 150
_SENTENCE_WORDS = 8
_SHARD_SENSES = 200


class SenseText(NamedTuple):
    """All that is read of a sense."""

    lexelt: str
    definition: str  # As a sentence that has the word in it.
    examples: Sequence[str]

    @classmethod
    def of(cls, inventory: Inventory, sense: int) -> "SenseText":
        lexelt = inventory.lexelt_of(sense)
        lemma, pos = split_lexelt(lexelt)
        row = inventory.synset_row(inventory.sense_synsets[sense])
        word = next((x for x in row.lemmas if x.lower() == lemma), lemma).replace("_", " ")
        gloss = row.gloss.removeprefix("to ") if pos == "v" else row.gloss
        # A synset's examples may show its other lemmas.
        examples = sorted(row.examples, key=lambda example: word[:-1] not in example)
        most = _ADDED_EXAMPLES if inventory.frequencies[sense] < 0 else _RIVAL_EXAMPLES
        frame = "{}: {}" if inventory.lang else _FRAMES[pos or "n"]
        return cls(lexelt, frame.format(word, gloss), examples[:most])


def contested_senses(inventory: Inventory) -> Array:
    """The numbers of all senses of the lexelts that have an added sense and another."""
    sizes = numpy.diff(inventory.lexelt_starts)
    has_added = numpy.logical_or.reduceat(inventory.frequencies < 0, inventory.lexelt_starts[:-1])
    return numpy.flatnonzero(numpy.repeat(has_added & (sizes > 1), sizes)).astype("int32")


class Background(NamedTuple):
    """What all texts have in common for an encoder. Its arrays stack to (5, width)."""

    summary_mean: Array
    summary_spread: Array
    last_mean: Array
    definition_topic: Array
    sentence_topic: Array

    @property
    def scaling(self) -> Scaling:
        return Scaling(*self[:3])


class Use(NamedTuple):
    """A short text as the encoder has read it."""

    words: list[str]
    passage: Passage  # With its last layer alone.
    tokens: tuple[int, ...]  # Those of the word that was looked for. Empty if it is not there.


def text_keys(texts: Sequence[object]) -> Array:
    """A number for each text, by which stored vectors are found again."""
    pack = Packer(use_bin_type=True).pack  # `digest` makes a new one each time, in a millisecond.
    hashes = (sha256(pack((_VERSION, text))).hexdigest() for text in texts)
    return numpy.array([int(hashed[:15], 16) for hashed in hashes], "int64")


def centred(described: Array, common_topic: Array) -> Array:
    """A description without what every topic of its kind has."""
    return numpy.stack([unit(described[0] - common_topic), described[1]])


class ProfileReader:
    """Reads an inventory's texts with an encoder, and keeps what it has read in `cache`."""

    def __init__(self, inventory: Inventory, encoder: Encoder, cache: Path):
        self._inventory, self._encoder, self._cache = inventory, encoder, cache

    @cached_property
    def _finder(self) -> CandidateFinder:
        return CandidateFinder(self._inventory)

    @cached_property
    def _lemmas(self) -> LemmaFinder:
        return LemmaFinder(self._inventory)

    @cached_property
    def _nlp(self) -> Language:
        return blank_pipeline(self._inventory.lang or "en")

    def read(self, texts: Sequence[tuple[str, str]]) -> list[Use]:
        """Each pair of a lexelt and a text. Of a long text, the window that has the word."""
        encoder, found = self._encoder, []
        for lexelt, text in texts:
            doc = self._nlp.make_doc(text)
            words = [token.text for token in doc]
            tokens = self._locate(lexelt, words)
            window = [w for w in encoder.windows(doc) if w.start <= min(tokens, default=0)][-1]
            words = words[window.start :][: len(window.lengths)]
            own = tuple(i - window.start for i in tokens if i - window.start < len(words))
            found.append((window, words, own))
        uses, identity = {}, encoder.identity
        for i, layers in run_short_texts(encoder, [window.ids for window, _, _ in found]):
            window, words, own = found[i]
            pieces = [layer[window.own] for layer in layers]
            passage = Passage.from_pieces(0, pieces, window.lengths, identity)
            uses[i] = Use(words, replace(passage, layers=passage.layers[:, -1:].copy()), own)
        return [uses[i] for i in range(len(found))]

    def _locate(self, lexelt: str, words: list[str]) -> tuple[int, ...]:
        if self._inventory.lang:
            return self._lemmas.locate(lexelt, words)
        for first, candidates in enumerate(self._finder(words)):
            for candidate in candidates:
                if candidate.lexelt == lexelt:
                    return tuple(first + offset for offset in candidate.offsets)
        return ()

    def background(self) -> Background:
        """Measured on an even sample of the inventory's own definitions and examples."""
        tagged = numpy.flatnonzero(self._inventory.frequencies > 0)
        senses = tagged if len(tagged) else numpy.arange(len(self._inventory))
        sample = [SenseText.of(self._inventory, i) for i in _thin(senses, 20 * _BACKGROUND_TEXTS)]
        definitions = _thin([(s.lexelt, s.definition) for s in sample], _BACKGROUND_TEXTS)
        examples = [(s.lexelt, text) for s in sample for text in s.examples]
        sentences = [pair for pair in examples if len(pair[1].split()) >= _SENTENCE_WORDS]
        sentences = _thin(sentences or examples or definitions, _BACKGROUND_TEXTS)
        measure = partial(self._background, definitions, sentences)
        return Background(*cached_array(self._path(definitions, sentences), measure))

    def _background(self, *kinds: Sequence[tuple[str, str]]) -> Array:
        definitions, sentences = map(self.read, kinds)
        scaling = Scaling.measure([use.passage for use in sentences])
        topics = [
            numpy.mean([_describe(use, scaling)[0] for use in uses], axis=0)
            for uses in (definitions, sentences)
        ]
        return numpy.array([*scaling, *topics], "float32")

    def profiles(self, senses: Sequence[SenseText], background: Background) -> Array:
        """(senses, 2, width), in int8. Only a vector's direction counts."""
        shards = []
        quiet = len(senses) <= _SHARD_SENSES
        with tqdm(total=len(senses), desc="Senses", unit="sense", disable=quiet) as progress:
            for shard in minibatch(senses, _SHARD_SENSES):
                path = self._path(shard, numpy.array(background))
                shards.append(cached_array(path, partial(self._profiles, shard, background)))
                progress.update(len(shard))
        return numpy.concatenate(shards)

    def _profiles(self, senses: Sequence[SenseText], background: Background) -> Array:
        texts = [(s.lexelt, text) for s in senses for text in (s.definition, *s.examples)]
        uses = iter(self.read(texts))
        profiles = []
        for sense in senses:
            definition = _describe(next(uses), background.scaling)
            profile = centred(definition, background.definition_topic)
            for _ in sense.examples:
                example = _describe(next(uses), background.scaling)
                profile += _EXAMPLES_WEIGHT * centred(example, background.sentence_topic)
            profiles.append(profile)
        steps = unit(numpy.array(profiles)) * len(background.last_mean) ** 0.5 * _LEVELS / 3
        return numpy.rint(steps).clip(-_LEVELS, _LEVELS).astype("int8")

    def _path(self, *inputs: object) -> Path:
        return self._cache / f"{digest(_VERSION, self._encoder.fingerprint, *inputs)}.npy"


def _describe(use: Use, scaling: Scaling) -> Array:
    return Surroundings(use.words, use.passage, scaling).describe(use.tokens)


def _thin(items: Sequence | Array, most: int) -> list:
    return list(items[:: max(1, len(items) // most)][:most])
