"""Time `spacy-wsd concepts build` on a dump, and on a generated one that is ten times as large.

    python benchmarks/concepts_build.py assets/wikipedia/enwik8 SCRATCH --layers 1 --model en-fast

The sentence encoder's time is the same for every page, and is most of a build's. `--layers` keeps
only its first layers, which leaves its vectors' width and nearly all of its memory.
Results go to results/concepts-build.json.
"""

import random
import re
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import numpy
import psutil
import srsly
import typer

from spacy_wsd.concepts.settings import SENTENCE_ENCODER
from spacy_wsd.concepts.wikipedia.dump import open_compressed
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.evaluation.report import write_results
from spacy_wsd.files import atomic

TITLE = re.compile(r"(?<=<title>)[^<]+")
LINK = re.compile(r"\[\[((?:Category:)?[^\[\]|:#<\n]+)(\||(?=\]\]))")
POPULAR = 5  # So many links make a target one that all copies link to.


def renamed(title: str, copy: int) -> str:
    if not copy or title.endswith("(disambiguation)"):
        return title
    return f"{title[:-1]} v{copy})" if title.endswith(")") else f"{title} (v{copy})"


def generate(dump: Path, copies: int, output: Path) -> None:
    """Copies of all pages under titles of their own.

    A link to a rare target stays within its copy, so there are `copies` times the targets. One to
    a popular target goes to the original half of the time and otherwise to any copy, so the most
    linked pages and the largest categories grow too.
    """
    with dump.open("rb") as file:
        xml = open_compressed(dump, file).read().decode(errors="ignore")
    start, end = xml.index("<page>"), xml.rindex("</page>") + len("</page>")
    pages, draw = xml[start:end], random.Random(0).random
    uses = Counter(link[1] for link in LINK.finditer(pages))

    def copied(copy: int) -> str:
        def relink(link: re.Match[str]) -> str:
            to = copy if uses[link[1]] < POPULAR else max(0, int(copies * (2 * draw() - 1)))
            return f"[[{renamed(link[1], to)}|{'' if link[2] else link[1]}" if to else link[0]

        return LINK.sub(relink, TITLE.sub(lambda title: renamed(title[0], copy), pages))

    with atomic(output) as scratch, scratch.open("w", encoding="utf-8") as written:
        written.write(xml[:end])
        written.writelines(map(copied, range(1, copies)))
        written.write("</mediawiki>\n")


def shortened_encoder(layers: int, folder: Path) -> Path:
    if not folder.exists():
        whole = Encoder(SENTENCE_ENCODER).checkpoint
        with atomic(folder) as scratch:
            whole.load_torch(num_hidden_layers=layers).save_pretrained(scratch)
            for path in whole.files:
                if not (scratch / path.name).exists():
                    (scratch / path.name).write_bytes(path.read_bytes())
    Encoder(str(folder)).runtime(numpy.zeros((1, 1), "int64"))  # So that no timed run prepares it.
    return folder


def megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*")) // 10**6


def build(dump: Path, store: Path, options: list[str]) -> dict[str, int]:
    """Memory is the peak of the resident sizes of all of its processes, and of the main one."""
    before, peak, main_peak, disk = sum(getrusage(RUSAGE_CHILDREN)[:2]), 0, 0, 0
    command = [sys.executable, "-m", "spacy_wsd", "concepts", "build", dump, "-o", store]
    process, looks = psutil.Popen([*command, *options]), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, FileNotFoundError):
            sizes = [p.memory_info().rss for p in [process, *process.children(True)]]
            peak, main_peak = max(peak, sum(sizes)), max(main_peak, sizes[0])
            if (looks := looks + 1) % 10 == 0:
                disk = max(disk, megabytes(store.with_name(f"{store.name}.unfinished")))
        time.sleep(1)
    if process.returncode:
        sys.exit("The build failed.")
    description = srsly.read_json(store / "concepts.json")
    return {
        "pages": description["pages"],
        "titles": description["titles"],
        "cpu_seconds": round(sum(getrusage(RUSAGE_CHILDREN)[:2]) - before),
        "peak_mb": peak // 10**6,
        "main_process_mb": main_peak // 10**6,
        "disk_mb": max(disk, megabytes(store)),
        "store_mb": megabytes(store),
    }


def main(
    dump: Path,
    scratch: Path,
    copies: int = 10,
    layers: int = 0,
    model: str = "en",
    workers: int = 2,
    memory: str = "1GB",
) -> None:
    options = ["--workers", str(workers), "--memory", memory, "--model", model]
    if layers:
        options += ["--encoder", str(shortened_encoder(layers, scratch / f"encoder-{layers}"))]
    results = {}
    for times in 1, copies:
        path = scratch / f"{times}.xml"
        if not path.exists():
            generate(dump, times, path)
        size = str(path.stat().st_size // 10**6)
        results[size] = build(path, scratch / f"store-{times}", options)
        write_results(Path("results/concepts-build.json"), results)


if __name__ == "__main__":
    typer.run(main)
