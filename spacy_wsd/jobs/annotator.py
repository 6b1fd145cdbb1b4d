"""The work on one shard, wherever it runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..files import digest, file_digest
from ..pipeline.loading import find_component, load_pipeline
from .formats import FORMATS
from .records import Record


@dataclass(frozen=True)
class Job:
    """All that decides the output for a record."""

    model: str
    output_format: str
    threshold: float | None = None
    glossary: Path | None = None
    gpu_id: int = -1

    def start(self) -> "Annotator":
        return Annotator(self)


@dataclass(frozen=True)
class Shard:
    number: int
    records: list[Record]


def make_shards(records: Iterable[Record], characters: int) -> Iterator[Shard]:
    shard, size = Shard(0, []), 0
    for record in records:
        shard.records.append(record)
        size += len(record.text) + 1
        if size >= characters:
            yield shard
            shard, size = Shard(shard.number + 1, []), 0
    if shard.records:
        yield shard


class Annotator:
    def __init__(self, job: Job):
        self.job = job
        self.nlp = load_pipeline(job.model, job.gpu_id)
        self._component = find_component(self.nlp)
        if job.threshold is not None:
            self._component.threshold = job.threshold
        if job.glossary:
            self._component.add_senses(job.glossary)
        self.nlp("Ready.")  # Download and prepare the encoder before any output is written.

    def fingerprint(self) -> str:
        """Differs between jobs whose shards must not be mixed."""
        job, component = self.job, self._component
        glossary = job.glossary and file_digest(job.glossary)
        return digest(job.output_format, component.threshold, glossary, component.weights.digest())

    def __call__(self, shard: Shard) -> bytes:
        texts = [(record.text, record.fields) for record in shard.records]
        # The zone gives back the vocabulary's new strings, which would grow with the corpus.
        with self.nlp.memory_zone():
            return FORMATS[self.job.output_format].write(self.nlp.pipe(texts, as_tuples=True))
