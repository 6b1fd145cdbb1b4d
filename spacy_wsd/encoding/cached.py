"""The encoder for Docs that point into the feature cache. training/features.py writes that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy
from safetensors import SafetensorError, safe_open
from spacy.tokens import Doc

from ..errors import WSDError
from ..layers.block import Array
from .passage import Passage, PassageEncoder, Unfinished

if TYPE_CHECKING:
    from .tuned import TunedEncoder

_LOCATION = "spacy_wsd.features"

Location = tuple[str, int]  # A shard, and the place of a Doc's first token in it.


def attach_location(doc: Doc, location: Location, offset: int = 0) -> None:
    """Point a Doc, or an excerpt that starts `offset` tokens into one, at its features."""
    doc.user_data[_LOCATION] = (location[0], location[1] + offset)


def location_of(doc: Doc) -> Location | None:
    return doc.user_data.get(_LOCATION)


@lru_cache(maxsize=8192)
def _index(path: str) -> tuple[Array, Array | None]:
    """Where each token's row starts, and in a shard for tuning, the windows."""
    with safe_open(path, "numpy") as shard:
        names = shard.keys()
        windows = shard.get_tensor("windows") if "windows" in names else None
        return shard.get_tensor("row_starts"), windows


def _part(shard: safe_open, name: str, start: int, end: int) -> Array:
    stored = shard.get_slice(name)
    shape = (end - start, *stored.get_shape()[1:])
    return stored[start:end] if all(shape) else numpy.empty(shape, "float16")


def _passage(shard: safe_open, row_starts: Array, start: int, end: int) -> Passage:
    starts = row_starts[start : end + 1]
    layers = _part(shard, "layers", int(starts[0]), int(starts[-1]))
    rows = numpy.where(starts[1:] > starts[:-1], starts[:-1] - starts[0], -1)
    return Passage(0, _part(shard, "summary", start, end), layers, rows)


def _read(path: str, first: int, length: int) -> Iterator[Passage | Unfinished]:
    row_starts, windows = _index(path)
    with safe_open(path, "numpy") as shard:
        if windows is None:
            yield _passage(shard, row_starts, first, first + length)
            return
        inside = windows[(windows[:, 0] >= first) & (windows[:, 0] < first + length)]
        for start, end, first_piece, end_piece, first_place in inside.tolist():
            below = replace(_passage(shard, row_starts, start, end), start=start - first)
            ids = _part(shard, "ids", first_piece, end_piece)
            inputs = _part(shard, "inputs", first_piece, end_piece)
            lengths = _part(shard, "lengths", start, end)
            places = _part(shard, "places", first_place, first_place + int(lengths.sum()))
            yield Unfinished(below, ids, places.astype(int), lengths, inputs)


def _stored(docs: Sequence[Doc]) -> Iterator[tuple[int, Passage | Unfinished]]:
    for i, doc in enumerate(docs):
        if location := location_of(doc):
            try:
                yield from ((i, part) for part in _read(*location, len(doc)))
            except (OSError, SafetensorError) as error:
                raise WSDError(f"Cannot read the cached {location[0]}. Train again.") from error


@dataclass(frozen=True)
class CachedEncoder:
    rest: PassageEncoder  # For the Docs that point nowhere.
    top: "TunedEncoder | None" = None  # Runs the layers above the cached ones.

    def passages(
        self, docs: Sequence[Doc], is_train: bool = False
    ) -> Iterator[tuple[int, Passage]]:
        rest = [i for i, doc in enumerate(docs) if location_of(doc) is None]
        for is_whole, found in groupby(_stored(docs), lambda pair: isinstance(pair[1], Passage)):
            pairs: Any = found
            if not is_whole and self.top is None:
                raise WSDError("These Docs were cached for a tuned encoder. Read them in anew.")
            yield from self.top.finish(pairs, is_train) if self.top and not is_whole else pairs
        if rest:
            for i, passage in self.rest.passages([docs[i] for i in rest], is_train):
                yield rest[i], passage
