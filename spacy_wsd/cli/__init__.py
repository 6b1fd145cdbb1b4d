"""The `spacy-wsd` command."""

import sys

import typer

from . import concepts
from .annotate import annotate
from .benchmarks import convert, predict
from .common import run
from .define import define
from .evaluate import evaluate
from .similarity import similarity
from .train import check, train

app = typer.Typer(help="Word senses for text.", no_args_is_help=True, add_completion=False)
for command in (define, annotate, predict, evaluate, convert, check, train, similarity):
    app.command()(command)
app.add_typer(concepts.app, name="concepts")


def main(*command: str) -> None:
    """command: For `python -m spacy_wsd.workflow` and `.replication`, whose imports are slow."""
    if command:
        from .research import add_commands

        add_commands(app)
        sys.argv[1:1] = command
    run(app)
