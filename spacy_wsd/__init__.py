"""Word sense disambiguation for spaCy. `nlp.add_pipe("bert_wsd")` needs no import.

The names below are the public Python API. Modules and their other names may change.
"""

from typing import TYPE_CHECKING

from .errors import WSDError
from .lexicon.inventory import Inventory, Sense
from .pipeline.defining import define
from .pipeline.excerpts import as_doc
from .pipeline.extensions import install_extensions as _install_extensions
from .pipeline.lookups import kinds_of, to_nltk, to_wn
from .pipeline.rows import table
from .pipeline.visualization import render

if TYPE_CHECKING:
    from .concepts.similarity import Concepts, Match

__all__ = [
    "Concepts",
    "Inventory",
    "Match",
    "Sense",
    "WSDError",
    "as_doc",
    "define",
    "kinds_of",
    "render",
    "table",
    "to_nltk",
    "to_wn",
]


def __getattr__(name: str) -> type:
    """Every spaCy pipeline imports this package, so the concepts are imported on first use."""
    if name in ("Concepts", "Match"):
        from .concepts.similarity import Concepts, Match

        return Concepts if name == "Concepts" else Match
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


_install_extensions("bert_wsd")
_install_extensions("sew_embed")
