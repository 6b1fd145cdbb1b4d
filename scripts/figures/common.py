"""Results in, and tables and plots out."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly
from matplotlib.figure import Figure


def results(name: str) -> Any:
    """Not by srsly, which reads 0.052 as 0.052000000000000005."""
    return json.loads(Path(f"results/{name}.json").read_bytes())


def table(header: list[str], rows: Iterable[list[Any]]) -> str:
    def line(cells: list[Any]) -> str:
        texts = (f"{c:,}" if isinstance(c, int) else "" if c is None else str(c) for c in cells)
        return f"| {' | '.join(texts)} |\n"

    return line(header) + "|---|" + "--:|" * (len(header) - 1) + "\n" + "".join(map(line, rows))


def axes(x_label: str, y_label: str) -> Any:
    plot = Figure(figsize=(6.4, 3.6), dpi=110, layout="constrained").subplots()
    plot.set(xlabel=x_label, ylabel=y_label)
    plot.spines[["top", "right"]].set_visible(False)
    plot.grid(alpha=0.25)
    return plot


def published(name: str) -> dict[str, list[Any]]:
    return srsly.read_yaml("benchmarks/published.yml")[name]
