"""The encoder as the model of a `transformer` component, and the layer that listens to it.

This is the one module that relies on spacy-transformers' internals.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any
from weakref import WeakValueDictionary

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers import FullTransformerBatch, TransformerData
from spacy_transformers.data_classes import WordpieceBatch
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, to_numpy
from thinc.types import Ragged
from transformers.utils.generic import ModelOutput

from ..errors import WSDError
from ..files import digest
from .embedded import EmbeddedEncoder
from .encoder import Encoded, Encoder
from .passage import Passage

# All of BERT-base's layers take 37 kB a piece. A longer Doc keeps only the last, and the listener
# runs the encoder over it again.
MAX_KEPT_TOKENS = 8192

_ENCODERS: WeakValueDictionary[str, Encoder] = WeakValueDictionary()


class _FrozenBatch(FullTransformerBatch):
    def unsplit_by_doc(self, arrays: Any) -> FullTransformerBatch:
        return self  # Listeners' gradients stop here.


def _doc_data(model: Model, encoded: Iterator[Encoded], keep_layers: bool) -> TransformerData:
    """A Doc's windows as one unpadded row, in which each token has only its own pieces."""
    encoder: Encoder = model.attrs["encoder"]
    windows, kept = [], []
    for _, window, layers in encoded:
        windows.append(window)
        kept.append(layers if keep_layers else layers[-1:])
    states: list[Any] = [numpy.concatenate(layer)[None] for layer in zip(*kept, strict=True)]
    ids = [i for window in windows for i in window.own_ids]
    lengths: Any = numpy.fromiter(chain.from_iterable(w.lengths for w in windows), "int32")
    key = digest(encoder.fingerprint, encoder.context, encoder.window, encoder.by_token)
    _ENCODERS[key] = encoder
    output = ModelOutput(last_hidden_state=model.ops.asarray(states[-1]))
    output["spacy_wsd"] = {
        "key": key,
        "encoder": encoder.identity,
        "window_starts": [window.start for window in windows],
        "inner_layers": states[:-1] if keep_layers else None,
    }
    pieces: Any = numpy.array([ids], "int32")
    mask: Any = numpy.ones(pieces.shape, "float32")
    wordpieces = WordpieceBatch([encoder.tokenizer.strings(ids)], pieces, mask, [len(ids)], None)
    places: Any = numpy.arange(len(ids), dtype="int32")
    return TransformerData(wordpieces, output, Ragged(places, lengths))


def _forward_shared(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    data = [TransformerData.empty() for _ in docs]
    for i, encoded in groupby(model.attrs["encoder"].encode(docs), key=lambda item: item[0]):
        data[i] = _doc_data(model, encoded, len(docs[i]) <= MAX_KEPT_TOKENS)
    batch = _FrozenBatch.empty(len(docs))
    batch.spans = [[doc[:]] if len(doc) else [] for doc in docs]
    batch.cached_doc_data = data
    return batch, lambda d_batch: []


def _init_shared(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", model.attrs["encoder"].checkpoint.config.hidden_size)


def _embedded_copy(shared: Model, listener: Model, transformer: Any) -> Model:
    """What `nlp.replace_listeners` puts in a listener's place."""
    if not isinstance(listener, EncoderListener):
        raise WSDError(
            "Only bert_wsd can take a copy of spacy-wsd.SharedEncoder.v1. Load the pipeline again, "
            "and let other components listen to it: it is frozen, so none disturbs another."
        )
    return EmbeddedEncoder(shared.attrs["encoder"])


def build_shared_encoder(
    name: str | None = None,
    revision: str | None = None,
    context: str = "packed",
    window: int = 160,
    runtime: str = "auto",
    layers: int | None = None,
) -> Model:
    """A frozen model for the `transformer` component, with the embedded encoder's settings."""
    encoder = Encoder(name, revision, context, window, runtime, layers)
    attrs = {"encoder": encoder, "replace_listener": _embedded_copy}
    return Model(
        "SharedEncoder", _forward_shared, init=_init_shared, dims={"nO": None}, attrs=attrs
    )


class EncoderListener(TransformerListener):
    """Model[list[Doc], Iterator[tuple[int, Passage]]], read from a shared encoder's output."""

    def __call__(self, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
        outputs: list[Any]
        if is_train and self._batch_id == self.get_batch_id(docs) and self._outputs is not None:
            outputs = self._outputs
        else:
            outputs = [doc._.trf_data if Doc.has_extension("trf_data") else None for doc in docs]
        passages = (
            (i, passage)
            for i, (doc, data) in enumerate(zip(docs, outputs, strict=True))
            if len(doc)
            for passage in _passages(doc, data)
        )
        return passages, lambda d_passages: []

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        return self(list(docs), is_train)[0]


def _passages(doc: Doc, data: TransformerData | None) -> Iterator[Passage]:
    if data is None or len(data.align.lengths) != len(doc):
        raise WSDError(
            "bert_wsd listens to a transformer that has not run on this Doc's tokens. Enable the "
            "transformer and put it just before bert_wsd, or give bert_wsd an encoder of its own."
        )
    if "spacy_wsd" not in data.model_output:
        raise _foreign_model()
    record = data.model_output["spacy_wsd"]
    if record["inner_layers"] is None:
        if record["key"] not in _ENCODERS:
            raise WSDError("This long Doc was encoded elsewhere. Run the transformer on it here.")
        yield from (passage for _, passage in _ENCODERS[record["key"]].passages([doc]))
        return
    layers = [*record["inner_layers"], to_numpy(data.model_output["last_hidden_state"])]
    lengths = to_numpy(data.align.lengths)
    offsets = numpy.concatenate([[0], lengths.cumsum()])
    starts = record["window_starts"]
    for start, end in zip(starts, [*starts[1:], len(doc)], strict=True):
        own = [layer[0, offsets[start] : offsets[end]] for layer in layers]
        yield Passage.from_pieces(start, own, lengths[start:end], record["encoder"])


def _foreign_model() -> WSDError:
    return WSDError(
        "bert_wsd listens to a transformer whose model is not spacy-wsd.SharedEncoder.v1. Use "
        "that architecture there, or give bert_wsd an encoder of its own."
    )


def build_listener(upstream: str = "*") -> Model:
    """upstream (str): The name of the `transformer` component, or "*" for any."""
    return EncoderListener(upstream)


def find_encoder(layer: Model, nlp: Language | None) -> Encoder:
    """The encoder behind an embedded layer or a listener."""
    if isinstance(layer, EmbeddedEncoder):
        return layer.attrs["encoder"]
    for name, component in nlp.components if nlp else []:
        model = getattr(component, "model", None)
        named = getattr(layer, "upstream_name", None) in ("*", name)
        if named and isinstance(model, Model) and model.name == "SharedEncoder":
            return model.attrs["encoder"]
    raise _foreign_model()
