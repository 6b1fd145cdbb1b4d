"""The feature cache: the encoder's frozen layers read a training corpus once.

A shard holds whole Docs, in float16: every token's summary, and the frozen layers of the targets'
tokens. If the top layers are tuned, it also holds their input, window by window. Its name is a hash
of the encoder, of the windows' pieces and of the targets' places, so a change to any of them makes
a new shard and a stale one is never read.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy
from safetensors import safe_open
from safetensors.numpy import save_file
from spacy.tokens import Doc
from tqdm import tqdm

from ..cache import cached
from ..encoding.cached import Location
from ..encoding.definitions import run_short_texts
from ..encoding.encoder import Encoded, Encoder
from ..encoding.passage import Passage
from ..encoding.windows import Window
from ..files import digest
from ..layers.block import Array

_VERSION = 1
_SHARD_TOKENS = 1500
_MANY_WINDOWS = 100

Entry = tuple[Doc, Sequence[int]]  # A Doc, and the sorted tokens of its targets.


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


@dataclass(frozen=True)
class FeatureCache:
    encoder: Encoder
    folder: Path
    targets_only: bool = False  # Leave out the summary, and so the windows with no target.
    depth: int | None = None  # If the top layers are tuned: how many lie below them.

    def fill(self, entries: Sequence[Entry], title: str) -> list[Location]:
        """Encode what the cache lacks, and say where each Doc is. No Doc may be empty."""
        locations = []
        tuning = [] if self.depth is None else [self.depth]
        fingerprint, folder = self.encoder.fingerprint, self.folder.resolve()
        for shard in tqdm(list(_shards(entries)), desc=f"Encoding {title}", unit="shard", delay=2):
            windows = [self._windows(entry) for entry in shard]
            content = [
                (len(doc), [vars(window) for window in own], tokens)
                for (doc, tokens), own in zip(shard, windows, strict=True)
            ]
            name = digest(_VERSION, fingerprint, self.targets_only, content, *tuning)
            path = folder / f"{name}.safetensors"
            cached(
                path, partial(self._write, shard, windows), partial(safe_open, framework="numpy")
            )
            start = 0
            for doc, _ in shard:
                locations.append((str(path), start))
                start += len(doc)
        return locations

    def _windows(self, entry: Entry) -> list[Window]:
        doc, tokens = entry
        return [
            window
            for window in self.encoder.windows(doc)
            if not self.targets_only
            or bisect_left(tokens, window.start)
            < bisect_left(tokens, window.start + len(window.lengths))
        ]

    @cached_property
    def _frozen(self) -> Encoder:
        return self.encoder.up_to(self.depth) if self.depth else self.encoder

    def _run(self, jobs: list[tuple[int, Window]]) -> Iterable[Encoded]:
        """Many short windows, such as a dictionary's examples, share calls: that is faster."""
        if len(jobs) < _MANY_WINDOWS:
            return self._frozen.run(jobs)
        layers = dict(run_short_texts(self._frozen, [window.ids for _, window in jobs]))
        return [(*job, layers[i]) for i, job in enumerate(jobs)]

    def _write(self, shard: list[Entry], windows: list[list[Window]], path: Path) -> None:
        starts = numpy.cumsum([0, *(len(doc) for doc, _ in shard)])
        kept = numpy.zeros(starts[-1], bool)
        for start, (_, tokens) in zip(starts, shard, strict=False):
            kept[[start + i for i in tokens]] = True
        config = self.encoder.checkpoint.config
        width, total = config.hidden_size, config.num_hidden_layers
        depth = total if self.depth is None else self.depth
        jobs = [(int(starts[i]) + w.start, w) for i, own in enumerate(windows) for w in own]
        for start, window in jobs:
            kept[start : start + len(window.lengths)] &= numpy.array(window.lengths) > 0
        summary = numpy.zeros(
            (len(kept), 0 if self.targets_only or not depth else width), "float16"
        )
        layers = [numpy.empty((0 if depth else kept.sum(), depth, width), "float16")]
        inputs = [numpy.empty((0, width if depth else 0), "float16")]
        for start, window, vectors in self._run(jobs) if depth else ():
            own_pieces = [layer[window.own] for layer in vectors[:depth]]
            passage = Passage.from_pieces(start, own_pieces, window.lengths)
            own = slice(passage.start, passage.end)
            summary[own] = passage.summary[:, : summary.shape[1]] * (depth / total)
            layers.append(passage.layers[kept[own]].astype("float16"))
            if depth < total:
                inputs.append(vectors[depth - 1].astype("float16"))
        tensors = {
            "summary": summary,
            "layers": numpy.ascontiguousarray(numpy.concatenate(layers)),
            "row_starts": numpy.concatenate([[0], kept]).cumsum(dtype="int32"),
        }
        if depth < total:
            tensors |= _layout(jobs, len(kept)) | {"inputs": numpy.concatenate(inputs)}
        save_file(tensors, path)


def _layout(jobs: Sequence[tuple[int, Window]], tokens: int) -> dict[str, Array]:
    """The windows' pieces, each token's number of them, and a row for each window.

    A row holds the start and end of its tokens, those of its pieces, and where in `places`
    its tokens' pieces are listed.
    """
    ids: list[int] = []
    places: list[int] = []
    rows, lengths = [], numpy.zeros(tokens, "int32")
    for start, window in jobs:
        end = start + len(window.lengths)
        rows.append((start, end, len(ids), len(ids) + len(window.ids), len(places)))
        lengths[start:end] = window.lengths
        ids += window.ids
        places += numpy.arange(len(window.ids))[window.own].tolist()
    pieces = {"ids": numpy.array(ids, "int32"), "places": numpy.array(places, "int32")}
    return {**pieces, "lengths": lengths, "windows": numpy.array(rows, "int32").reshape(-1, 5)}
