"""The commands behind `python -m spacy_wsd.workflow` and `python -m spacy_wsd.replication`."""

import runpy
from pathlib import Path

from typer import Typer

from ..concepts.evaluation.heuristics import evaluate_heuristics
from ..concepts.evaluation.similarity import evaluate_similarity
from ..concepts.inputs import require_extra
from ..downloads import fetch
from ..errors import WSDError
from ..evaluation.report import evaluate, evaluate_sample
from ..training.bridging import bridge
from ..training.export import assemble, export
from ..training.paper.command import replicate
from ..training.prepare import convert, encode
from ..training.teaching import teach

_SHIPPING = Path(__file__).parents[2] / "scripts" / "ship.py"


def words(assets: Path, corpus: Path, tagger: str = "en_core_web_sm") -> None:
    """Write the corpora from which a suggester learns today's text."""
    require_extra("Reading Wikipedia", "pyarrow")
    from ..training.words.corpora import write_corpora

    write_corpora(assets, corpus, tagger)


def _in_checkout(step: str, path: Path) -> None:
    if not _SHIPPING.exists():
        raise WSDError("This step changes the package's own files. Run it in a checkout.")
    runpy.run_path(str(_SHIPPING))[step](path)


def ship(exported: Path) -> None:
    """Make an exported model the package's own."""
    _in_checkout("ship", exported)


def ship_offsets(assets: Path) -> None:
    """Give the package WordNet's offsets."""
    _in_checkout("ship_offsets", assets)


def add_commands(app: Typer) -> None:
    workflow = Typer(help="The steps of project.yml.")
    for step in (
        fetch,
        convert,
        words,
        encode,
        teach,
        export,
        bridge,
        evaluate,
        evaluate_sample,
        evaluate_similarity,
        evaluate_heuristics,
        assemble,
        ship,
        ship_offsets,
    ):
        workflow.command()(step)
    app.add_typer(workflow, name="workflow", hidden=True)
    app.command("replication", hidden=True)(replicate)
