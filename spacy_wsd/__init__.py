"""Word sense disambiguation for spaCy. `nlp.add_pipe("bert_wsd")` needs no import.

The names below are the public Python API. Modules and their other names may change.
"""

from .concepts.similarity import Concepts, Match
from .errors import WSDError
from .lexicon.inventory import Inventory, Sense
from .pipeline.extensions import install_extensions as _install_extensions
from .pipeline.lookups import kinds_of, to_nltk, to_wn
from .pipeline.rows import table
from .pipeline.visualization import render

__all__ = [
    "Concepts",
    "Inventory",
    "Match",
    "Sense",
    "WSDError",
    "kinds_of",
    "render",
    "table",
    "to_nltk",
    "to_wn",
]

_install_extensions("bert_wsd")
_install_extensions("sew_embed")
