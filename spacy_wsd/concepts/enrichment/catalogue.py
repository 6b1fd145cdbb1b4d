"""Every concept of a dump, with its names and its links, as tables of the workspace.

Concepts are numbered: first the pages, then the link targets without one, and then the synsets
that no title stands for.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow
from pyarrow import bool_, list_, string
from spacy.util import minibatch

from ..parquet import to_table
from ..wikipedia.pages import NAMES
from ..wikipedia.titles import is_no_concept, split_title
from ..wikipedia.wikidata import Item
from ..workspace import Workspace

_MAX_REDIRECTS = 10
_ITEMS = pyarrow.schema(
    {
        "id": string(),
        "title": string(),
        "names": NAMES,
        "related": list_(string()),
        "is_person": bool_(),
    }
)

_TITLES = {
    "numbers": """
        SELECT shard, row, (row_number() OVER (ORDER BY shard, row) - 1)::INT AS page
        FROM shards WHERE kind = 'article'""",
    "pages": """
        SELECT page, title, lead, categories, translations, small, capital
        FROM shards JOIN numbers USING (shard, row)""",
    "hops": """
        SELECT title, min(note) AS target FROM shards ANTI JOIN pages USING (title)
        WHERE kind = 'redirect' GROUP BY title""",
    # A loop of redirects has no end.
    "ends": f"""
        WITH RECURSIVE paths AS (
            SELECT title, target, 1 AS steps FROM hops
            UNION ALL
            SELECT paths.title, hops.target, steps + 1
            FROM paths JOIN hops ON paths.target = hops.title WHERE steps < {_MAX_REDIRECTS}
        )
        SELECT title, target FROM paths ANTI JOIN hops ON paths.target = hops.title""",
    "written": """
        SELECT page, place, link.target, link.anchor
        FROM (
            SELECT shard, row, unnest(links) AS link, generate_subscripts(links, 1)::INT AS place
            FROM shards
        ) JOIN numbers USING (shard, row)""",
    # A page that was skipped is still a concept.
    "titles": """
        WITH pageless AS (
            SELECT target AS title FROM written UNION SELECT target FROM ends
            EXCEPT SELECT title FROM shards WHERE kind != 'skipped'
        ), numbered AS (
            SELECT page AS concept, title FROM pages
            UNION ALL
            SELECT (SELECT count(*) FROM pages) + row_number() OVER (ORDER BY title) - 1, title
            FROM pageless WHERE NOT is_no_concept(title)
        )
        SELECT concept::INT AS concept, title,
            CASE WHEN title LIKE '%)' THEN bare_name(title) ELSE title END AS name
        FROM numbered""",
    "by_title": "SELECT title, min(concept) AS concept FROM titles GROUP BY title",
    "redirects": """
        SELECT concept, ends.title,
            CASE WHEN ends.title LIKE '%)' THEN bare_name(ends.title) ELSE ends.title END AS name
        FROM ends JOIN by_title ON target = by_title.title""",
}


def _links(hidden_share: float) -> dict[str, str]:
    return {
        # A link to a list, a disambiguation page or a loop has no concept.
        "resolved": f"""
            SELECT page, place, anchor, concept,
                hash(page::BIGINT << 32 | place) % 10000 < {hidden_share * 10000} AS hidden
            FROM written LEFT JOIN (
                SELECT title, concept FROM by_title UNION ALL SELECT title, concept FROM redirects
            ) ON target = title""",
        "anchors": """
            SELECT anchor, concept, count(*) AS uses FROM resolved
            WHERE concept IS NOT NULL AND NOT hidden GROUP BY ALL""",
        "link_counts": r"""
            SELECT concept, sum(uses)::BIGINT AS links,
                sum(uses * regexp_matches(anchor, '^\p{Ll}')::INT)::BIGINT AS small_links
            FROM anchors GROUP BY concept""",
    }


_FROM_WIKIDATA = {
    "item_concepts": "SELECT id, concept FROM items JOIN by_title USING (title)",
    "related": """
        SELECT DISTINCT own.concept, other.concept AS other
        FROM (SELECT id, unnest(related) AS other_id FROM items)
        JOIN item_concepts own USING (id) JOIN item_concepts other ON other.id = other_id""",
    "translations": """
        SELECT page AS concept, unnest(translations, recursive := true) FROM pages
        UNION ALL
        SELECT concept, unnest(names, recursive := true)
        FROM items JOIN item_concepts USING (id)""",
    "known_people": """
        SELECT page AS concept FROM (SELECT page, unnest(categories) AS category FROM pages)
        WHERE regexp_full_match(category, '[0-9].* (births|deaths)|Living people')
        UNION SELECT concept FROM items JOIN item_concepts USING (id) WHERE is_person""",
}


def list_titles(space: Workspace, shards: Sequence[Path], hidden_share: float = 0.0) -> None:
    """hidden_share (float): Of the links, which then count as plain text."""
    space.view("shards", shards)
    space.define("is_no_concept", is_no_concept, "BOOLEAN")
    space.define("bare_name", lambda title: split_title(title)[0], "VARCHAR")
    space.make(_TITLES | _links(hidden_share), "Resolving links")


def add_wikidata(space: Workspace, items: Iterable[Item]) -> None:
    """Take names, people and relations from the items, if any, and from the pages."""
    batches = (to_table(map(vars, batch), _ITEMS) for batch in minibatch(items, 5000))
    space.put("items", _ITEMS, batches)
    space.make(_FROM_WIKIDATA, "Listing translations")


def count_concepts(space: Workspace) -> int:
    """Once the table `synsets` exists."""
    titles = space.count("titles")
    return titles + space.count(f"synsets WHERE concept >= {titles}")


def first_pages(space: Workspace, shards: Sequence[Path]) -> list[tuple[Path, int]]:
    """The shards that have articles, each with the number of its first."""
    firsts = space.rows("SELECT shard, min(page) FROM numbers GROUP BY shard ORDER BY shard")
    return [(shards[shard], page) for shard, page in firsts]
