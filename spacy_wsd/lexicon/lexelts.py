"""Lexelts: a lemma with its part of speech, written `bank.n`."""

from ..errors import WSDError

POS = ("n", "v", "a", "r")
_POS_NAMES = {
    **dict.fromkeys(["n", "noun", "propn"], "n"),
    **dict.fromkeys(["v", "verb", "aux"], "v"),
    **dict.fromkeys(["a", "s", "adj", "adjective"], "a"),
    **dict.fromkeys(["r", "adv", "adverb"], "r"),
}


def parse_pos(name: str) -> str:
    """WordNet's letter for a part of speech given as a letter, a universal tag or a word."""
    pos = _POS_NAMES.get(name.strip().lower().rstrip("."))
    if pos is None:
        raise WSDError(f"Unknown part of speech {name!r}. Use noun, verb, adj or adv (n, v, a, r).")
    return pos


def make_lexelt(lemma: str, pos: str) -> str:
    return f"{'_'.join(lemma.lower().split())}.{parse_pos(pos)}"


def split_lexelt(lexelt: str) -> tuple[str, str]:
    lemma, _, pos = lexelt.rpartition(".")
    return lemma, pos
