"""From a dump to a store. All work happens in a folder beside it, which a later run can finish."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import srsly
from filelock import FileLock, Timeout
from spacy.util import minibatch
from tqdm import tqdm

from ..encoding.encoder import Encoder
from ..errors import WSDError
from ..files import atomic, digest
from ..jobs.engines import Task
from ..layers.block import Array
from ..pipeline.loading import load_pipeline
from ..shards import shard_files, write_shards
from .enrichment import catalogue, synsets
from .enrichment.annotator import Enrich
from .enrichment.leads import DisambiguateLeads, EmbedLeads, Lead
from .enrichment.proposals import write_proposals
from .inputs import DEFAULT_MEMORY, Inputs, parse_memory, require_disk
from .parquet import SUFFIX, read_parquet
from .settings import Settings
from .store import names, weights
from .store.reader import CORPUS, DATABASE, DESCRIPTION, FORMAT_VERSION
from .store.rows import Rows
from .vectors.embeddings import from_concept_vectors, from_word_vectors
from .wikipedia.dump import Dump
from .wikipedia.pages import Parse, page_shards
from .wikipedia.wikidata import read_item_synsets, read_wikidata
from .workspace import Workspace

Engine = Callable[[Task, Iterable[Any]], Iterator[bytes]]

_SHARD_LEADS = 500
_MARK = "build.json"


def _stamp(source: Path | str | None) -> object:
    if source and (path := Path(source)).is_file():
        return path.name, path.stat().st_size, path.stat().st_mtime_ns
    return source and str(source)


@contextmanager
def _own_folder(output: Path, work: Path) -> Iterator[None]:
    for folder, mark in (output, DESCRIPTION), (work, _MARK):
        if folder.exists() and any(folder.iterdir()) and not (folder / mark).exists():
            raise WSDError(
                f"{folder} has other files, which a build would replace. Name a new folder."
            )
    with atomic(work / _MARK) as scratch:
        srsly.write_json(scratch, {"format_version": FORMAT_VERSION})
    try:
        lock = FileLock(work / ".lock").acquire(blocking=False)
    except Timeout:
        raise WSDError(f"Another build is at work in {work}. Wait for it to end.") from None
    with lock:
        yield


def _scores(files: Iterable[Path]) -> Iterator[tuple[int, list[float]]]:
    for path in files:
        yield from zip(*read_parquet(path, ["page", "scores"]).to_pydict().values(), strict=True)


class Build:
    def __init__(
        self,
        inputs: Inputs,
        settings: Settings,
        output: Path,
        engine: Engine,
        memory: str = DEFAULT_MEMORY,
        threads: int = 1,
    ):
        """`memory` and `threads` are the database's. They do not change the store."""
        inputs.check(output)
        self._inputs, self._settings, self._output, self._engine = inputs, settings, output, engine
        self._limits = parse_memory(memory), threads
        self._dump = Dump(inputs.dump)
        self._lang = self._dump.site.lang
        self._work = output.resolve().with_name(f"{output.resolve().name}.unfinished")
        self._key = digest(FORMAT_VERSION, _stamp(inputs.dump))
        self._parts: dict[str, Path] = {}  # What stages have made that the store keeps.
        require_disk(inputs.dump, self._work)

    def _stage(self, name: str, *depends_on: object) -> Path:
        """A stage's folder is named for all that it and the earlier stages depend on."""
        self._key = digest(self._key, depends_on)
        return self._work / f"{name}-{self._key}"

    def _run_pass(self, task: Task, shards: Iterable[Any], folder: Path) -> list[Path]:
        write_shards(folder, shards, partial(self._engine, task), suffix=SUFFIX)
        return shard_files(folder, SUFFIX)

    def _prepare_models(self) -> EmbedLeads:
        """Download and prepare them once, before the workers all try to."""
        name = self._inputs.encoder
        if self._lang == "en":
            load_pipeline(self._inputs.model)("Ready.")
        elif self._inputs.embedding != "sentences":
            return EmbedLeads(name, None)
        encoder = Encoder(name)
        encoder.runtime(numpy.zeros((1, 1), "int64"))
        found = encoder.checkpoint
        return EmbedLeads(str(found.folder) if Path(name).is_dir() else name, found.revision)

    def _read_pages(self, space: Workspace) -> list[Path]:
        task = Parse(self._dump.site)
        shards = self._run_pass(task, page_shards(self._dump), self._stage("pages"))
        space.folder = self._stage("titles")
        catalogue.list_titles(space, shards)
        for title, reason in space.rows("SELECT title, note FROM shards WHERE kind = 'skipped'"):
            print(f"Warning: the page {title!r} is skipped, as {reason}.", file=sys.stderr)
        return shards

    def _read_leads(
        self, space: Workspace, task: Task, options: Mapping[int, list[int]], every_page: bool
    ) -> list[Path]:
        """Of every page, or of those that `options` gives synsets."""

        def shards() -> Iterator[list[Lead]]:
            total = space.count("pages") if every_page else len(options)
            rows = space.rows("SELECT page, title, lead FROM pages ORDER BY page")
            wanted = (row for row in rows if every_page or row[0] in options)
            leads = (Lead(page, title, lead, options.get(page, [])) for page, title, lead in wanted)
            yield from minibatch(tqdm(leads, "Reading leads", total, unit="page"), _SHARD_LEADS)

        return self._run_pass(task, shards(), self._stage("leads", repr(task), every_page))

    def _weigh_claimants(
        self, space: Workspace, embed: EmbedLeads
    ) -> tuple[dict[int, synsets.Claimant], list[Path]]:
        """The titles that may stand for synsets, and the files of the leads' vectors."""
        claimants = synsets.find_claimants(space) if self._lang == "en" else {}
        options = {page: list(c.synsets) for page, c in claimants.items() if c.has_page}
        leads = self._read_leads(space, embed, options, self._inputs.embedding == "sentences")
        for page, cosines in _scores(leads):
            if cosines:
                claimants[page].cosines = cosines
        task = DisambiguateLeads(self._inputs.model)
        choices = {page: found for page, found in options.items() if len(found) > 1}
        for page, probabilities in _scores(self._read_leads(space, task, choices, False)):
            claimants[page].probabilities = probabilities
        return claimants, leads

    def _embed_titles(self, space: Workspace, folder: Path) -> None:
        """By the user's file of vectors."""
        words, concepts = self._inputs.word_vectors, self._inputs.concept_vectors
        embed = from_concept_vectors(concepts) if concepts else from_word_vectors(str(words))
        titles = (title for (title,) in space.rows("SELECT title FROM pages ORDER BY page"))
        if not weights.write_pages(map(embed, minibatch(titles, 10_000)), folder):
            raise WSDError(
                f"{words or concepts} has a vector for no page of the dump. "
                "Check its language and keys."
            )

    def _enrich(self, space: Workspace, shards: list[Path], synset_concepts: Array) -> list[Path]:
        space.folder = self._stage("proposals", asdict(self._settings))
        proposals = space.folder / "mapped"
        if not proposals.exists():
            write_proposals(space, synset_concepts, self._lang, self._settings, proposals)
        task = Enrich(proposals, self._lang, self._settings.without)
        numbered = tqdm(catalogue.first_pages(space, shards), "Enriching", unit="shard", delay=2)
        return self._run_pass(task, numbered, self._stage("annotations"))

    def _fill(self, space: Workspace, store: Path) -> dict[str, Any]:
        """Write all but the embedded vectors, and return the description so far."""
        inputs = self._inputs
        item_synsets = read_item_synsets(inputs.wikidata_synsets) if inputs.wikidata_synsets else {}
        space.folder = self._work / f"wordnets-{digest([*map(_stamp, inputs.wordnets)])}"
        names.read_wordnets(space, inputs.wordnets)
        embed = self._prepare_models()
        shards = self._read_pages(space)
        if not space.count("pages"):
            shutil.rmtree(self._work)
            raise WSDError(f"{inputs.dump} has no whole article. Name a pages-articles dump.")
        if inputs.embedding != "sentences":
            self._embed_titles(space, store)
        claimants, leads = self._weigh_claimants(space, embed)
        if inputs.embedding == "sentences":
            columns = (read_parquet(path, ["vector"])[0].to_numpy() for path in leads)
            weights.write_pages(map(numpy.stack, columns), store)
        space.folder = self._stage("links", _stamp(inputs.wikidata), item_synsets)
        items = read_wikidata(inputs.wikidata, self._lang) if inputs.wikidata else ()
        catalogue.add_wikidata(space, items)
        claimed = synsets.claims(claimants, synsets.known_synsets(space, item_synsets))
        annotations = self._enrich(space, shards, synsets.number_synsets(space, claimed))
        space.folder = self._stage("counts", [*map(_stamp, inputs.wordnets)])
        sources = weights.count_annotations(space, annotations)
        least = self._settings.min_specificity
        weights.write_weights(space, catalogue.count_concepts(space), least, store)
        languages = names.write_names(space, self._lang, space.folder / DATABASE)
        self._parts = {
            DATABASE: space.folder / DATABASE,
            f"{CORPUS}/pages": shards[0].parent,
            f"{CORPUS}/annotations": annotations[0].parent,
        }
        explicit = Rows.open(store, "explicit")
        return {
            "format_version": FORMAT_VERSION,
            "dump": inputs.dump.name,
            "lang": self._lang,
            "embedding": inputs.embedding,
            "encoder": {"name": embed.encoder, "revision": embed.revision},
            "settings": asdict(self._settings),
            "pages": space.count("pages"),
            "skipped_pages": space.count("shards WHERE kind = 'skipped'"),
            "titles": space.count("titles"),
            "titles_with_synset": len(claimed),
            "concepts_with_vector": int(numpy.count_nonzero(numpy.diff(explicit.starts))),
            "weights": len(explicit.values),
            "annotations": sources,
            "languages": languages,
        }

    def run(self) -> dict[str, Any]:
        """Write the store, and return its description."""
        with _own_folder(self._output, self._work):
            store = self._work / "store"
            shutil.rmtree(store, ignore_errors=True)
            with closing(Workspace(self._work, *self._limits)) as space:
                description = self._fill(space, store)
            weights.write_embedded(store)
            srsly.write_json(store / DESCRIPTION, description)
            # A kill between these renames would cost their stages again, but they take no time.
            (store / CORPUS).mkdir()
            for name, source in self._parts.items():
                source.rename(store / name)
            with atomic(self._output) as scratch:
                store.rename(scratch)
        shutil.rmtree(self._work)
        return description
