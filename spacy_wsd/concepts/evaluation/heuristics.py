"""Each heuristic's yield, and its precision on links that were hidden from it."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from ...evaluation.report import percent, write_results
from ...pretrained import shipped_inventory
from ..inputs import DEFAULT_MEMORY, parse_memory
from ..settings import SOURCES, Settings
from ..store.corpus import page_files
from ..store.reader import Store


def _judge(
    store: Store, hidden_share: float, every_shard: int, scratch: Path
) -> Iterator[tuple[str | None, bool]]:
    """For each hidden link: the heuristic that marks it, if any, and whether that is right."""
    from ..enrichment import catalogue
    from ..enrichment.annotator import Enrich, Enricher, read_articles
    from ..enrichment.proposals import write_proposals
    from ..enrichment.synsets import number_synsets
    from ..workspace import Workspace

    lang, settings = store.description["lang"], Settings(**store.description["settings"])
    shards, numbers = page_files(store, scratch), shipped_inventory().synset_numbers
    with closing(Workspace(scratch, parse_memory(DEFAULT_MEMORY), 1)) as space:
        catalogue.list_titles(space, shards, hidden_share)
        catalogue.add_wikidata(space, ())
        titled = {c.name: numbers[c.synset] for c in store.synset_concepts() if c.name != c.synset}
        titles = space.rows("SELECT title, concept FROM by_title")
        claimed = {titled[title]: concept for title, concept in titles if title in titled}
        write_proposals(space, number_synsets(space, claimed), lang, settings, scratch / "mapped")
        enricher = Enricher(Enrich(scratch / "mapped", lang, settings.without))
        sample = catalogue.first_pages(space, shards)[::every_shard]
        for path, first in tqdm(sample, desc="Enriching without some links", unit="shard"):
            articles = dict(enumerate(read_articles(path), first))
            found = {
                (page, start, end): (SOURCES[source], concept)
                for page, article in articles.items()
                for start, end, concept, source in enricher.annotate(page, *article).tolist()
            }
            for page, place, right in space.rows(
                f"SELECT page, place, concept FROM resolved WHERE hidden AND concept IS NOT NULL "
                f"AND page BETWEEN {first} AND {max(articles)}"
            ):
                start, end = articles[page][1][place - 1].tolist()
                name, concept = found.get((page, start, end), (None, None))
                yield name, concept == right


def evaluate_heuristics(
    concepts: Path, output: Path, hidden_share: float = 0.1, every_shard: int = 4
) -> None:
    """An annotation is judged if it has exactly the extent of a hidden link."""
    store = Store(concepts)
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = list(_judge(store, hidden_share, every_shard, Path(scratch)))
    hidden = len(verdicts)
    judged = Counter(name for name, _ in verdicts if name)
    right = Counter(name for name, is_right in verdicts if is_right)
    made = {name: store.description["annotations"][name] for name in SOURCES[1:]}
    counts = {name: (made[name], judged[name], right[name]) for name in made}
    counts["all"] = sum(made.values()), judged.total(), right.total()
    rows = {
        name: {
            "annotations": n,
            "judged": asked,
            "precision": percent(k / asked) if asked else None,
        }
        for name, (n, asked, k) in counts.items()
    }
    totals = {"links": store.description["annotations"]["link"], "hidden": hidden}
    write_results(output, totals | {"recovered": right.total(), "heuristics": rows})
    print(*(f"{name:12}{row}" for name, row in rows.items()), sep="\n")
