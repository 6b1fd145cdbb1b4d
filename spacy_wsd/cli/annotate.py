"""`spacy-wsd annotate`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from spacy.util import is_package
from tqdm import tqdm
from typer import Argument, Option

from ..errors import WSDError, require_choice
from ..files import protect_inputs
from ..jobs.annotator import Annotator, Job, RemoteJob, make_shards
from ..jobs.engines import on_processes, on_ray
from ..jobs.formats import FORMATS, SENSES_FIELD
from ..jobs.outputs import Engine, write_file, write_folder, write_stdout
from ..jobs.records import INPUT_FORMATS, RecordReader, find_files
from ..pipeline.loading import shipped_for
from ..pretrained import MODELS
from .common import (
    GpuOption,
    LangOption,
    MinConfidenceOption,
    ModelOption,
    RayAddressOption,
    RayOption,
    SensesOption,
    probability_option,
)

_STDIN, _STDOUT = "/dev/stdin", Path("/dev/stdout")


def _default_format(output: Path | None, output_dir: Path | None) -> str:
    if output:
        by_suffix = {form.suffix: name for name, form in FORMATS.items()}
        return by_suffix.get(output.suffix.lower(), "jsonl")
    return "jsonl" if output_dir else "table"


def _from_anywhere(model: str) -> str:
    """Workers may have another working folder."""
    named = (
        model in MODELS or not os.path.isdir(model) or (os.sep not in model and is_package(model))
    )
    return model if named else os.path.abspath(model)


def _without_stdout(files: list[str], inputs: list[str]) -> list[str]:
    """`annotate texts > texts/out.txt` finds the empty file that the shell has just made."""
    if not _STDOUT.is_file() or _STDOUT.stat().st_size:
        return files
    return [name for name in files if name in inputs or not _STDOUT.samefile(name)]


def annotate(
    inputs: Annotated[
        list[str] | None, Argument(help="Files, folders, or - for standard input (the default).")
    ] = None,
    model: ModelOption = None,
    lang: LangOption = None,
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
    output_field: Annotated[str, Option(help="The senses' field in JSON Lines.")] = SENSES_FIELD,
    on_error: Annotated[str, Option(help="At a bad record: stop or skip.")] = "stop",
    threshold: Annotated[
        float | None, probability_option("Give no sense below this score.")
    ] = None,
    min_confidence: MinConfidenceOption = None,
    senses: SensesOption = None,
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
    model = model or shipped_for(lang)
    output_format = output_format or _default_format(output, output_dir)
    require_choice("--format", output_format, tuple(FORMATS))
    require_choice("--input-format", input_format, INPUT_FORMATS)
    require_choice("--on-error", on_error, ("stop", "skip"))
    if output and output_dir:
        raise WSDError("Give --output or --output-dir, not both.")
    if output_field in ("text", "id", "offset", text_field):
        raise WSDError(f"The output has a field {output_field!r}. Name another --output-field.")
    if glossary and not os.path.isfile(glossary):
        raise WSDError(f"Cannot read {glossary}: it is no file. Check the path.")
    inputs, to_stdout = inputs or ["-"], not (output or output_dir)
    files = _without_stdout(find_files(inputs, output_dir), inputs)
    sources = [_STDIN if name == "-" else name for name in files]
    protect_inputs(_STDOUT if to_stdout else output, [*sources, glossary, model])
    skipped = 0

    def report(error: WSDError) -> None:
        nonlocal skipped
        if on_error == "stop":
            raise WSDError(f"{error} To go on past bad records, pass --on-error skip.") from None
        skipped += 1
        tqdm.write(f"Skipped {error}", file=sys.stderr)

    job = Job(
        _from_anywhere(model),
        output_format,
        threshold,
        glossary,
        gpu_id,
        output_field,
        min_confidence,
        senses,
        lang,
    )
    address = ray_address or ("local" if ray else None)
    elsewhere = bool(address) or (workers or 1) > 1
    annotator = Annotator(job, use_gpu=not elsewhere)
    fingerprint = annotator.fingerprint() if output_dir or address else ""
    engine: Engine
    if address:
        remote = RemoteJob(job, glossary.read_bytes() if glossary else b"", fingerprint)
        engine = partial(on_ray, remote, workers=workers, address=address, gpus=int(gpu_id >= 0))
    elif workers and workers > 1:
        engine = partial(on_processes, job, workers=workers)
    else:
        engine = partial(map, annotator.prepare())
    read = RecordReader(
        input_format,
        text_field,
        annotator.nlp.max_length,
        report,
        job.format.check_fields,
        live=to_stdout,
        # Other formats show where a document ends, and that must not depend on timing.
        piecemeal=to_stdout and input_format == "auto" and output_format == "table",
    )
    shards = make_shards(read(files), shard_size)
    if output_dir:
        write_folder(engine, shards, job.format, output_dir, fingerprint)
    elif output:
        write_file(engine, shards, job.format, output)
    else:
        write_stdout(engine, shards, job.format)
    if skipped:
        print(f"Bad records skipped: {skipped}.", file=sys.stderr)
