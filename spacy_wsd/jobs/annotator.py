"""The work on one shard, wherever it runs."""

import socket
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path

from ..errors import WSDError
from ..files import digest, file_digest
from ..pipeline.loading import find_component, load_pipeline
from .formats import FORMATS, SENSES_FIELD, Format, JsonFormat
from .lines import Pause
from .records import Record

Shard = list[Record]


def make_shards(records: Iterable[Record | Pause], characters: int) -> Iterator[Shard]:
    """A shard ends when it has enough text, and at a pause."""
    shard: Shard = []
    size = 0
    for record in records:
        if isinstance(record, Record):
            shard.append(record)
            size += len(record.text) + 1
        if size >= characters or (shard and isinstance(record, Pause)):
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


@dataclass(frozen=True)
class Job:
    """All that decides the output for a record. None leaves a setting as the model has it."""

    model: str
    output_format: str
    threshold: float | None = None
    glossary: Path | None = None
    gpu_id: int = -1
    output_field: str = SENSES_FIELD

    @property
    def format(self) -> Format:
        if self.output_format == "jsonl":
            return JsonFormat(self.output_field)
        return FORMATS[self.output_format]

    def start(self) -> "Annotator":
        return Annotator(self).prepare()


def _folder_digests(folder: Path) -> dict[str, str]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}


class Annotator:
    def __init__(self, job: Job, use_gpu: bool = True):
        """use_gpu (bool): False for a process that only describes the job, and leaves the work."""
        self.job = job
        self.nlp = load_pipeline(job.model, job.gpu_id if use_gpu else -1)
        self._component = find_component(self.nlp)
        if job.threshold is not None:
            self._component.threshold = job.threshold

    def fingerprint(self) -> str:
        """Differs between jobs whose shards must not be mixed. Take it before `prepare`.

        It is the same on every machine. The config's runtime and the kind of device decide the
        precision, and a saved pipeline's files cover its tokenizer and its other components.
        """
        job, nlp = self.job, self.nlp
        glossary = job.glossary and file_digest(job.glossary)
        settings = asdict(job) | {"model": None, "glossary": glossary, "gpu_id": job.gpu_id >= 0}
        weights = _folder_digests(nlp.path) if nlp.path else self._component.bundle.digest()
        return digest(
            settings, nlp.config.to_str(), weights, version("spacy-wsd"), version("spacy")
        )

    def prepare(self) -> "Annotator":
        """Add the glossary, and download and prepare the encoder, before any output is written."""
        if self.job.glossary:
            self._component.add_senses(self.job.glossary)
        self.nlp("Ready.")
        return self

    def __call__(self, shard: Shard) -> bytes:
        texts = [(record.text, record) for record in shard]
        # The zone gives back the vocabulary's new strings, which would grow with the corpus.
        with self.nlp.memory_zone():
            return self.job.format.write(self.nlp.pipe(texts, as_tuples=True))


@dataclass(frozen=True)
class RemoteJob:
    """A job for other machines. It carries its glossary, and checks that they have its model."""

    job: Job
    glossary: bytes
    fingerprint: str

    def start(self) -> Annotator:
        named = self.job.glossary
        with tempfile.TemporaryDirectory() as scratch:
            if copy := named and Path(scratch, named.name):
                copy.write_bytes(self.glossary)
            # Ray shows each worker one GPU, as number 0.
            job = replace(self.job, glossary=copy, gpu_id=min(self.job.gpu_id, 0))
            try:
                annotator = Annotator(job)
                if annotator.fingerprint() != self.fingerprint:
                    raise WSDError(
                        f"the model {job.model!r}, spacy-wsd or spaCy is not the same as where the "
                        "job was started. Give every node the same."
                    )
                return annotator.prepare()
            except WSDError as error:
                problem = str(error).replace(str(copy), str(named))
                raise WSDError(f"On the node {socket.gethostname()}: {problem}") from None
