"""`spacy-wsd check` and `spacy-wsd train`."""

import re
import sys
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import WSDError
from ..files import protect_inputs
from ..pipeline.loading import use_device
from .common import GpuOption

if TYPE_CHECKING:
    from ..training.own_data import Data

DataArgument = Annotated[
    Path, Argument(help="CSV or JSON Lines with text, start, end and sense; or a lexical sample.")
]
LangOption = Annotated[
    str | None, Option("--lang", "-l", help="A spaCy language code. The default is en.")
]


def _checked(path: Path, lang: str | None, skip_bad_rows: bool) -> "Data":
    from ..training.own_data import Data

    data = Data.read(path, lang)
    print(*data.problems, *data.report(), sep="\n", file=sys.stderr)
    if data.problems and not (skip_bad_rows and data.docs):
        raise WSDError(
            f"{path} has bad rows, which are named above. Mend them, or train with --skip-bad-rows."
        )
    return data


def check(data: DataArgument, lang: LangOption = None) -> None:
    """Name the rows with bad offsets or conflicting labels, and the senses with few examples."""
    _checked(data, lang, skip_bad_rows=False)


def _require_own_folder(output: Path) -> None:
    if not (output / "train.spacy").exists() and any(
        (output / name).exists() for name in ("model", "config.cfg", "report.txt", "scores.json")
    ):
        raise WSDError(f"{output} has files that training would replace. Name a new folder.")


def train(
    data: DataArgument,
    output: Annotated[Path, Option("--output", "-o", file_okay=False, help="A folder to fill.")],
    lang: LangOption = None,
    encoder: Annotated[
        str | None, Option(help="A Hugging Face name or a folder. The default is a BERT-base.")
    ] = None,
    dev: Annotated[
        Path | None, Option(help="Examples to score on. By default, a fifth are held out first.")
    ] = None,
    name: Annotated[str, Option(help="The package is called LANG_NAME.")] = "senses",
    variant: Annotated[str, Option(help="One of 1nn, simple, lw, glu, glu-lw.")] = "simple",
    context: Annotated[str, Option(help="packed, 1sent or 1sent+1sur.")] = "packed",
    epochs: Annotated[int, Option(min=1, help="Passes over the examples.")] = 10,
    seed: int = 0,
    skip_bad_rows: Annotated[
        bool, Option("--skip-bad-rows", help="Train without the rows that the check names.")
    ] = False,
    package: Annotated[bool, Option(help="Build a wheel.")] = True,
    gpu_id: GpuOption = -1,
) -> None:
    """Train, evaluate and package a pipeline for your own words and labels."""
    from ..training.own_data import ENOUGH_EXAMPLES, hold_out
    from ..training.own_model import OUTPUTS, package_pipeline, train_pipeline
    from ..training.variants import own_data_config

    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", name):
        raise WSDError(f"--name {name!r} is no package name. Use a to z, digits and underscores.")
    _require_own_folder(output)
    for written in OUTPUTS:
        protect_inputs(output / written, [data, dev, encoder])
    use_device(gpu_id)
    docs = _checked(data, lang, skip_bad_rows).docs
    lang = lang or docs[0].lang_
    config = own_data_config(lang, encoder, context, variant, seed, output)
    if dev:
        held_out = _checked(dev, lang, skip_bad_rows).docs
    else:
        docs, held_out = [[docs[i] for i in part] for part in hold_out(docs, seed, by_sense=True)]
    if not held_out:
        raise WSDError(
            f"{data} has no sense in {ENOUGH_EXAMPLES} different texts, so nothing can be held "
            "out. Add examples, or name a file to score on with --dev."
        )
    report = train_pipeline(config, docs, held_out, not dev, output, epochs, gpu_id)
    wheel = package_pipeline(output, name) if package else None
    print("\nOn the held-out examples:", *takewhile(bool, report), sep="\n")
    print(f"Errors by lexelt: {output / 'report.txt'}\nPipeline: {output / 'model'}")
    if wheel:
        print(f"Wheel: {wheel}")
