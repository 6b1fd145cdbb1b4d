"""What the heuristics need to know of other pages, as files that every worker maps."""

from collections.abc import Iterator
from pathlib import Path

import numpy
import pyarrow
from tqdm import tqdm

from ...files import atomic
from ...layers.block import Array
from ...lexicon.lexelts import make_lexelt
from ...pretrained import shipped_inventory
from ..settings import Settings
from ..spelling import can_be_matched, name_hash
from ..store.rows import Rows, open_array, write_rows
from ..workspace import Workspace
from .catalogue import count_concepts

_MIN_ANCHOR_USES = 2  # A rarer anchor is a name only on the page that uses it.
_NEIGHBOURS = pyarrow.schema({"concept": pyarrow.int32(), "other": pyarrow.int32()})
_LEMMAS = pyarrow.schema({"concept": pyarrow.int32(), "name": pyarrow.string()})

# A title's capital may be only MediaWiki's, so some titles are names with a small letter too.
_NAMES = f"""
    WITH titled AS (
        SELECT concept, name, name = title AND links IS NULL OR small_links > 0 AS may_be_small
        FROM titles LEFT JOIN link_counts USING (concept)
        UNION ALL
        SELECT concept, name, small_links > 0 FROM redirects LEFT JOIN link_counts USING (concept)
    ), named AS (
        SELECT concept, name, 1 AS uses FROM titled
        UNION ALL SELECT concept, lower(name[1]) || name[2:], 1 FROM titled WHERE may_be_small
        UNION ALL SELECT concept, anchor, uses FROM anchors WHERE uses >= {_MIN_ANCHOR_USES}
        UNION ALL SELECT concept, name, 0 FROM lemmas
    )
    SELECT concept, name_hash(name) AS hash, sum(uses)::INT AS uses
    FROM named GROUP BY concept, name"""
_SHORT_NAMES = r"""
    WITH people AS (
        SELECT concept FROM known_people UNION SELECT concept FROM synsets WHERE is_person
    ), split AS (
        SELECT concept, string_split(regexp_replace(name, '(,| of | the ).*', ''), ' ') AS words
        FROM titles SEMI JOIN people USING (concept)
    )
    SELECT DISTINCT concept, name_hash(word) AS hash, 1 AS uses
    FROM (SELECT concept, unnest([words[1], words[-1]]) AS word FROM split)
    WHERE regexp_full_match(word, '\p{Lu}\p{Ll}+')"""
_MEMBERS = """
    WITH listed AS (SELECT DISTINCT page, unnest(categories) AS name FROM pages),
    numbered AS (
        SELECT name, (row_number() OVER (ORDER BY name) - 1)::INT AS category
        FROM listed GROUP BY name
    )
    SELECT page, category FROM listed JOIN numbered USING (name)"""


def _tables(settings: Settings) -> dict[str, str]:
    return {
        "hashed_names": _NAMES,
        "short_names": _SHORT_NAMES,
        "linked": """
            SELECT DISTINCT page, concept FROM resolved WHERE concept IS NOT NULL AND NOT hidden""",
        "members": _MEMBERS,
        "category_links": f"""
            SELECT category, concept, count(*) AS pages FROM members JOIN linked USING (page)
            GROUP BY ALL HAVING pages >= {settings.min_category_links}""",
        # Those whose links have a low entropy.
        "narrow_categories": f"""
            SELECT category FROM category_links GROUP BY category
            HAVING round(log2(sum(pages)) - sum(pages * log2(pages)) / sum(pages), 9)
                <= '{settings.max_category_entropy}'::DOUBLE""",
    }


def _own_lemmas(synset: int) -> Iterator[str]:
    """Those whose first sense it is. "Organization" seldom means a constitution."""
    inventory = shipped_inventory()
    pos = inventory.synset_ids[synset].rsplit(".", 2)[1]
    for lemma in inventory.lemmas(synset):
        senses = inventory.candidates(make_lexelt(lemma, pos))
        if senses and inventory.sense_synsets[senses[0]] == synset:
            yield lemma


