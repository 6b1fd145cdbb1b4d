"""The frozen encoder: Docs in, vectors out, one window at a time."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy
from spacy.tokens import Doc

from ..errors import WSDError, require_choice
from ..files import digest
from ..parallel import map_ahead
from ..targets.reading import Reading
from .adapters import Adapters
from .checkpoint import DEFAULT_ENCODER, Checkpoint, fetch_checkpoint
from .passage import EncoderIdentity, Passage
from .pieces import MAX_TOKEN_PIECES, PieceTokenizer
from .runtimes import (
    GRAPH_VERSION,
    RUNTIMES,
    Int8Runtime,
    Runtime,
    TorchRuntime,
    current_device,
    precision,
)
from .windows import CONTEXTS, Window, make_windows, sentences

Encoded = tuple[int, Window, list[numpy.ndarray]]


class Encoder:
    """A Hugging Face encoder with a way to lay text out for it. Nothing loads before first use.

    Each window is a call of its own, without padding. An int8 call derives its scales from all
    of its input, so this is what keeps a text's vectors independent of its batch.
    """

    def __init__(
        self,
        name: str | None = None,
        revision: str | None = None,
        context: str = "packed",
        window: int = 160,
        runtime: str = "auto",
        layers: int | None = None,
    ):
        require_choice("context", context, CONTEXTS)
        require_choice("runtime", runtime, RUNTIMES)
        if window < 2 * MAX_TOKEN_PIECES:
            raise WSDError(f"window = {window} is too small. Use {2 * MAX_TOKEN_PIECES} or more.")
        if layers is not None and layers < 1:
            raise WSDError(f"layers = {layers} leaves no encoder. Use 1 or more, or leave it out.")
        self.layers = layers
        self.name = name
        self.revision = revision
        self.context = context
        self.window = window
        self.runtime_name = runtime
        self.adapters: Adapters | None = None  # Merged into the weights when those load.
        self.by_token = False  # For a model that learned from each token's pieces split alone.
        self._first_device = current_device()

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("tokenizer", "runtime")}

    @cached_property
    def checkpoint(self) -> Checkpoint:
        whole = fetch_checkpoint(self.name or DEFAULT_ENCODER, self.revision)
        return replace(whole, layers=self.layers)

    @cached_property
    def tokenizer(self) -> PieceTokenizer:
        return PieceTokenizer(self.checkpoint)

    @cached_property
    def runtime(self) -> Runtime:
        changes = self.adapters.factors() if self.adapters else {}
        if self.precision == "int8":
            return Int8Runtime(self.checkpoint, changes)
        return TorchRuntime(self.checkpoint, changes, self.device)

    @property
    def device(self) -> str:
        """thinc's choice of a GPU holds for one thread, so the one that built this counts too."""
        return current_device() if self._first_device == "cpu" else self._first_device

    @property
    def precision(self) -> str:
        return precision(self.runtime_name, self.device)

    def adapt(self, adapters: Adapters | None) -> None:
        if adapters is not self.adapters:
            self.adapters = adapters
            vars(self).pop("runtime", None)

    def unadapted(self) -> "Encoder":
        plain = copy(self)
        plain.adapt(None)
        return plain

    def up_to(self, depth: int) -> "Encoder":
        """An encoder that has the same first `depth` layers, and if possible no others."""
        from .bert_graph import has_bert_layout

        config = self.checkpoint.config
        # Other architectures may end with a norm, which would change the last layer that is kept.
        if not has_bert_layout(config) or not 0 < depth < config.num_hidden_layers:
            return self
        lower = copy(self)
        lower.layers = depth
        lower.use(self.checkpoint)
        return lower

    def use(self, checkpoint: Checkpoint) -> None:
        """Replace the encoder's files, as when a saved pipeline is loaded."""
        self.name, self.revision = checkpoint.name, checkpoint.revision
        self.checkpoint = replace(checkpoint, layers=self.layers)
        for loaded in ("tokenizer", "runtime"):
            vars(self).pop(loaded, None)

    @property
    def identity(self) -> EncoderIdentity:
        found = self.checkpoint
        identity: EncoderIdentity = {
            "name": found.name,
            "revision": found.revision,
            "weights": found.weights_digest,
            "by_token": self.by_token,
        }
        if self.layers:
            identity["layers"] = self.layers
        return identity

    def follow(self, trained_on: EncoderIdentity) -> None:
        """Take from a model's record whatever the config has left open."""
        if self.name is None:
            self.name, self.revision = trained_on["name"], trained_on["revision"]
        self.by_token = trained_on.get("by_token", True)
        if self.layers is None and "layers" in trained_on:
            self.layers = trained_on["layers"]
            if "checkpoint" in vars(self):
                self.use(self.checkpoint)

    @property
    def fingerprint(self) -> str:
        """Identifies all that decides the vectors of a given window."""
        changes = [self.adapters.factors()] if self.adapters else []
        return digest(self.checkpoint.digest, self.precision, GRAPH_VERSION, *changes)

    def windows(self, doc: Doc) -> Iterator[Window]:
        tokenizer = self.tokenizer
        size = tokenizer.max_length
        if self.context == "packed":
            size = min(size, self.window)
        pieces = tokenizer.pieces(Reading(doc), self.by_token)
        text = (pieces[sentence.start : sentence.end] for sentence in sentences(doc))
        return make_windows(text, self.context, size, tokenizer.opening, tokenizer.closing)

    def encode(self, docs: Iterable[Doc]) -> Iterator[Encoded]:
        """For each window: its Doc's index, itself, and per layer its own pieces' vectors."""
        jobs = ((i, window) for i, doc in enumerate(docs) for window in self.windows(doc))
        for index, window, layers in self.run(jobs):
            own = window.own
            yield index, window, [layer[own] for layer in layers]

    def run(self, jobs: Iterable[tuple[int, Window]]) -> Iterator[Encoded]:
        """Each job with, per layer, the vectors of all of its window's pieces."""
        runtime, jobs = self.runtime, iter(jobs)
        first = list(islice(jobs, 2))
        alone = len(first) < 2

        def run_one(job: tuple[int, Window]) -> Encoded:
            index, window = job
            layers = runtime(numpy.array([window.ids], "int64"), alone)
            return index, window, [layer[0] for layer in layers]

        return map_ahead(run_one, chain(first, jobs), 1 if alone else runtime.parallel_calls)

    def passages(
        self, docs: Iterable[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        """For each window: its Doc's index, and its tokens' vectors."""
        identity = self.identity
        for index, window, layers in self.encode(docs):
            yield index, Passage.from_pieces(window.start, layers, window.lengths, identity)
