"""Time `spacy-wsd concepts build` on a tenth of a dump, and on all of it.

    python benchmarks/concepts_build.py DUMP STORE

The whole dump's store is left in STORE. Results go to results/concepts-build.json.
"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import srsly
import typer

from spacy_wsd.concepts.wikipedia.dump import open_compressed
from spacy_wsd.evaluation.report import write_results


def build(dump: Path, store: Path) -> dict[str, int]:
    """Memory is the peak of all of its processes together, and of the main one."""
    start, peak, main_peak = time.monotonic(), 0, 0
    process = psutil.Popen(
        [sys.executable, "-m", "spacy_wsd", "concepts", "build", dump, "-o", store]
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [p.memory_info().rss for p in [process, *process.children(True)]]
            peak, main_peak = max(peak, sum(sizes)), max(main_peak, sizes[0])
        time.sleep(0.2)
    if process.returncode:
        sys.exit("The build failed.")
    return {
        "pages": srsly.read_json(store / "concepts.json")["pages"],
        "seconds": round(time.monotonic() - start),
        "peak_mb": peak // 10**6,
        "main_process_mb": main_peak // 10**6,
        "store_mb": sum(path.stat().st_size for path in store.rglob("*")) // 10**6,
    }


def main(dump: Path, store: Path) -> None:
    with dump.open("rb") as file:
        xml = open_compressed(dump, file).read()
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for parts in 1, 10:
            part = Path(scratch, f"{parts}.xml")
            size = part.write_bytes(xml[: len(xml) // parts])
            folder = store if parts == 1 else Path(scratch, str(parts))
            results[str(size // 10**6)] = build(part, folder)
    write_results(Path("results/concepts-build.json"), dict(reversed(results.items())))


if __name__ == "__main__":
    typer.run(main)