def _from_wordnet(space: Workspace, synset_concepts: Array, lang: str) -> None:
    """The pages' neighbours there, and the lemmas of all concepts that can be proposed."""
    inventory, concepts = shipped_inventory(), synset_concepts.tolist()
    paged = numpy.flatnonzero(synset_concepts < space.count("pages")).tolist()
    titled = numpy.flatnonzero(synset_concepts < space.count("titles")).tolist()
    edges = [(own, other) for own in paged for other in inventory.linked("related", own)]
    named = {*titled, *(other for _, other in edges)} if lang == "en" else ()
    lemmas = [(i, lemma.replace("_", " ")) for i in named for lemma in _own_lemmas(i)]

    def table(pairs: list[tuple[int, object]], schema: pyarrow.Schema) -> Iterator[pyarrow.Table]:
        yield pyarrow.table([[concepts[i] for i, _ in pairs], [x for _, x in pairs]], schema=schema)

    space.put("neighbours", _NEIGHBOURS, table([(i, concepts[j]) for i, j in edges], _NEIGHBOURS))
    space.put("lemmas", _LEMMAS, table([*lemmas], _LEMMAS))


def write_proposals(
    space: Workspace, synset_concepts: Array, lang: str, settings: Settings, folder: Path
) -> None:
    _from_wordnet(space, synset_concepts, lang)
    space.define(
        "name_hash", lambda x: name_hash(x) if can_be_matched(x, lang) else None, "UBIGINT"
    )
    space.make(_tables(settings), "Indexing names")
    pages, concepts = space.count("pages"), count_concepts(space)
    categories = space.count("(SELECT DISTINCT category FROM members)")
    # Each has a number of rows, and a query for its entries: row, column and value.
    tables = {
        "links": (pages, "page, place, if(hidden, -1, coalesce(concept, -1)) FROM resolved"),
        "names": (concepts, "* FROM hashed_names WHERE hash IS NOT NULL"),
        "short_names": (concepts, "* FROM short_names WHERE hash IS NOT NULL"),
        "inlinks": (pages, f"concept, page, 1 FROM linked WHERE concept < {pages}"),
        "network": (
            pages,
            f"*, 1 FROM (FROM related UNION FROM neighbours) WHERE concept < {pages}",
        ),
        "categories": (pages, "page, category, 1 FROM members"),
        "category_concepts": (
            categories,
            "category, concept, 1 FROM category_links SEMI JOIN narrow_categories USING (category)",
        ),
    }
    with atomic(folder) as scratch:
        for name, (rows, query) in tqdm(tables.items(), desc="Sorting", unit="table", delay=2):
            types = "uint64" if name.endswith("names") else "int32", "int32"
            write_rows(space.arrays(f"SELECT {query} ORDER BY ALL"), rows, scratch, name, types)
        numpy.save(scratch / "synset_concepts.npy", synset_concepts)


class Proposals:
    def __init__(self, folder: Path):
        self._links, self.names, self.short_names = (
            Rows.open(folder, name) for name in ("links", "names", "short_names")
        )
        self._inlinks, self._network, self._categories, self._category_concepts = (
            Rows.open(folder, name)
            for name in ("inlinks", "network", "categories", "category_concepts")
        )
        self.synset_concepts = open_array(folder / "synset_concepts.npy")

    def targets(self, page: int) -> Array:
        """The concept of each of a page's links, or -1."""
        return self._links.row(page)[1]

    def from_other_pages(self, page: int) -> dict[str, Array]:
        """The concepts that each inter-page heuristic proposes for a page."""
        places, _ = self._category_concepts.gather(self._categories.row(page)[0])
        return {
            "inlink": self._inlinks.row(page)[0],
            "network": self._network.row(page)[0],
            "category": numpy.unique(self._category_concepts.columns[places]),
        }
