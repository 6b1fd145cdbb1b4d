"""Time our models beside the alternatives, in one run: `python benchmarks/speed.py`.

It needs the workflow's `convert` step. Linux only. Keep the machine otherwise idle. `--release`
names a folder into which `pip install --no-deps --target` has put release 0.1.0, to time that too.
Results go to results/speed.json.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
import typer
from onnx import TensorProto, helper, numpy_helper

from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.corpora.docbin import read_docs
from spacy_wsd.corpora.documents import blank
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.encoding.runtimes import thread_count
from spacy_wsd.evaluation.report import write_results


def matrix_peak(int8: bool, size: int = 1024, repeats: int = 40) -> float:
    """Billions of operations a second in ONNX Runtime's bare matrix product, on all threads."""
    kinds = ("uint8", "int8") if int8 else ("float32", "float32")
    left, right = (numpy.ones((size, size), kind) for kind in kinds)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger" if int8 else "MatMul", ["a", "b"], ["c"])],
        "product",
        [helper.make_tensor_value_info("a", helper.np_dtype_to_tensor_dtype(left.dtype), None)],
        [
            helper.make_tensor_value_info(
                "c", TensorProto.INT32 if int8 else TensorProto.FLOAT, None
            )
        ],
        [numpy_helper.from_array(right, "b")],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    calls, times = repeats * thread_count(), []
    with ThreadPoolExecutor(thread_count()) as pool:
        for _ in range(3):
            start = time.perf_counter()
            list(pool.map(lambda _: session.run(None, {"a": left}) and None, range(calls)))
            times.append(time.perf_counter() - start)
    return round(2 * size**3 * calls / min(times) / 1e9, 1)


def operations(model: str, texts: list[str]) -> float:
    """Billions of operations in the products with the encoder's weights, for these texts."""
    identity = read_bundle(model).encoder
    encoder = Encoder(identity["name"], identity["revision"])
    config = encoder.checkpoint.config
    weights = config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
    pieces = sum(len(w.ids) for text in texts for w in encoder.windows(blank("en").make_doc(text)))
    return 2 * weights * config.num_hidden_layers * pieces / 1e9


def measure(
    name: str, documents: list[str], sentences: list[str], release: Path | None = None
) -> dict[str, Any]:
    texts = json.dumps({"documents": documents, "sentences": sentences})
    command = [sys.executable, str(Path(__file__).with_name("systems.py")), name]
    environment = os.environ | ({"PYTHONPATH": str(release.resolve())} if release else {})
    result = json.loads(subprocess.check_output(command, input=texts, text=True, env=environment))
    print(name, result, flush=True)
    return result


def main(release: Path | None = None) -> None:
    docs = list(read_docs(Path("corpus/ALL.spacy"), blank("en").vocab))
    documents = [doc.text for doc in docs]
    sentences = [sentence.text for doc in docs for sentence in doc.sents]
    short = [sentence for sentence in sentences if 8 <= len(sentence.split()) <= 12][:40]
    systems = {}
    for name in ("en", "en-fast"):
        systems[name] = measure(name, documents, short)
        if release:
            systems[f"{name}, release 0.1.0"] = measure(name, documents, short, release)
    systems["xx"] = measure("xx", documents, short)
    for name in ("en-large", "stock transformer"):
        systems[name] = measure(name, documents[::3], short)
    systems["paper's way"] = measure("paper's way", documents[6::10], short)
    systems["pass per candidate"] = measure("pass per candidate", sentences[::200], short[:5])
    peaks = {"int8": matrix_peak(int8=True), "float32": matrix_peak(int8=False)}
    for name in ("en", "en-fast"):
        seconds = systems[name]["words"] / systems[name]["words_per_second"]
        share = operations(name, documents) / seconds / peaks["int8"]
        systems[name]["share_of_int8_peak"] = round(share, 2)
    results = {"cores": os.cpu_count(), "peak_gops": peaks, "systems": systems}
    write_results(Path("results/speed.json"), results)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)
