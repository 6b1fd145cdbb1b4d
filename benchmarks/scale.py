"""Time and peak memory of `spacy-wsd annotate` as its input grows: `python benchmarks/scale.py`.

The text is SemCor's, from the workflow's `convert` step. Linux only. Results go to
results/scale.json.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from spacy_wsd.corpora.docbin import read_docs
from spacy_wsd.corpora.documents import blank
from spacy_wsd.evaluation.report import write_results

RUNS = [
    ("en", "one document", 100_000),
    ("en-fast", "corpus", 100_000),
    ("en-fast", "corpus", 1_000_000),
]


def take_words(texts: list[str], count: int) -> list[str]:
    taken, source = [], cycle(texts)
    while count > 0:
        words = next(source).split()[:count]
        taken.append(" ".join(words))
        count -= len(words)
    return taken


def measure(model: str, texts: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "in.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "spacy_wsd", "annotate", str(path), "--model", model]
        start = time.perf_counter()
        process = subprocess.Popen([*command, "--output-dir", f"{scratch}/out"])
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return {"seconds": round(time.perf_counter() - start, 1), "peak_mb": usage.ru_maxrss // 1024}


def main() -> None:
    semcor = [doc.text for doc in read_docs(Path("corpus/semcor-train.spacy"), blank("en").vocab)]
    results = {}
    for model, shape, words in RUNS:
        texts = take_words(semcor, words)
        name = f"{model}, {shape}, {words:,} words"
        results[name] = measure(model, ["\n\n".join(texts)] if shape == "one document" else texts)
        print(name, results[name], flush=True)
    write_results(Path("results/scale.json"), results)


if __name__ == "__main__":
    main()
