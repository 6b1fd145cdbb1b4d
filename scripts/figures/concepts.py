"""Word similarity, the heuristics and the build."""

from common import published, results, table

LANGUAGES = ["en", "de", "es", "it", "fa"]
PAIRS = ["de-es", "de-fa", "de-it", "en-de", "en-es", "en-fa", "en-it", "es-fa", "es-it", "it-fa"]
BUILD_COLUMNS = {
    "pages": "Pages",
    "seconds": "Seconds",
    "peak_mb": "Peak MB",
    "main_process_mb": "Main process",
    "store_mb": "Store, MB",
}


def decimal(score: float | None, places: int) -> str:
    return "" if score is None else f"{score:.{places}f}".removeprefix("0")


def scores(kind: str, sets: list[str]) -> str:
    rows = [
        [name, *(decimal(row["scores"][key], 3) for key in (*sets, kind))]
        for name, row in results("similarity").items()
    ]
    rows += [
        [f"*{name}*", *(decimal(x, 2) for x in row[:-1]), decimal(row[-1], 3)]
        for name, row in published(kind).items()
    ]
    return table(["", *sets, "Global"], rows)


def coverage() -> str:
    measured, sets = results("similarity"), [*LANGUAGES, *PAIRS]
    systems = ["embedded, without stand-ins", "embedded", "blended"]
    rows = ([name, *(round(measured[name]["coverage"][key]) for key in sets)] for name in systems)
    return table(["", *sets], rows)


def heuristics() -> str:
    measured = results("heuristics")
    rows = [["`link` (judged: hidden)", measured["links"], measured["hidden"], ""]]
    rows += [
        [f"`{name}`", row["annotations"], row["judged"], row["precision"]]
        for name, row in measured["heuristics"].items()
    ]
    return table(["Source", "Annotations", "Judged", "Precision, %"], rows)


def tables() -> dict[str, str]:
    blend = results("blend")
    trials = ([name, *(decimal(x, 3) for x in row.values())] for name, row in blend.items())
    builds = (
        [f"{mb} MB", *(row[key] for key in BUILD_COLUMNS)]
        for mb, row in results("concepts-build").items()
    )
    return {
        "monolingual": scores("monolingual", LANGUAGES),
        "cross-lingual": scores("cross-lingual", PAIRS),
        "concept-coverage": coverage(),
        "heuristics": heuristics(),
        "blend": table(["", *next(iter(blend.values()))], trials),
        "concepts-build": table(["XML", *BUILD_COLUMNS.values()], builds),
    }
