"""The work on one shard, wherever it runs."""

import socket
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..errors import WSDError
from ..files import digest, file_digest
from ..pipeline.loading import find_component, load_pipeline
from ..pretrained import FOLDER, MODELS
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
    min_confidence: float | None = None
    senses: str | None = None
    lang: str | None = None

    @property
    def format(self) -> Format:
        if self.output_format == "jsonl":
            return JsonFormat(self.output_field)
        return FORMATS[self.output_format]

    def start(self) -> "Annotator":
        return Annotator(self).prepare()


def _folder_digest(folder: Path) -> str:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    kept = (name for name in names if not any(part.startswith((".", "__")) for part in name.parts))
    return digest({name.as_posix(): file_digest(folder / name) for name in kept})


@cache
def _installed_digest() -> str:
    """The code's versions, and the shipped models and senses, which any model may draw on."""
    return digest(version("spacy-wsd"), version("spacy"), _folder_digest(FOLDER))


class Annotator:
    def __init__(self, job: Job, use_gpu: bool = True):
        """use_gpu (bool): False for a process that only describes the job, and leaves the work."""
        self.job = job
        self.nlp = load_pipeline(
            job.model,
            job.gpu_id if use_gpu else -1,
            min_confidence=job.min_confidence,
            senses=job.senses,
            lang=job.lang,
        )
        self._component = find_component(self.nlp)
        if job.threshold is not None:
            self._component.threshold = job.threshold

    def fingerprint(self) -> str:
        """Differs between jobs whose shards must not be mixed.

        It is made from files, so it is the same on every machine, and covers a saved pipeline's
        tokenizer and other components. The config and the kind of device decide the precision.
        """
        job, nlp = self.job, self.nlp
        glossary = job.glossary and file_digest(job.glossary)
        model = job.model if job.model in MODELS else _folder_digest(nlp.path or Path(job.model))
        settings = asdict(job) | {"model": model, "glossary": glossary, "gpu_id": job.gpu_id >= 0}
        if nlp.lang != "en":  # Its lexicon lacks a part on a machine that cannot fetch that.
            settings["lexicon"] = self._component.inventory.name.partition(" + ")[0]
        return digest(settings, nlp.config.to_str(), _installed_digest())

    def prepare(self) -> "Annotator":
        """Add the glossary, and download and prepare the encoder, before any output is written."""
        if self.job.glossary:
            self._component.add_senses(self.job.glossary)
        # One text alone would open the graph's second copy, which a corpus has no use for.
        list(self.nlp.pipe(["Ready."] * 2))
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
