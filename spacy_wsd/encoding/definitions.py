"""Sentence vectors for definitions, with a resumable cache."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy
from spacy.util import minibatch
from tqdm import tqdm

from ..files import atomic, digest
from ..parallel import map_ahead
from .encoder import Encoder

_SHARD_TEXTS = 2000
_BATCH_PIECES = 256
_MAX_PIECES = 128


def embed_texts(encoder: Encoder, texts: Sequence[str], alone: bool = False) -> numpy.ndarray:
    """(texts, width): the unit-length mean of each text's last layer.

    alone (bool): Give each text a call of its own, so that its vector does not depend on the rest.
    """
    tokenizer, runtime = encoder.tokenizer, encoder.runtime
    room = min(_MAX_PIECES, tokenizer.max_length - len(tokenizer.opening + tokenizer.closing))
    ids = [tokenizer.opening + tokenizer.text(text)[:room] + tokenizer.closing for text in texts]
    # Texts of one length share a call, which needs no padding.
    order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
    batches = [
        numpy.array([ids[i] for i in batch], "int64")
        for length, group in groupby(order, key=lambda i: len(ids[i]))
        for batch in minibatch(group, 1 if alone else max(1, _BATCH_PIECES // length))
    ]
    means = map_ahead(lambda x: runtime(x)[-1].mean(axis=1), batches, runtime.parallel_calls)
    vectors = numpy.concatenate(list(means))[numpy.argsort(order)]
    return (vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)).astype("float16")


def embed_definitions(encoder: Encoder, texts: Sequence[str], cache: Path) -> numpy.ndarray:
    """`embed_texts` for a whole dictionary."""
    shards = []
    quiet = len(texts) <= _SHARD_TEXTS
    with tqdm(total=len(texts), desc="Definitions", unit="text", disable=quiet) as progress:
        for shard in minibatch(texts, _SHARD_TEXTS):
            path = cache / f"{digest(encoder.fingerprint, shard)}.npy"
            if not path.exists():
                with atomic(path) as scratch, scratch.open("wb") as file:
                    numpy.save(file, embed_texts(encoder, shard))
            shards.append(numpy.load(path, allow_pickle=False))
            progress.update(len(shard))
    return numpy.concatenate(shards).astype("float32")
