"""Blank pipelines for the commands, which need no package beyond spaCy."""

import spacy
from spacy.language import Language

from ...errors import WSDError

# spaCy's own tokenizer for Japanese needs SudachiPy. Words are found among characters as well.
_CHARACTERS = {
    "nlp": {"tokenizer": {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "char"}}
}


def parse_language(name: str) -> str:
    """spaCy's code, from that or from the likes of "ES" and "pt-BR"."""
    code = name.strip().lower().replace("_", "-").partition("-")[0]
    return {"no": "nb"}.get(code, code)


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang, config=_CHARACTERS if lang == "ja" else {})
    except ImportError as error:
        raise WSDError(f"Cannot load spaCy's language {lang!r}. Check the code. {error}") from error
