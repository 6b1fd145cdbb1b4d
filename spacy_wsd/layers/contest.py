"""The contest between added senses and their rivals, which follows the head."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy
from scipy.special import log_softmax, softmax
from spacy.tokens import Doc

from ..encoding.profiles import Background, centred
from ..encoding.topics import Surroundings, unit
from ..lexicon.inventory import ADDED, MODERN, Inventory
from .block import Array, Block, find_rows
from .softmax import group_starts

if TYPE_CHECKING:
    from .classifier import Scored

ROLE = "contest"  # Among a model's blocks.
FEATURES = (
    "head",  # The head's log-probability.
    "topic",  # The cosines with the sense's profile: of the words around the target,
    "word",  # and of the target itself.
    "tags",  # The log of a rival's tag count.
    "glossary",  # For each kind of added sense: a bias,
    "glossary_tags",  # the log of all its rivals' tags,
    "glossary_rivals",  # and the log of their number.
    "modern",
    "modern_tags",
    "modern_rivals",
    "modern_capitals",  # For a name such as Zoom: 1 if the text spells it so, or else -1.
    "modern_word",  # "word" once more. With several examples, it tells more.
)
_TWIN_KEEPS = 0.01


class Entrants(NamedTuple):
    """The senses of one target."""

    candidates: slice  # Among those of all targets.
    features: Array  # (senses, features)
    added: Array  # (senses,)
    heirs: Array  # (senses,): the sense that gets each one's probability. Itself, but for a twin.


class Contest(Block):
    """A log-linear model over the senses of a word that has an added one.

    The head favours the senses that it was trained on, and hardly sees the topic. So this gives the
    added senses their probabilities, and the others share the rest as the head would.

    Its arrays have a row for each sense of those words: `senses` (their numbers, in order), `keys`,
    `profiles` and `heirs`. `background` is the encoder's.
    """

    def __init__(self, weights: dict[str, float]):
        super().__init__("Contest", {"weights": weights}, _forward)
        self.weights = numpy.array([weights[name] for name in FEATURES])

    def entrants(self, doc: Doc, scored: "Scored", scores: Array) -> Iterator[Entrants]:
        """For each of a passage's targets that has an added sense. `scores` are calibrated."""
        passage, choices = scored.passage, scored.choices
        starts = group_starts(choices.lengths)
        first_rows = find_rows(self.arrays["senses"], choices.senses[starts])
        if (first_rows < 0).all():
            return
        words = [token.text for token in doc[passage.start : passage.end]]
        background = Background(*self.arrays["background"])
        surroundings = Surroundings(words, passage, background.scaling)
        for i in numpy.flatnonzero(first_rows >= 0).tolist():
            candidates = slice(starts[i], starts[i] + choices.lengths[i])
            rows = slice(first_rows[i], first_rows[i] + choices.lengths[i])
            target = scored.targets[scored.places[i]]
            tokens = [j - passage.start for j in target.tokens if j < passage.end]
            described = centred(surroundings.describe(tokens), background.sentence_topic)
            profiles = unit(self.arrays["profiles"][rows].astype("float32"))
            senses = choices.senses[candidates]
            counts = choices.inventory.frequencies[senses]
            likeness = numpy.einsum("skw,kw->sk", profiles, described)
            features = numpy.column_stack(
                [
                    log_softmax(scores[candidates]),
                    likeness,
                    _sense_features(choices.inventory, senses, words[tokens[0]]),
                    likeness[:, 1] * (counts == MODERN),
                ]
            )
            yield Entrants(candidates, features, counts < 0, self.arrays["heirs"][rows])


def rescore(blocks: Mapping[str, Block], doc: Doc, scored: "Scored", scores: Array) -> Array:
    """The head's calibrated scores, but log-probabilities for the words with added senses."""
    if isinstance(contest := blocks.get(ROLE), Contest):
        scores = scores.copy()
        for entrants in contest.entrants(doc, scored, scores):
            scores[entrants.candidates] = numpy.log(contest.predict(entrants).clip(min=1e-30))
    return scores


def _sense_features(inventory: Inventory, senses: Array, word: str) -> Array:
    """(senses, 8): the features from "tags" to "modern_capitals"."""
    counts = inventory.frequencies[senses]
    tags = counts.clip(min=0)
    rivals = numpy.log1p([numpy.e - 1, tags.sum(), (counts >= 0).sum()])
    capitals = numpy.zeros(len(senses))
    for i in numpy.flatnonzero(counts == MODERN):
        lemma = inventory.lemmas(inventory.sense_synsets[senses[i]])[0]
        if not lemma.islower():
            capitals[i] = 1 if word[:2] == lemma[: len(word[:2])] else -1
    kinds = [numpy.outer(counts == kind, rivals) for kind in (ADDED, MODERN)]
    return numpy.column_stack([numpy.log1p(tags), *kinds, capitals])


def _forward(model: Contest, entrants: Entrants, is_train: bool) -> tuple[Array, Callable]:
    """(senses,): their probabilities. No gradient trains the weights."""
    _, features, added, heirs = entrants
    probabilities = softmax(features @ model.weights)
    twins = heirs != numpy.arange(len(heirs))
    if (others := ~added & ~twins).any():
        probabilities[others] = probabilities[others].sum() * softmax(features[others, 0])
    passed_on = probabilities * twins * (1 - _TWIN_KEEPS)
    probabilities += numpy.bincount(heirs, passed_on, len(heirs)) - passed_on
    return probabilities, lambda d_probabilities: None


def build_contest(weights: dict[str, float]) -> Block:
    """weights (dict[str, float]): One for each of the features."""
    return Contest(weights)
