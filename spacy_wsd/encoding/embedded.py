"""The encoder as a thinc layer of the component's own."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model, deserialize_attr, serialize_attr

from .checkpoint import Checkpoint
from .encoder import Encoder
from .passage import Passage


@serialize_attr.register(Encoder)
def _serialize(_: Encoder, encoder: Encoder, name: str, model: Model) -> Any:
    return {**encoder.checkpoint.to_dict(), "by_token": encoder.by_token}


@deserialize_attr.register(Encoder)
def _deserialize(encoder: Encoder, saved: Any, name: str, model: Model) -> Encoder:
    encoder.by_token = saved.pop("by_token", True)
    encoder.use(Checkpoint.from_dict(saved))
    return encoder


class EmbeddedEncoder(Model):
    """Model[list[Doc], Iterator[tuple[int, Passage]]]: lazy, so that a long Doc costs no memory."""

    def __init__(self, encoder: Encoder):
        super().__init__("EmbeddedEncoder", _forward, attrs={"encoder": encoder})

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        return self(docs, is_train)[0]


def _forward(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[Iterator[tuple[int, Passage]], Callable]:
    return model.attrs["encoder"].passages(docs), lambda d_passages: []


def build_embedded_encoder(
    name: str | None = None,
    revision: str | None = None,
    context: str = "packed",
    window: int = 160,
    runtime: str = "auto",
    layers: int | None = None,
) -> Model:
    """
    name (str | None): A Hub name or a folder. None is the pretrained model's, or else BERT-base.
    context (str): "packed", "1sent" or "1sent+1sur".
    window (int): The most pieces in a packed window.
    runtime (str): "int8", "torch", or "auto" for int8 on a CPU and torch on a GPU.
    layers (int | None): How many of its first layers run. None is the pretrained model's, or all.
    """
    return EmbeddedEncoder(Encoder(name, revision, context, window, runtime, layers))
