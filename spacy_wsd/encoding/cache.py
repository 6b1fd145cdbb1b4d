"""The feature cache: a frozen encoder reads a training corpus once.

A shard holds whole Docs: every token's summary, and all layers of the targets' tokens, in float16.
Its name is a hash of the encoder, of the windows' pieces and of the targets' places, so a change
to any of them makes a new shard and a stale one is never read.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from spacy.tokens import Doc
from tqdm import tqdm

from ..errors import WSDError
from ..files import atomic, digest
from .encoder import Encoder
from .passage import Passage
from .windows import Window

_VERSION = 1
_SHARD_TOKENS = 1500
_LOCATION = "spacy_wsd.features"

Entry = tuple[Doc, Sequence[int]]  # A Doc, and the sorted tokens of its targets.
Location = tuple[str, int]  # A shard, and the place of a Doc's first token in it.


def _shards(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    shard: list[Entry] = []
    size = 0
    for entry in entries:
        shard.append(entry)
        size += len(entry[0])
        if size >= _SHARD_TOKENS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _windows(encoder: Encoder, entry: Entry, targets_only: bool) -> list[Window]:
    doc, tokens = entry
    return [
        window
        for window in encoder.windows(doc)
        if not targets_only
        or bisect_left(tokens, window.start)
        < bisect_left(tokens, window.start + len(window.lengths))
    ]


def _write(encoder: Encoder, shard: list[Entry], targets_only: bool, path: Path) -> None:
    starts = numpy.cumsum([0, *(len(doc) for doc, _ in shard)])
    kept = numpy.zeros(starts[-1], bool)
    for start, (_, tokens) in zip(starts, shard, strict=False):
        kept[[start + i for i in tokens]] = True
    jobs = ((i, w) for i, entry in enumerate(shard) for w in _windows(encoder, entry, targets_only))
    config = encoder.checkpoint.config
    summary = numpy.zeros((len(kept), 0 if targets_only else config.hidden_size), "float16")
    layers = [numpy.empty((0, config.num_hidden_layers, config.hidden_size), "float16")]
    for index, window, vectors in encoder.run(jobs):
        passage = Passage.from_pieces(starts[index] + window.start, vectors, window.lengths, {})
        own = slice(passage.start, passage.end)
        kept[own] &= passage.rows >= 0
        summary[own] = passage.summary[:, : summary.shape[1]]
        layers.append(passage.layers[kept[own]].astype("float16"))
    tensors = {
        "summary": summary,
        "layers": numpy.ascontiguousarray(numpy.concatenate(layers)),
        "row_starts": numpy.concatenate([[0], kept]).cumsum(dtype="int32"),
    }
    with atomic(path) as scratch:
        save_file(tensors, scratch)


def cache_features(
    encoder: Encoder, entries: Sequence[Entry], folder: Path, title: str, targets_only: bool = False
) -> list[Location]:
    """Encode what the cache lacks, and say where each Doc is. No Doc may be empty.

    targets_only (bool): Leave out what only the suggester needs, and so the windows with no target.
    """
    locations, missing = [], []
    for shard in _shards(entries):
        content = [
            (len(doc), [vars(w) for w in _windows(encoder, (doc, tokens), targets_only)], tokens)
            for doc, tokens in shard
        ]
        name = digest(_VERSION, encoder.fingerprint, targets_only, content)
        path = folder.resolve() / f"{name}.safetensors"
        if not path.exists():
            missing.append((shard, path))
        start = 0
        for doc, _ in shard:
            locations.append((str(path), start))
            start += len(doc)
    for shard, path in tqdm(missing, desc=f"Encoding {title}", unit="shard", disable=not missing):
        _write(encoder, shard, targets_only, path)
    return locations


def attach_location(doc: Doc, location: Location, offset: int = 0) -> None:
    """Point a Doc, or an excerpt that starts `offset` tokens into one, at its features."""
    doc.user_data[_LOCATION] = (location[0], location[1] + offset)


def read_features(location: Location, length: int) -> Passage:
    """The cached vectors of `length` tokens."""
    path, start = location
    try:
        with safe_open(path, "numpy") as shard:
            starts = shard.get_slice("row_starts")[start : start + length + 1]
            summary = shard.get_slice("summary")[start : start + length]
            stored = shard.get_slice("layers")
            if starts[0] < starts[-1]:
                layers = stored[int(starts[0]) : int(starts[-1])]
            else:
                layers = numpy.empty((0, *stored.get_shape()[1:]), "float16")
    except (OSError, SafetensorError) as error:
        raise WSDError(f"Cannot read the cached {path}. Delete it and train again.") from error
    rows = numpy.where(numpy.diff(starts) > 0, starts[:-1] - starts[0], -1)
    return Passage(0, summary, layers, rows)


def passages_of(
    docs: Sequence[Doc], encode: Callable[[list[Doc]], Iterable[tuple[int, Passage]]]
) -> Iterator[tuple[int, Passage]]:
    """Each Doc's index and passages: from the cache where it points there, or else by `encode`."""
    rest = []
    for i, doc in enumerate(docs):
        if _LOCATION in doc.user_data:
            yield i, read_features(doc.user_data[_LOCATION], len(doc))
        else:
            rest.append(i)
    if rest:
        for i, passage in encode([docs[i] for i in rest]):
            yield rest[i], passage
