"""`spacy-wsd concepts`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ..concepts.inputs import DEFAULT_MEMORY, Inputs, require_extra
from ..concepts.settings import SENTENCE_ENCODER, SWITCHES, Settings
from ..concepts.store.export import export_corpus, export_vectors
from ..concepts.store.reader import Store
from ..concepts.store.wordnets import open_wordnets, wordnet_files
from ..encoding.runtimes import thread_count
from ..errors import WSDError
from ..files import protect_inputs
from ..jobs.engines import Task, on_processes, on_ray
from .common import ModelOption, RayAddressOption, RayOption

app = Typer(help="Concept vectors from Wikipedia.", no_args_is_help=True)

_FEW_SHARDS = 8  # Fewer are done before workers could start.


def _engine(
    workers: int | None, ray_address: str | None
) -> Callable[[Task, Iterable[Any]], Iterator[bytes]]:
    def run(task: Task, shards: Iterable[Any]) -> Iterator[bytes]:
        if ray_address:
            return on_ray(task, shards, workers, ray_address)
        rest = iter(shards)
        first = list(islice(rest, _FEW_SHARDS))
        count = workers or (thread_count() if len(first) == _FEW_SHARDS else 1)
        if count == 1:
            return map(task.start(), chain(first, rest))
        return on_processes(task, chain(first, rest), count)

    return run


@app.command()
def build(
    dump: Annotated[Path, Argument(help="A MediaWiki XML dump: plain, .gz or .bz2.")],
    output: Annotated[Path, Option("--output", "-o", file_okay=False, help="The store's folder.")],
    without: Annotated[
        list[str] | None, Option(help=f"Switch off any of {', '.join(SWITCHES)}.")
    ] = None,
    encoder: Annotated[str, Option(help="The sentence encoder.")] = SENTENCE_ENCODER,
    word_vectors: Annotated[
        str | None, Option(help="Embed titles by a word2vec file or a spaCy pipeline instead.")
    ] = None,
    concept_vectors: Annotated[
        Path | None, Option(help="Embed pages by a word2vec file keyed by title instead.")
    ] = None,
    wordnet: Annotated[
        list[Path] | None, Option(help="More names: an open wordnet's wn-*.tab file or folder.")
    ] = None,
    open_wordnets_: Annotated[
        bool,
        Option("--open-wordnets/--no-open-wordnets", help="Fetch the Open Multilingual Wordnet."),
    ] = True,
    wikidata: Annotated[Path | None, Option(help="A Wikidata JSON dump.")] = None,
    wikidata_synsets: Annotated[
        Path | None, Option(help="A table with the columns wikidata and wn30.")
    ] = None,
    min_specificity: Annotated[
        float, Option(help="Drop lower weights.")
    ] = Settings.min_specificity,
    min_category_links: int = Settings.min_category_links,
    max_category_entropy: Annotated[float, Option(help="In bits.")] = Settings.max_category_entropy,
    model: ModelOption = "en",
    workers: Annotated[int | None, Option(min=1, help="By default, one per core.")] = None,
    ray: RayOption = False,
    ray_address: RayAddressOption = None,
    memory: Annotated[
        str, Option(help="For joins and sorts, which spill to disk beyond it.")
    ] = DEFAULT_MEMORY,
) -> None:
    """Build a store of concepts. After an interruption, run it again to go on."""
    require_extra("Building", "duckdb", "faiss", "gensim", "pyarrow")
    from ..concepts.build import Build

    switches = {name for given in without or () for name in given.lower().replace(",", " ").split()}
    limits = min_category_links, max_category_entropy, min_specificity
    settings = Settings(tuple(sorted(switches)), *limits)
    wordnets = wordnet_files([*(wordnet or ()), *(open_wordnets() if open_wordnets_ else ())])
    inputs = Inputs(
        dump,
        tuple(wordnets),
        wikidata,
        wikidata_synsets,
        encoder,
        word_vectors,
        concept_vectors,
        model or "en",
    )
    engine = _engine(workers, ray_address or ("local" if ray else None))
    made = Build(inputs, settings, output, engine, memory, workers or thread_count()).run()
    print(
        f"Wrote {output}: {made['pages']:,} pages, {sum(made['annotations'].values()):,} "
        f"annotations, {made['concepts_with_vector']:,} concepts with vectors, and names in "
        f"{len(made['languages'])} languages.",
        file=sys.stderr,
    )


@app.command()
def export(
    concepts: Annotated[Path, Argument(help="The store's folder.")],
    vectors: Annotated[
        Path | None, Option(dir_okay=False, help="A word2vec file to write; binary if X.bin.")
    ] = None,
    corpus: Annotated[
        Path | None, Option(help="The enriched corpus: X.spacy, or a folder for shards.")
    ] = None,
) -> None:
    """Export the concepts' vectors, or the enriched corpus."""
    if not (vectors or corpus):
        raise WSDError("Say what to export: --vectors FILE, --corpus FOLDER, or both.")
    store = Store(concepts)
    if any(path.resolve().is_relative_to(concepts.resolve()) for path in (vectors, corpus) if path):
        raise WSDError(f"A new build replaces all that is in {concepts}. Export to another place.")
    for output in vectors, corpus:
        protect_inputs(output, [concepts])
    if vectors and corpus and vectors.resolve().is_relative_to(corpus.resolve()):
        raise WSDError(f"The corpus would replace {vectors}. Give each output a place of its own.")
    if corpus and store.description["format_version"] > 1:
        require_extra("Exporting the corpus", "pyarrow")
    if vectors:
        print(f"Wrote {export_vectors(store, vectors):,} vectors to {vectors}.", file=sys.stderr)
    if corpus:
        print(f"Wrote {export_corpus(store, corpus):,} pages to {corpus}.", file=sys.stderr)
