"""`spacy-wsd annotate`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Option

from ..errors import WSDError, require_choice
from ..files import protect_inputs
from ..jobs.annotator import Annotator, Job, make_shards
from ..jobs.engines import on_processes, on_ray
from ..jobs.formats import FORMATS
from ..jobs.outputs import Engine, write_folder, write_stream
from ..jobs.records import INPUT_FORMATS, RecordReader, find_files
from .common import GpuOption, ModelOption, RayAddressOption, RayOption


def _default_format(output: Path | None, output_dir: Path | None) -> str:
    by_suffix = {form.suffix: name for name, form in FORMATS.items()}
    return (
        by_suffix.get(output.suffix.lower(), "jsonl")
        if output
        else "jsonl"
        if output_dir
        else "table"
    )


def annotate(
    inputs: Annotated[
        list[str] | None, Argument(help="Files, folders, or - for standard input (the default).")
    ] = None,
    model: ModelOption = "en",
    output_format: Annotated[
        str | None, Option("--format", "-f", help=f"One of {', '.join(FORMATS)}.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="One file.")
    ] = None,
    output_dir: Annotated[
        Path | None, Option(file_okay=False, help="A folder of shards. Run again to resume.")
    ] = None,
    input_format: Annotated[
        str, Option(help="text (a document a file), lines, jsonl, or auto: by file name.")
    ] = "auto",
    text_field: Annotated[str, Option(help="The text's field in JSON Lines.")] = "text",
    on_error: Annotated[str, Option(help="At a bad record: stop or skip.")] = "stop",
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="Give no sense below this probability.")
    ] = None,
    glossary: Annotated[Path | None, Option(help="Your own senses, in CSV, TSV or JSONL.")] = None,
    shard_size: Annotated[int, Option(min=1, help="Characters of text per shard.")] = 100_000,
    workers: Annotated[
        int | None, Option(min=1, help="Processes: by default 1, or on Ray one per core.")
    ] = None,
    ray: RayOption = False,
    ray_address: RayAddressOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Find the senses of raw text."""
    output_format = output_format or _default_format(output, output_dir)
    require_choice("--format", output_format, tuple(FORMATS))
    require_choice("--input-format", input_format, INPUT_FORMATS)
    require_choice("--on-error", on_error, ("stop", "skip"))
    if output and output_dir:
        raise WSDError("Give --output or --output-dir, not both.")
    files = find_files(inputs or ["-"], output_dir)
    sources = ["/dev/stdin" if name == "-" else name for name in files]
    protect_inputs(output, [*sources, glossary, model])
    skipped = 0

    def report(error: WSDError) -> None:
        nonlocal skipped
        if on_error == "stop":
            raise WSDError(f"{error} To go on past bad records, pass --on-error skip.") from None
        skipped += 1
        tqdm.write(f"Skipped {error}", file=sys.stderr)

    job = Job(model, output_format, threshold, glossary and glossary.resolve(), gpu_id)
    annotator = Annotator(job)
    engine: Engine = partial(map, annotator)
    if ray or ray_address:
        gpus = int(gpu_id >= 0)
        job = replace(job, gpu_id=gpus - 1)  # Ray shows each worker one GPU, as number 0.
        engine = partial(on_ray, job, workers=workers, address=ray_address or "local", gpus=gpus)
    elif workers and workers > 1:
        engine = partial(on_processes, job, workers=workers)
    read = RecordReader(input_format, text_field, annotator.nlp.max_length, report)
    shards = make_shards(read(files), shard_size)
    if output_dir:
        write_folder(engine, shards, FORMATS[output_format], output_dir, annotator.fingerprint())
    else:
        write_stream(engine, shards, FORMATS[output_format], output)
    if skipped:
        print(f"Bad records skipped: {skipped}.", file=sys.stderr)
