"""Time one system in a process of its own: `python benchmarks/systems.py NAME < texts.json`."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import psutil
import spacy

BERT = "google-bert/bert-base-cased"

System = Callable[[Iterable[str]], Iterable[Any]]


def ours(model: str, **encoder: str) -> System:
    nlp = spacy.blank("en")
    nlp.add_pipe("bert_wsd", config={"pretrained": model, "model": {"encoder": encoder}})
    return nlp.pipe


def stock_transformer() -> System:
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": BERT}})
    nlp.initialize()
    return nlp.pipe


def pass_per_candidate() -> System:
    """GlossBERT's cost: BERT reads the sentence with each gloss of each polysemous target."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from spacy_wsd.encoding.windows import sentences
    from spacy_wsd.pipeline.annotations import meaning, readings

    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)
    find_targets = ours("en-fast")

    def run(texts: Iterable[str]) -> Iterable[Any]:
        for doc in find_targets(texts):
            for reading in (reading for reading in readings(doc) if len(reading.candidates) > 1):
                sentence = next(s.text for s in sentences(doc) if s.end_char > reading.parts[0][0])
                glosses = [meaning(doc, sense).gloss for sense, _ in reading.candidates]
                pairs = tokenizer(
                    [sentence] * len(glosses), glosses, padding=True, return_tensors="pt"
                )
                with torch.inference_mode():
                    yield model(**pairs).pooler_output

    return run


SYSTEMS: dict[str, Callable[[], System]] = {
    "en": lambda: ours("en"),
    "en-fast": lambda: ours("en-fast"),
    "en-large": lambda: ours("en-large"),
    "xx": lambda: ours("xx"),
    "stock transformer": stock_transformer,
    "paper's way": lambda: ours("en-frozen", runtime="torch", context="1sent+1sur"),
    "pass per candidate": pass_per_candidate,
}


def main() -> None:
    texts = json.load(sys.stdin)
    system = SYSTEMS[sys.argv[1]]()

    def seconds(batch: list[str]) -> float:
        start = time.perf_counter()
        for _ in system(batch):
            pass
        return time.perf_counter() - start

    seconds(["The bank closed."])
    start_up = time.time() - psutil.Process().create_time()
    words = sum(len(text.split()) for text in texts["documents"])
    results = {
        "words": words,
        "words_per_second": round(words / seconds(texts["documents"]), 1),
        "latency_ms": round(1000 * statistics.median(seconds([s]) for s in texts["sentences"]), 1),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "start_up_s": round(start_up, 1),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
