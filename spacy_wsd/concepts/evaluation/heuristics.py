"""Each heuristic's yield, and its precision on links that were hidden from it."""

import tempfile
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from ...evaluation.report import percent, write_results
from ...pretrained import shipped_inventory
from ..enrichment.annotator import Enrich, Enricher
from ..enrichment.catalogue import Catalogue
from ..enrichment.proposals import write_proposals
from ..settings import SOURCES, Settings
from ..shards import shard_files, unpack
from ..store.reader import CORPUS, Store


def _catalogue(store: Store, shards: list[Path], hidden_share: float) -> Catalogue:
    """Hiding links changes no concept's number, so the store's synsets carry over."""
    catalogue = Catalogue(shards, store.description["lang"], hidden_share)
    numbers = shipped_inventory().synset_numbers
    concepts = map(store.concept, range(len(catalogue.titles)))
    catalogue.link_synsets({c.id: numbers[c.synset] for c in concepts if c.synset}, [])
    return catalogue


def evaluate_heuristics(
    concepts: Path, output: Path, hidden_share: float = 0.1, every_shard: int = 4
) -> None:
    """An annotation is judged if it has exactly the extent of a hidden link."""
    store = Store(concepts)
    shards = shard_files(concepts / CORPUS / "pages")
    catalogue = _catalogue(store, shards, hidden_share)
    settings = Settings(**store.description["settings"])
    hidden, judged, right = 0, Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        proposals = Path(scratch, "proposals")
        write_proposals(catalogue, settings, proposals)
        enricher = Enricher(Enrich(proposals, catalogue.lang, settings.without))
        sample = list(zip(shards, catalogue.first_pages, strict=True))[::every_shard]
        for path, first in tqdm(sample, desc="Enriching without some links", unit="shard"):
            for page, article in enumerate(unpack(path)["articles"], first):
                links = enumerate(article["links"], catalogue.link_starts[page])
                gold = {
                    (i, j): catalogue.hidden[n] for n, (i, j, _) in links if n in catalogue.hidden
                }
                hidden += len(gold)
                for start, end, concept, source in enricher.annotate(page, article).tolist():
                    if (start, end) in gold:
                        judged[SOURCES[source]] += 1
                        right[SOURCES[source]] += concept == gold[start, end]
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
