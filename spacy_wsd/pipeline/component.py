"""The `bert_wsd` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..bundle.files import (
    ENCODER,
    Files,
    bundle_folder,
    from_files,
    read_files,
    to_files,
    write_files,
)
from ..bundle.model import Bundle
from ..corpora.marking import gold_targets
from ..encoding.embedded import EmbeddedEncoder
from ..encoding.encoder import Encoder
from ..errors import WSDError, require_choice
from ..layers.block import Array, Block
from ..layers.classifier import SENSE_LAYERS, SenseClassifier
from ..layers.learning import Answers
from ..layers.softmax import group_loss
from ..lexicon.inventory import Inventory
from ..lexicon.lexelts import parse_pos
from ..lexicon.modern import SENSES, is_modern
from ..lexicon.open_wordnets.catalogue import require_covered
from ..pretrained import FROZEN
from ..targets.target import Target, marked_targets
from .anchoring import realign
from .annotations import Prediction, annotate
from .choices import Limits, decide, pooled
from .extensions import require_extensions
from .glossary_check import check_glossary
from .language import AUTOMATIC, default_model, warn_of_other_language, with_language
from .meanings import remember
from .user_senses import with_glossary, with_lexicon, with_senses

if TYPE_CHECKING:
    import wn


class BertWSD(TrainablePipe):
    """Finds the content words of a Doc and gives each a sense. docs/api.md has the settings."""

    hide_labels = True
    model: SenseClassifier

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
        frozen: Sequence[str] = (),
        senses: str = "wordnet",
        min_confidence: float = 0.0,
    ):
        if not isinstance(model, SenseClassifier):
            raise WSDError("bert_wsd needs a model of architecture spacy-wsd.SenseClassifier.v1.")
        if not (suggester is None or isinstance(suggester, Block)):
            raise WSDError(f"{suggester.name!r} is no suggester. Name spacy-wsd.Suggester.v1.")
        for setting, value in ("threshold", threshold), ("min_confidence", min_confidence):
            if not 0 <= value <= 1:
                raise WSDError(f"{setting} = {value} is no probability. Use a value from 0 to 1.")
        for role in frozen:
            require_choice("frozen layer", role, (*SENSE_LAYERS, "suggester", "adapters"))
        require_choice("senses", senses, SENSES)
        require_extensions("bert_wsd")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {"spans_key": spans_key, "targets_key": targets_key}
        self.pos = {parse_pos(name) for name in pos}
        self.threshold, self.min_confidence = threshold, min_confidence
        self.pretrained = default_model(vocab.lang) if pretrained == AUTOMATIC else pretrained
        self.senses = senses
        self.frozen = frozenset(frozen)
        self.configured = model.blocks | ({} if suggester is None else {"suggester": suggester})
        self.has_bundle = False
        self._is_prepared = False

    @property
    def tunes(self) -> bool:
        """Whether training reaches the encoder."""
        return "adapters" in self.configured and "adapters" not in self.frozen

    @property
    def _encoder(self) -> Encoder | None:
        """None if the component listens to a transformer."""
        return self.model.get_ref("encoder").attrs.get("encoder")

    @cached_property
    def pretrained_bundle(self) -> Bundle:
        if self.pretrained is None:
            raise WSDError(f"{self.name} has no weights. Train it, or set `pretrained`.")
        name, encoder = self.pretrained, self._encoder
        folder = bundle_folder(FROZEN.get(name, name) if encoder is None else name)
        files = read_files(folder, encoder=encoder is not None and encoder.name is None)
        self._load_encoder(files, str(folder))
        return with_language(from_files(files, str(folder)), self.vocab.lang)

    @property
    def bundle(self) -> Bundle:
        """The trained model. Unless training or loading has set it, the pretrained one."""
        if not self.has_bundle:
            pretrained = self.pretrained_bundle
            for role, block in self.configured.items():
                if role not in pretrained.blocks or block.config != pretrained.blocks[role].config:
                    raise WSDError(
                        f"The configured {role} is not that of the pretrained model "
                        f"{self.pretrained!r}. Leave it out of the config, or train the component."
                    )
            self.bundle = with_senses(pretrained, self.senses, self._encoder)
        return self.model.bundle

    @bundle.setter
    def bundle(self, bundle: Bundle) -> None:
        self.model.use(bundle, self.frozen, self.tunes)
        self.has_bundle = True
        remember(self.vocab, self.cfg["spans_key"], bundle.inventory)
        self.__dict__.pop("pretrained_bundle", None)  # Training may change it from here on.

    @property
    def inventory(self) -> Inventory:
        """The senses that the component chooses among."""
        return self.bundle.inventory

    def add_senses(self, glossary: str | Path, *, replace: bool = False) -> None:
        """Add the senses of a CSV, TSV or JSON Lines glossary, with no training.

        replace (bool): The glossary's lexelts lose the senses that they had.
        """
        self.bundle = with_glossary(self.bundle, Path(glossary), replace, self._encoder)
        check_glossary(self.bundle, Path(glossary), self._encoder)

    def use_senses(self, senses: str) -> None:
        """Change the setting `senses` of a loaded model, which can gain senses but lose none."""
        if senses == "wordnet" and is_modern(self.inventory):
            raise WSDError("This pipeline was saved with the modern senses. Leave out `senses`.")
        self.bundle, self.senses = with_senses(self.bundle, senses, self._encoder), senses

    def use_lexicon(self, lexicon: "wn.Wordnet | str") -> None:
        """Choose among the senses of a `wn.Wordnet`, or of the lexicon with this specifier."""
        self.bundle = with_lexicon(self.bundle, lexicon, self._encoder)

    def predict(self, docs: Iterable[Doc]) -> list[list[Prediction]]:
        """Each Doc's targets and their senses. The Docs are not changed."""
        docs, key = list(docs), self.cfg["targets_key"]
        marked = {}
        for i, doc in enumerate(docs):
            if key in doc.spans:
                realign(doc.spans[key])
                marked[i] = marked_targets(doc.spans[key], need_pos=not self.inventory.forms)
        return self.answer(docs, marked)

    def answer(
        self, docs: Sequence[Doc], marked: Mapping[int, Sequence[Target]]
    ) -> list[list[Prediction]]:
        """marked: By a Doc's index, its targets in order. The other Docs are raw text."""
        limits = Limits(self.threshold, self.min_confidence)
        predictions: list[list[Prediction]] = [[] for _ in docs]
        self._prepare()
        for scored in self.model.read(docs, marked, self.pos):
            predictions[scored.doc] += decide(self.bundle, docs[scored.doc], scored, limits)
        return predictions

    def rank(self, doc: Doc, span: Span) -> list[tuple[str, float]]:
        """The senses of all lexelts that a span could be, and their probabilities, best first."""
        self._prepare()
        marked = {0: [Target(tuple(range(span.start, span.end)), "")]}
        passages = self.model.read([doc], marked, every_lexelt=True)
        return pooled(p for scored in passages for p in decide(self.bundle, doc, scored))

    def _prepare(self) -> None:
        """Load the pretrained model if no other is there, and check its language, once."""
        if not self._is_prepared:
            if self.inventory.lang and not len(self.inventory):
                require_covered(self.inventory.lang)
            warn_of_other_language(self.name, self.bundle.lang, self.vocab.lang)
            self._is_prepared = True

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
        """Learn from a batch.

        The loss is the mean negative log-likelihood of the gold senses, plus the suggester's. That
        one is also logged alone, under the component's name with `_suggester`.
        """
        from ..training.gold import lesson_of

        examples = list(examples)
        validate_examples(examples, "BertWSD.update")
        key, inventory = self.cfg["spans_key"], self.inventory
        lessons = [(example.predicted, lesson_of(example, key, inventory)) for example in examples]
        set_dropout_rate(self.model, drop)
        answers, backprop = self.model.begin_update(lessons)
        parts, d_scores = self.get_loss(answers)
        backprop(d_scores)
        losses = {} if losses is None else losses
        logged = {self.name: sum(parts.values()), f"{self.name}_suggester": parts.get("suggester")}
        for name, loss in logged.items():
            losses[name] = losses.get(name, 0.0) + (loss or 0.0)
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def get_loss(self, answers: dict[str, Answers]) -> tuple[dict[str, float], dict[str, Array]]:
        losses, d_scores = {}, {}
        for part, scored in answers.items():
            losses[part], d_scores[part] = group_loss(*scored)
        return losses, d_scores

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        inventory: str | None = None,
        sense_table: str | None = None,
    ) -> None:
        """Prepare to fine-tune the pretrained model, or if that is None, to train a new one.

        If no example has gold senses, the weights stay as they are.

        inventory (str | None): An inventory file. The default is the shipped WordNet 3.0, or for a
            corpus with labels of its own, those labels.
        sense_table (str | None): A pretrained model whose gloss head's rows are used, unchanged.
        """
        validate_get_examples(get_examples, "BertWSD.initialize")
        key = self.cfg["spans_key"]
        references = (example.reference for example in get_examples())
        first = next((doc for doc in references if gold_targets(doc, key)), None)
        if first is not None:
            from ..training.initialization import initialize

            initialize(self, get_examples, first, nlp, inventory, sense_table)
        elif self.pretrained is None and not self.has_bundle:
            raise WSDError(f"No training Doc has gold senses. Put them in doc.spans[{key!r}].")

    def _to_files(self, exclude: Iterable[str]) -> dict[str, bytes]:
        files, layer = to_files(self.bundle), self.model.get_ref("encoder")
        if isinstance(layer, EmbeddedEncoder) and ENCODER not in exclude:
            files[ENCODER] = layer.to_bytes()
        return files

    def _load_encoder(self, files: Files, place: str) -> None:
        layer = self.model.get_ref("encoder")
        if ENCODER in files and isinstance(layer, EmbeddedEncoder):
            try:
                layer.from_bytes(files[ENCODER])
            except (ValueError, KeyError) as error:
                raise WSDError(f"Cannot load the encoder in {place}: {error}") from error

    def _from_files(self, files: Files, place: str) -> "BertWSD":
        self.bundle = with_language(from_files(files, place), self.vocab.lang)
        self._load_encoder(files, place)
        self.bundle = with_senses(self.bundle, self.senses, self._encoder)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._to_files(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "BertWSD":
        return self._from_files(srsly.msgpack_loads(bytes_data), "these bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self._to_files(exclude))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "BertWSD":
        return self._from_files(read_files(Path(path)), str(path))
