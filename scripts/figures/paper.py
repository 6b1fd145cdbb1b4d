"""The tables of Hadiwinoto, Ng and Gan 2019, with our figures beside theirs."""

from pathlib import Path
from typing import Any

from common import axes, published, results, table

ALL_WORDS = {
    "semeval2007": "SE07",
    "senseval2": "SE2",
    "senseval3": "SE3",
    "semeval2013": "SE13",
    "semeval2015": "SE15",
}
GENRES = ("bc", "bn", "mz", "nw")


def beside(ours: float | str, theirs: float) -> str:
    return f"{ours} ({theirs})"


def spread(row: dict[str, Any]) -> list[str]:
    """The seeds' range, and the bootstrap against 1nn."""
    seeds, p = row["seeds"], row.get("p_against_1nn")
    return [
        f"{min(seeds)} to {max(seeds)}" if len(seeds) > 1 else "",
        "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}",
    ]


def all_words() -> str:
    ours, rows = results("paper-all-words"), []
    for name, theirs in published("all-words").items():
        scores = [*(ours[name]["sets"][key] for key in ALL_WORDS), ours[name]["score"]]
        gap = f"{scores[-1] - theirs[-1]:+.1f}"
        rows.append([name, *map(beside, scores, theirs), gap, *spread(ours[name])])
    return table(["", *ALL_WORDS.values(), "Four sets", "Difference", "Seeds", "p"], rows)


def lexical_sample() -> str:
    editions = [results("paper-senseval2"), results("paper-senseval3")]
    baseline = "most frequent sense"
    rows = [[baseline, *(cell for ours in editions for cell in (ours[baseline]["score"], "", ""))]]
    for name, scores in published("lexical-sample").items():
        rows.append([name])
        for ours, theirs in zip(editions, scores, strict=True):
            rows[-1] += [beside(ours[name]["score"], theirs), *spread(ours[name])]
    return table(["", "Senseval-2", "Seeds", "p", "Senseval-3", "Seeds", "p"], rows)


def ontonotes() -> str:
    ours = results("paper-ontonotes") if Path("results/paper-ontonotes.json").exists() else {}
    rows = []
    for name, theirs in published("ontonotes").items():
        row = ours.get(name, {"sets": {}, "score": ""})
        scores = [*(row["sets"].get(genre, "") for genre in GENRES), row["score"]]
        rows.append([name, *map(beside, scores, theirs)])
    return table(["", *map(str.upper, GENRES), "All"], rows)


def tables() -> dict[str, str]:
    task5 = ([name, row["score"], *spread(row)] for name, row in results("paper-task5").items())
    raw = results("zh")
    raw_rows = [
        ["Gold targets that are found, %", raw["found"]],
        ["Gold targets that get the right sense, %", raw["right"]],
        ["Tags that lie inside a longer word, %", raw["inside_other_words"]],
    ]
    return {
        "all-words": all_words(),
        "lexical-sample": lexical_sample(),
        "task5": table(["", "Accuracy", "Seeds", "p"], task5),
        "chinese-raw": table(["Raw text", ""], raw_rows),
        "ontonotes": ontonotes(),
    }


def plot_layer_weights() -> None:
    plot = axes("BERT's layer", "Mean weight")
    corpora = {
        "all-words": "All-words",
        "senseval2": "Senseval-2",
        "senseval3": "Senseval-3",
        "task5": "Chinese Task 5",
    }
    for colour, (corpus, title) in enumerate(corpora.items()):
        for variant, style, label in ("lw", ".-", title), ("glu-lw", ".:", None):
            weights = results(f"paper-{corpus}")[f"{variant}, 1sent+1sur"]["layer_weights"]
            layers = range(1, len(weights) + 1)
            plot.plot(layers, weights, style, color=f"C{colour}", label=label)
    plot.set_xticks(layers)
    plot.legend(title="solid: lw, dotted: glu-lw")
    plot.figure.savefig("docs/images/layer-weights.png")
