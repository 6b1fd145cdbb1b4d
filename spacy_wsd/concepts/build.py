"""From a dump to a store. All work happens in a folder beside it, which a later run can finish."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy
import srsly
from scipy.sparse import csr_array, vstack
from spacy.util import minibatch
from tqdm import tqdm

from ..encoding.encoder import Encoder
from ..errors import WSDError
from ..files import atomic, digest
from ..layers.block import Array
from ..pipeline.loading import load_pipeline
from .enrichment.annotator import CONCEPT, SOURCE, Enrich
from .enrichment.catalogue import Catalogue
from .enrichment.leads import ReadLeads
from .enrichment.proposals import write_proposals
from .settings import SENTENCE_ENCODER, SOURCES, Settings
from .shards import Engine, run_pass, shard_files, unpack
from .store.names import write_names
from .store.reader import CORPUS, DATABASE, DESCRIPTION, FORMAT_VERSION, write_vectors
from .vectors.embeddings import from_concept_vectors, from_word_vectors
from .vectors.specificity import weigh
from .wikipedia.dump import Dump, RawPage
from .wikipedia.wikidata import read_item_synsets, read_wikidata
from .wikipedia.wikitext import Parse

_SHARD_CHARACTERS = 500_000
_SHARD_LEADS = 250
_MARK = "build.json"


@dataclass(frozen=True)
class Inputs:
    dump: Path
    wordnets: tuple[Path, ...] = ()
    wikidata: Path | None = None
    wikidata_synsets: Path | None = None
    encoder: str = SENTENCE_ENCODER
    word_vectors: str | None = None
    concept_vectors: Path | None = None
    model: str = "en"

    @property
    def embedding(self) -> str:
        return "words" if self.word_vectors else "concepts" if self.concept_vectors else "sentences"

    def check(self) -> None:
        """Refuse what would otherwise fail late in a long build."""
        if self.word_vectors and self.concept_vectors:
            raise WSDError("Give --word-vectors or --concept-vectors, not both.")
        if self.wikidata_synsets and not self.wikidata:
            raise WSDError("--wikidata-synsets needs --wikidata, which says what page an item is.")
        for path in filter(None, (self.wikidata, self.wikidata_synsets, self.concept_vectors)):
            if not path.is_file():
                raise WSDError(f"Cannot read {path}: it is no file. Check the path.")
        if not all(map(find_spec, ("mwparserfromhell", "gensim"))):
            raise WSDError("Building needs more libraries. Install spacy-wsd's `concepts` extra.")


def _stamp(path: Path | None) -> tuple[str, int, int] | None:
    return (path.name, path.stat().st_size, path.stat().st_mtime_ns) if path else None


def _page_shards(dump: Dump) -> Iterator[list[RawPage]]:
    shard, size = [], 0
    for page in dump.pages():
        shard.append(page)
        size += len(page.wikitext) + 100
        if size >= _SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _work_folder(output: Path) -> Path:
    output = output.resolve()
    work = output.with_name(f"{output.name}.unfinished")
    for folder, mark in (output, DESCRIPTION), (work, _MARK):
        if folder.exists() and any(folder.iterdir()) and not (folder / mark).exists():
            raise WSDError(
                f"{folder} has other files, which a build would replace. Name a new folder."
            )
    with atomic(work / _MARK) as scratch:
        srsly.write_json(scratch, {"format_version": FORMAT_VERSION})
    return work


def _count(shards: list[Path], concepts: int) -> tuple[csr_array, dict[str, int]]:
    """(concepts, pages): the number of annotations. And how many each heuristic made."""
    blocks, sources = [], Counter[str]()
    for path in tqdm(shards, desc="Counting", unit="shard", delay=2):
        if pages := unpack(path):
            found = numpy.concatenate(pages)
            starts = numpy.cumsum([0, *map(len, pages)])
            columns = numpy.ascontiguousarray(found[:, CONCEPT])
            block = csr_array(
                (numpy.ones(len(found), "int32"), columns, starts), (len(pages), concepts)
            )
            block.sum_duplicates()
            blocks.append(block)
            sources.update(
                dict(zip(SOURCES, numpy.bincount(found[:, SOURCE]).tolist(), strict=False))
            )
    return vstack(blocks).T.tocsr(), {name: sources[name] for name in SOURCES}


class Build:
    def __init__(self, inputs: Inputs, settings: Settings, output: Path, engine: Engine):
        inputs.check()
        self._inputs, self._settings, self._output, self._engine = inputs, settings, output, engine
        self._dump = Dump(inputs.dump)
        self._lang = self._dump.site.lang
        self._work = _work_folder(output)
        self._key = digest(FORMAT_VERSION, _stamp(inputs.dump))

    def _stage(self, name: str, *depends_on: Any) -> Path:
        """A stage's folder is named for all that it and the earlier stages depend on."""
        self._key = digest(self._key, depends_on)
        return self._work / f"{name}-{self._key}"

    def _read_pages(self) -> tuple[Path, Catalogue]:
        folder = self._stage("pages")
        run_pass(self._engine, Parse(self._dump.site), lambda: _page_shards(self._dump), folder)
        catalogue = Catalogue(shard_files(folder), self._lang)
        if not catalogue.pages:
            shutil.rmtree(self._work)
            raise WSDError(f"{self._inputs.dump} has no whole article. Name a pages-articles dump.")
        return folder, catalogue

    def _read_leads(self, catalogue: Catalogue, task: ReadLeads) -> list[dict[str, Any]]:
        folder = self._stage("leads", asdict(task))
        shards = list(minibatch(zip(catalogue.titles, catalogue.leads, strict=False), _SHARD_LEADS))
        run_pass(
            self._engine, task, lambda: tqdm(shards, desc="Reading leads", unit="shard"), folder
        )
        return [unpack(path) for path in shard_files(folder)]

    def _prepare_models(self) -> ReadLeads:
        """Download and prepare them once, before the workers all try to."""
        inputs, encoder = self._inputs, None
        if inputs.embedding == "sentences":
            prepared = Encoder(inputs.encoder)
            prepared.runtime(numpy.zeros((1, 1), "int64"))
            encoder = (
                str(prepared.checkpoint.folder)
                if Path(inputs.encoder).is_dir()
                else inputs.encoder,
                prepared.checkpoint.revision,
            )
        if self._lang == "en":
            load_pipeline(inputs.model)("Ready.")
        return ReadLeads(encoder, inputs.model if self._lang == "en" else None)

    def _vectors_from_files(self, catalogue: Catalogue) -> Array | None:
        inputs, titles = self._inputs, catalogue.titles[: catalogue.pages]
        if inputs.word_vectors:
            return from_word_vectors(inputs.word_vectors, titles)
        if inputs.concept_vectors:
            return from_concept_vectors(inputs.concept_vectors, titles)
        return None

    def _enrich(self, pages: Path, catalogue: Catalogue) -> Path:
        stamps = _stamp(self._inputs.wikidata), _stamp(self._inputs.wikidata_synsets)
        proposals = self._stage("proposals", asdict(self._settings), stamps)
        if not proposals.exists():
            print("Indexing names and links", file=sys.stderr)
            with atomic(proposals) as scratch:
                write_proposals(catalogue, self._settings, scratch)
        folder = self._stage("annotations")
        shards = list(zip(shard_files(pages), catalogue.first_pages, strict=True))
        task = Enrich(proposals, self._lang, self._settings.without)
        run_pass(self._engine, task, lambda: tqdm(shards, desc="Enriching", unit="shard"), folder)
        return folder

    def run(self) -> dict[str, Any]:
        """Write the store, and return its description."""
        inputs = self._inputs
        item_synsets = read_item_synsets(inputs.wikidata_synsets) if inputs.wikidata_synsets else {}
        task = self._prepare_models()
        pages, catalogue = self._read_pages()
        vectors = self._vectors_from_files(catalogue)
        items = read_wikidata(inputs.wikidata, self._lang) if inputs.wikidata else ()
        known = catalogue.add_wikidata(items, item_synsets)
        leads = self._read_leads(catalogue, task)
        if vectors is None:
            vectors = numpy.concatenate([shard["vectors"] for shard in leads])
        catalogue.link_synsets(known, [synset for shard in leads for synset in shard["synsets"]])
        annotations = self._enrich(pages, catalogue)
        counts, sources = _count(shard_files(annotations), len(catalogue))
        print("Writing the store", file=sys.stderr)
        weights = weigh(counts, self._settings.min_specificity)
        name, revision = task.encoder or (inputs.encoder, None)
        with atomic(self._output) as scratch:
            scratch.mkdir()
            write_vectors(weights, vectors, scratch)
            description = {
                "format_version": FORMAT_VERSION,
                "dump": inputs.dump.name,
                "lang": self._lang,
                "embedding": inputs.embedding,
                "encoder": {"name": name, "revision": revision},
                "settings": asdict(self._settings),
                "pages": catalogue.pages,
                "titles": len(catalogue.titles),
                "titles_with_synset": int(
                    (catalogue.synset_concepts < len(catalogue.titles)).sum()
                ),
                "concepts_with_vector": int(numpy.count_nonzero(numpy.diff(weights.indptr))),
                "weights": weights.nnz,
                "annotations": sources,
                "languages": write_names(catalogue, inputs.wordnets, scratch / DATABASE),
            }
            shutil.copytree(pages, scratch / CORPUS / "pages")
            shutil.copytree(annotations, scratch / CORPUS / "annotations")
            srsly.write_json(scratch / DESCRIPTION, description)
        shutil.rmtree(self._work)
        return description
