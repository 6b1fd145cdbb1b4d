"""Lexelts: a lemma with its part of speech, written `bank.n`, or a lemma alone."""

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


def make_lexelt(lemma: str, pos: str | None) -> str:
    lemma = "_".join(lemma.lower().split())
    return lemma if pos is None else f"{lemma}.{parse_pos(pos)}"


def parse_lexelt(label: str) -> str:
    """The lexelt for "Bank.NOUN", "bank.n", or a lemma alone, which may have dots of its own."""
    lemma, _, pos = label.rpartition(".")
    return (
        make_lexelt(lemma, pos) if lemma and pos.lower() in _POS_NAMES else make_lexelt(label, None)
    )


def split_lexelt(lexelt: str) -> tuple[str, str]:
    """The part of speech is "" for a lemma alone."""
    lemma, _, pos = lexelt.rpartition(".")
    return (lemma, pos) if lemma and pos in POS else (lexelt, "")
