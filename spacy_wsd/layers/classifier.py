"""The component's one model: encoder, adapters, suggester, layer mix, gate and head."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy
from spacy.tokens import Doc
from thinc.api import Model, Optimizer

from ..encoding.adapters import Adapters
from ..encoding.cached import CachedEncoder
from ..encoding.embedded import EmbeddedEncoder
from ..encoding.encoder import Encoder
from ..encoding.passage import Passage, PassageEncoder
from ..encoding.topics import sentence_means
from ..errors import WSDError
from ..lexicon.lexelts import POS, split_lexelt
from ..targets.features import OptionFinder
from ..targets.hints import shifted, with_hints
from ..targets.reading import Reading
from ..targets.spotter import Spotter
from ..targets.suggester import Suggester
from ..targets.target import Target
from .block import Array, Block, Choices, Head
from .bridge import ROLE as BRIDGE
from .bridge import Bridge
from .choices import make_choices
from .gloss_head import GlossHead
from .learning import score_lessons
from .topic import ROLE as TOPIC
from .topic import Pairs

if TYPE_CHECKING:
    from ..bundle.model import Bundle
    from ..encoding.tuned import TunedEncoder

SENSE_LAYERS = ("mix", "gate", "head")


class Scored(NamedTuple):
    """The model's output for one passage."""

    doc: int
    passage: Passage
    targets: Sequence[Target]
    places: list[int]  # The targets that `choices` is about.
    choices: Choices
    scores: Array  # (candidates,)


