import typer

from ..cli.common import run
from ..downloads import fetch
from .heuristics import evaluate_heuristics
from .prepare import convert, encode
from .release import assemble, export, ship, ship_offsets
from .report import evaluate, evaluate_sample
from .similarity import evaluate_similarity

app = typer.Typer(help="The steps of project.yml.", add_completion=False)
for command in (
    fetch,
    convert,
    encode,
    export,
    evaluate,
    evaluate_sample,
    evaluate_similarity,
    evaluate_heuristics,
    assemble,
    ship,
    ship_offsets,
):
    app.command()(command)

run(app)
