"""Sentence vectors for definitions, with a resumable cache."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy
from spacy.util import minibatch
from tqdm import tqdm

from ..cache import cached
from ..files import digest
from ..parallel import map_ahead
from .encoder import Encoder

_SHARD_TEXTS = 2000
_QUIET_TEXTS = 400
_BATCH_PIECES = 256


def cached_array(path: Path, compute: Callable[[], numpy.ndarray]) -> numpy.ndarray:
    def write(scratch: Path) -> None:
        with scratch.open("wb") as file:
            numpy.save(file, compute())

    return cached(path, write, partial(numpy.load, allow_pickle=False))


def run_short_texts(
    encoder: Encoder, ids: Sequence[list[int]], alone: bool = False
) -> Iterator[tuple[int, list[numpy.ndarray]]]:
    """Each text's index and, per layer, its pieces' vectors. The shortest texts come first.

    Texts of one length share a call, which needs no padding, unless they are to be read `alone`.
    """
    runtime = encoder.runtime
    order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
    batches = [
        batch
        for length, group in groupby(order, key=lambda i: len(ids[i]))
        for batch in minibatch(group, 1 if alone else max(1, _BATCH_PIECES // length))
    ]
    inputs = (numpy.array([ids[i] for i in batch], "int64") for batch in batches)
    outputs = map_ahead(runtime, inputs, runtime.parallel_calls)
    for batch, layers in zip(batches, outputs, strict=True):
        for row, i in enumerate(batch):
            yield i, [layer[row] for layer in layers]


def embed_texts(encoder: Encoder, texts: Sequence[str], alone: bool = False) -> numpy.ndarray:
    """(texts, width): the unit-length mean of each text's last layer.

    alone (bool): Give each text a call of its own, so that its vector does not depend on the rest.
    """
    ids = [encoder.tokenizer.framed(text) for text in texts]
    means = {i: layers[-1].mean(axis=0) for i, layers in run_short_texts(encoder, ids, alone)}
    vectors = numpy.array([means[i] for i in range(len(ids))])
    return (vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)).astype("float16")


def summarize_texts(encoder: Encoder, texts: Sequence[str]) -> numpy.ndarray:
    """(texts, width): the mean over all layers and over each text's own pieces."""
    ids = [encoder.tokenizer.framed(text) for text in texts]
    found = run_short_texts(encoder, ids)
    means = {i: numpy.mean([layer[1:-1].mean(axis=0) for layer in own], axis=0) for i, own in found}
    return numpy.array([means[i] for i in range(len(ids))])


def embed_definitions(encoder: Encoder, texts: Sequence[str], cache: Path) -> numpy.ndarray:
    """`embed_texts` for a whole dictionary."""
    shards = []
    quiet = len(texts) <= _QUIET_TEXTS
    with tqdm(total=len(texts), desc="Definitions", unit="text", disable=quiet) as progress:
        for shard in minibatch(texts, _SHARD_TEXTS):
            path = cache / f"{digest(encoder.fingerprint, shard)}.npy"
            shards.append(cached_array(path, partial(embed_texts, encoder, shard)))
            progress.update(len(shard))
    return numpy.concatenate(shards).astype("float32")
