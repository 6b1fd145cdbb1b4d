"""The `spacy-wsd` command."""

import typer

from .annotate import annotate
from .benchmarks import convert, evaluate, predict
from .common import run

app = typer.Typer(help="Word senses for text.", no_args_is_help=True, add_completion=False)
for command in (annotate, predict, evaluate, convert):
    app.command()(command)


def main() -> None:
    run(app)
