"""The `bert_wsd` component."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..corpora.own_labels import has_own_labels, inventory_of_labels
from ..encoding.cache import passages_of
from ..encoding.embedded import EmbeddedEncoder
from ..encoding.passage import Passage
from ..encoding.shared import find_encoder
from ..errors import WSDError
from ..files import atomic
from ..layers.block import Array, Choices
from ..layers.classifier import SenseClassifier
from ..layers.softmax import group_loss
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import parse_pos, split_lexelt
from ..pretrained import shipped_inventory
from ..targets.features import OptionFinder
from ..targets.target import Target, marked_targets
from .annotations import Prediction, annotate
from .choices import decide, join_choices, make_choices
from .extensions import require_extensions
from .gold import Gold
from .initialization import fit_weights
from .user_senses import with_glossary, with_lexicon
from .weights import FILES, Weights


class BertWSD(TrainablePipe):
    """Finds the content words of a Doc and gives each a sense. docs/api.md has the settings."""

    hide_labels = True

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        pretrained: str | None,
        suggester: Model | None,
        spans_key: str,
        targets_key: str,
        pos: Sequence[str],
        threshold: float,
        scorer: Callable | None,
    ):
        if not isinstance(model, SenseClassifier):
            raise WSDError("bert_wsd needs a model of architecture spacy-wsd.SenseClassifier.v1.")
        if not 0 <= threshold <= 1:
            raise WSDError(f"threshold = {threshold} is no probability. Use a value from 0 to 1.")
        require_extensions("bert_wsd")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {"spans_key": spans_key, "targets_key": targets_key}
        self.pos = {parse_pos(name) for name in pos}
        self.threshold = threshold
        self._pretrained = pretrained
        self._configured: dict[str, Any] = dict(model.blocks)
        if suggester is not None:
            self._configured["suggester"] = suggester
        self._weights: Weights | None = None
        self._finder: OptionFinder | None = None

    @property
    def weights(self) -> Weights:
        """The trained layers. Unless training or loading has set them, the pretrained ones."""
        if self._weights is None:
            if self._pretrained is None:
                raise WSDError(f"{self.name} has no weights. Train it, or set `pretrained`.")
            weights = Weights.pretrained(self._pretrained)
            for name, block in self._configured.items():
                if block.config != weights.blocks[name].config:
                    raise WSDError(
                        f"The configured {name} is not that of the pretrained model "
                        f"{self._pretrained!r}. Leave it out of the config, or train the component."
                    )
            self.weights = weights
            return weights
        return self._weights

    @weights.setter
    def weights(self, weights: Weights) -> None:
        self._weights, self._finder = weights, None
        self.model.set_blocks(weights.blocks)
        encoder = self._encoder_layer.attrs.get("encoder")
        if encoder and encoder.name is None:
            encoder.name, encoder.revision = weights.encoder["name"], weights.encoder["revision"]

    @property
    def inventory(self) -> Inventory:
        """The senses that the component chooses among."""
        return self.weights.inventory

    @property
    def _encoder_layer(self) -> Model:
        return self.model.get_ref("encoder")

    @property
    def _suggester(self) -> Any:
        return self.weights.blocks["suggester"]

    @property
    def _options(self) -> OptionFinder:
        if self._finder is None:
            self._finder = OptionFinder(self.inventory)
        return self._finder

    def add_senses(self, glossary: str | Path, *, replace: bool = False) -> None:
        """Add the senses of a CSV, TSV or JSON Lines glossary, with no training.

        replace (bool): The glossary's lexelts lose the senses that they had.
        """
        self.weights = with_glossary(self.weights, Path(glossary), replace)

    def use_lexicon(self, lexicon: Any) -> None:
        """Choose among the senses of a `wn.Wordnet`, or of the lexicon with this specifier."""
        self.weights = with_lexicon(self.weights, lexicon)

    def _passages(self, docs: list[Doc], is_train: bool) -> Iterator[tuple[int, Passage]]:
        trained_on = self.weights.encoder
        for i, passage in passages_of(docs, lambda rest: self._encoder_layer(rest, is_train)[0]):
            if passage.encoder and passage.encoder["weights"] != trained_on["weights"]:
                raise WSDError(
                    f"{self.name} was trained on the encoder {trained_on['name']} (revision "
                    f"{trained_on['revision']}), but its vectors come from other weights: "
                    f"{passage.encoder['name']}. Use the first, or train it on the second."
                )
            yield i, passage

    def predict(self, docs: Iterable[Doc]) -> list[list[Prediction]]:
        """Each Doc's targets and their senses. The Docs are not changed."""
        docs = list(docs)
        key = self.cfg["targets_key"]
        marked = {
            i: marked_targets(doc.spans[key], need_pos=not self.inventory.forms)
            for i, doc in enumerate(docs)
            if key in doc.spans
        }
        predictions: list[list[Prediction]] = [[] for _ in docs]
        for i, passage in self._passages(docs, is_train=False):
            if i in marked:
                start, end = (
                    bisect_left(marked[i], token, key=lambda target: target.tokens[0])
                    for token in (passage.start, passage.end)
                )
                targets = marked[i][start:end]
            else:
                found = self._suggester.suggest(self._options, _texts(docs[i], passage), passage)
                targets = [t for t in found if split_lexelt(t.lexelt)[1] in {"", *self.pos}]
            predictions[i] += self._disambiguate(passage, targets)
        return predictions

    def _disambiguate(self, passage: Passage, targets: list[Target]) -> list[Prediction]:
        places, choices = make_choices(self.inventory, passage, targets)
        scores = self.model.predict(choices) if places else numpy.empty(0)
        scores = scores / self.weights.temperature
        return decide(self.inventory, targets, places, scores, choices.lengths, self.threshold)

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Prediction]]) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            annotate(doc, self.cfg["spans_key"], self.inventory, predictions)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. The loss is the mean negative log-likelihood of its gold senses."""
        examples = list(examples)
        validate_examples(examples, "BertWSD.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        golds = [Gold.from_example(eg, self.cfg["spans_key"], self.inventory) for eg in examples]
        docs = [example.predicted for example in examples]
        passages = list(self._passages(docs, is_train=True))
        parts = [golds[i].choices(self.inventory, passage) for i, passage in passages]
        if any(len(part.lengths) for part in parts):
            choices = join_choices(parts)
            set_dropout_rate(self.model, drop)
            scores, backprop = self.model.begin_update(choices)
            loss, d_scores = self.get_loss(choices, scores)
            backprop(d_scores)
            losses[self.name] += loss
        labels = [gold.labels(example) for gold, example in zip(golds, examples, strict=True)]
        set_dropout_rate(self._suggester, drop)
        lessons = ((_texts(docs[i], p), p, labels[i]) for i, p in passages if labels[i])
        self._suggester.learn(self._options, lessons)
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def get_loss(self, choices: Choices, scores: Array) -> tuple[float, Array]:
        assert choices.gold is not None
        return group_loss(scores, choices.lengths, choices.gold)

    def finish_update(self, sgd: Optimizer) -> None:
        for block in self.weights.blocks.values():
            block.finish_update(sgd)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        inventory: str | None = None,
        sense_table: str | None = None,
    ) -> None:
        """Start from fresh weights. If no example has gold senses, the pretrained ones stay.

        inventory (str | None): An inventory file. The default is the shipped WordNet 3.0, or for a
            corpus with labels of its own, those labels.
        sense_table (str | None): A pretrained model whose gloss head's rows are used, unchanged.
        """
        validate_get_examples(get_examples, "BertWSD.initialize")
        key = self.cfg["spans_key"]
        first = next((eg.reference for eg in get_examples() if eg.reference.spans.get(key)), None)
        if first is None:
            if self._pretrained is None and self._weights is None:
                raise WSDError(f"No training Doc has gold senses. Put them in doc.spans[{key!r}].")
            return
        base = Weights.pretrained(sense_table) if sense_table else None
        if base:
            senses = base.inventory
        elif inventory:
            senses = Inventory.from_disk(Path(inventory))
        elif has_own_labels(first, key):
            senses = inventory_of_labels((example.reference for example in get_examples()), key)
        else:
            senses = shipped_inventory()
        encoder = find_encoder(self._encoder_layer, nlp)
        self.weights = fit_weights(self._configured, encoder, senses, get_examples, key, base)

    def _to_files(self, exclude: Iterable[str]) -> dict[str, bytes]:
        files = self.weights.to_files()
        if isinstance(self._encoder_layer, EmbeddedEncoder) and "encoder" not in exclude:
            files["encoder"] = self._encoder_layer.to_bytes()
        return files

    def _from_files(self, files: dict[str, bytes], place: str) -> "BertWSD":
        self.weights = Weights.from_files(files, place)
        if "encoder" in files and isinstance(self._encoder_layer, EmbeddedEncoder):
            try:
                self._encoder_layer.from_bytes(files["encoder"])
            except (ValueError, KeyError) as error:
                raise WSDError(f"Cannot load the encoder in {place}: {error}") from error
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._to_files(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "BertWSD":
        return self._from_files(srsly.msgpack_loads(bytes_data), "these bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with ExitStack() as files:  # No file is replaced before all are written.
            for name, content in self._to_files(exclude).items():
                files.enter_context(atomic(Path(path, name))).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "BertWSD":
        paths = [Path(path, name) for name in (*FILES, "encoder")]
        return self._from_files({p.name: p.read_bytes() for p in paths if p.exists()}, str(path))


def _texts(doc: Doc, passage: Passage) -> list[str]:
    return [token.text for token in doc[passage.start : passage.end]]
