"""What all commands share."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer.models import OptionInfo

from ..errors import WSDError


def _refuse_nan(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("nan is not in the range 0<=x<=1.")
    return value


def probability_option(meaning: str) -> OptionInfo:
    return typer.Option(min=0, max=1, callback=_refuse_nan, help=meaning)


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        help="en (the default), en-fast, en-large, xx, a pipeline folder or an installed pipeline.",
    ),
]
LangOption = Annotated[
    str | None,
    typer.Option(help="The text's language, such as es. Outside English the model is xx."),
]
GpuOption = Annotated[
    int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")
]
MinConfidenceOption = Annotated[
    float | None, probability_option("Give no sense that is less likely than this to be right.")
]
SensesOption = Annotated[
    str | None, typer.Option(help="wordnet, or modern: with the senses that WordNet 3.0 lacks.")
]
RayOption = Annotated[bool, typer.Option("--ray", help="Run on a local Ray.")]
RayAddressOption = Annotated[str | None, typer.Option(help="Run on the Ray cluster there.")]
KeyOption = Annotated[
    Path | None, typer.Option(help="The gold key, if it is not beside the corpus.")
]


def run(app: typer.Typer) -> None:
    """Bad input ends in its message and exit status 1, not in a traceback."""
    app.pretty_exceptions_enable = False
    try:
        app()
    except (WSDError, OSError) as error:
        sys.exit(f"Error: {error}")