class SenseClassifier(Model):
    """Model[Sequence[tuple[Doc, Lesson]], dict[str, Answers]] in training: see learning.py.

    At prediction the targets are not given, and `read` goes through the Docs window by window.
    """

    bundle: "Bundle"

    def __init__(self, encoder: Model, blocks: dict[str, Block]):
        refs = {"encoder": encoder}
        super().__init__("SenseClassifier", score_lessons, layers=[encoder], refs=dict(refs))
        self.tuned: TunedEncoder | None = None
        self._in_training = False
        self._set_blocks(blocks)

    def _set_blocks(self, blocks: dict[str, Block]) -> None:
        self.blocks = blocks
        self.layers[1:] = blocks.values()
        for role, block in blocks.items():
            self.set_ref(role, block)

    def use(self, bundle: "Bundle", frozen: Collection[str] = (), tune: bool = False) -> None:
        """Take a bundle's layers.

        frozen (Collection[str]): The roles that training leaves alone.
        tune (bool): Whether training reaches the bundle's adapters.
        """
        self.bundle = bundle
        for made in ("finder", "spotter"):
            vars(self).pop(made, None)
        self._set_blocks(bundle.blocks)
        encoder: Encoder | None = self.get_ref("encoder").attrs.get("encoder")
        self.tuned, self._in_training = None, False
        if encoder is None and bundle.adapters:
            raise WSDError(
                "This model tunes its encoder, which a shared transformer cannot follow. Give "
                "bert_wsd an encoder of its own: spacy-wsd.Encoder.v1."
            )
        if encoder is not None:
            encoder.follow(bundle.encoder)
            encoder.adapt(bundle.adapters)
            if tune and encoder.adapters is not None:
                from ..encoding.tuned import TunedEncoder

                self.tuned = TunedEncoder(encoder, encoder.adapters)
        for role, block in self.blocks.items():
            block.frozen = role in frozen or (role == "adapters" and not tune)
            block.input_learns = self.tuned is not None

    @cached_property
    def finder(self) -> OptionFinder:
        return OptionFinder(self.bundle.inventory)

    @cached_property
    def spotter(self) -> Spotter | None:
        """In place of the suggester, for an inventory of a language other than English."""
        inventory, bridge = self.bundle.inventory, self.blocks.get(BRIDGE)
        return Spotter(inventory, bridge) if inventory.lang and isinstance(bridge, Bridge) else None

    @property
    def head(self) -> Head:
        head = self.blocks["head"]
        if not isinstance(head, Head):
            raise WSDError(f"{head.name} is not a head. Name one, such as spacy-wsd.GlossHead.v1.")
        return head

    @property
    def suggester(self) -> Suggester:
        suggester = self.blocks.get("suggester")
        if not isinstance(suggester, Suggester):
            raise WSDError("This model has no suggester to find targets. Mark them, or train one.")
        return suggester

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        # Once the adapters have begun to move, a graph with them merged in would be out of date.
        self._in_training |= is_train
        layer: PassageEncoder = self.get_ref("encoder")  # type: ignore[assignment]
        live = self.tuned if self.tuned and self._in_training else layer
        trained_on = self.bundle.encoder
        for i, passage in CachedEncoder(live, self.tuned).passages(docs, is_train):
            if passage.encoder and passage.encoder["weights"] != trained_on["weights"]:
                raise WSDError(
                    f"The model was trained on the encoder {trained_on['name']} (revision "
                    f"{trained_on['revision']}), but its vectors come from other weights: "
                    f"{passage.encoder['name']}. Use the first, or train it on the second."
                )
            if passage.encoder and passage.encoder.get("layers") != trained_on.get("layers"):
                raise WSDError(
                    "The model was trained on another number of the encoder's layers. Set the "
                    f"encoder's layers = {trained_on.get('layers', 'null')}."
                )
            yield i, passage

    def score(self, choices: Choices, is_train: bool = False) -> tuple[Array, Callable]:
        """A score for each candidate sense, from the mix, the gate and the head."""
        mixed, backprop_mix = self.blocks["mix"](choices.vectors, is_train)
        gated, backprop_gate = self.blocks["gate"](mixed, is_train)
        scores, backprop_head = self.head(choices.with_vectors(gated), is_train)
        return scores, lambda d_scores: backprop_mix(backprop_gate(backprop_head(d_scores)))

    def read(
        self,
        docs: Sequence[Doc],
        marked: Mapping[int, Sequence[Target]] | None = None,
        pos: Collection[str] = POS,
        every_lexelt: bool = False,
    ) -> Iterator[Scored]:
        """Lazily, so that a long Doc costs no more memory than a window.

        marked: By a Doc's index, its targets in order. Other Docs' are found by the suggester.
        pos (Collection[str]): The parts of speech to keep of those that are found.
        every_lexelt (bool): A marked target with no lexelt gets each that it could have, not one.
        """
        wanted = {"", *pos}
        reading = lru_cache(maxsize=1)(lambda i: Reading(docs[i]))
        inventory, spotter = self.bundle.inventory, self.spotter
        for i, passage in self.passages(docs):
            if marked and i in marked:
                start, end = (
                    bisect_left(marked[i], token, key=lambda target: target.tokens[0])
                    for token in (passage.start, passage.end)
                )
                targets = []
                for target in marked[i][start:end]:
                    if spotter and not inventory.candidates(target.lexelt):
                        found = spotter.resolve(docs[i], passage, target)
                    elif not target.lexelt:
                        found = self.suggester.resolve(self.finder, reading(i), passage, target)
                    else:
                        found = [target]
                    targets += found if every_lexelt else found[:1]
            else:
                if spotter:
                    found = spotter.suggest(docs[i], reading(i), passage)
                else:
                    found = self.suggester.suggest(self.finder, reading(i), passage)
                targets = [t for t in found if split_lexelt(t.lexelt)[1] in wanted]
            places, choices = make_choices(inventory, passage, targets)
            scores, asked = numpy.empty(0), [targets[place] for place in places]
            if asked:
                scores = with_hints(self.score(choices)[0], asked, choices)
                scores = self.with_topic(scores, docs[i], passage, asked, choices)
            yield Scored(i, passage, targets, places, choices, scores)

    def with_topic(
        self, scores: Array, doc: Doc, passage: Passage, targets: Sequence[Target], choices: Choices
    ) -> Array:
        topic, head = self.blocks.get(TOPIC), self.head
        # A cache for a model whose suggester is frozen has no summaries.
        if topic is None or not isinstance(head, GlossHead) or not passage.summary.size:
            return scores
        words = [token.text for token in doc[passage.start : passage.end]]
        means, numbers = sentence_means(words, passage)
        owners = numbers[[target.tokens[0] - passage.start for target in targets]][choices.owners]
        rows = head.rows(choices.inventory.sense_synsets[choices.senses])
        return shifted(scores, topic.predict(Pairs(means, rows, owners)), choices)

    def predict(self, docs: Sequence[Doc]) -> list[Array]:
        """For each window of raw text, the scores of its targets' senses."""
        return [scored.scores for scored in self.read(docs)]

    def finish_update(self, optimizer: Optimizer) -> None:
        for block in self.blocks.values():
            if not block.frozen:
                block.finish_update(optimizer)


def build_classifier(
    encoder: Model | None = None,
    mix: Model | None = None,
    gate: Model | None = None,
    head: Model | None = None,
    adapters: Model | None = None,
) -> Model:
    """A layer that is left out is the pretrained model's, or in training the paper's Simple.

    adapters (Model | None): With these, training tunes the encoder.
    """
    blocks = {}
    for role, block in {"adapters": adapters, "mix": mix, "gate": gate, "head": head}.items():
        if isinstance(block, Block) and isinstance(block, Adapters) == (role == "adapters"):
            blocks[role] = block
        elif block is not None:
            raise WSDError(
                f"{block.name!r} is not a spacy-wsd layer for {role}. Name one of those."
            )
    if encoder is not None and encoder.name == "SharedEncoder":  # As `replace_listeners` leaves it.
        encoder = EmbeddedEncoder(encoder.attrs["encoder"])
    return SenseClassifier(encoder or EmbeddedEncoder(Encoder()), blocks)
