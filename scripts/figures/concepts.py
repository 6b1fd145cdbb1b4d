"""Word similarity, the heuristics and the build."""

from common import published, results, table

LANGUAGES = ["en", "de", "es", "it", "fa"]
PAIRS = ["de-es", "de-fa", "de-it", "en-de", "en-es", "en-fa", "en-it", "es-fa", "es-it", "it-fa"]
BUILD_COLUMNS = {
    "pages": "Pages",
    "titles": "Titles",
    "cpu_seconds": "CPU seconds",
    "peak_mb": "Peak MB",
    "main_process_mb": "Main process",
    "disk_mb": "Disk, MB",
    "store_mb": "Store, MB",
}
WIKIPEDIA_MB = 100_000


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


def labelled() -> str:
    rows = ([name, *row.values()] for name, row in results("concept-labels").items())
    return table(["", "Labelled", "Given", "Precision, %"], rows)


def builds() -> str:
    """With the ratio of the two, and their line drawn on to the English Wikipedia's size."""
    (few, small), (many, large) = ((int(mb), row) for mb, row in results("concepts-build").items())

    def estimate(key: str) -> int | None:
        slope = (large[key] - small[key]) / (many - few)
        grows = key not in ("peak_mb", "main_process_mb")
        return int(float(f"{small[key] + slope * (WIKIPEDIA_MB - few):.2g}")) if grows else None

    rows = [
        [f"{few:,} MB", *(small[key] for key in BUILD_COLUMNS)],
        [f"{many:,} MB", *(large[key] for key in BUILD_COLUMNS)],
        ["ratio", *(f"{large[key] / small[key]:.2f}" for key in BUILD_COLUMNS)],
        [f"*{WIKIPEDIA_MB // 1000} GB, estimated*", *map(estimate, BUILD_COLUMNS)],
    ]
    return table(["XML", *BUILD_COLUMNS.values()], rows)


def tables() -> dict[str, str]:
    blend = results("blend")
    trials = ([name, *(decimal(x, 3) for x in row.values())] for name, row in blend.items())
    return {
        "monolingual": scores("monolingual", LANGUAGES),
        "cross-lingual": scores("cross-lingual", PAIRS),
        "concept-coverage": coverage(),
        "heuristics": heuristics(),
        "concept-labels": labelled(),
        "blend": table(["", *next(iter(blend.values()))], trials),
        "concepts-build": builds(),
    }
