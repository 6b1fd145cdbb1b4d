import typer

from ..cli.common import run
from ..concepts.evaluation.heuristics import evaluate_heuristics
from ..concepts.evaluation.similarity import evaluate_similarity
from ..downloads import fetch
from .prepare import convert, encode
from .release import assemble, export, ship, ship_offsets
from .report import evaluate, evaluate_sample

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
