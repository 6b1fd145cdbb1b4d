"""Chinese reference Docs. A token is a character, as in `spacy.blank("zh")`."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..targets.target import NON_TARGETS_KEY, OWN_LABELS, Target
from .documents import Word, blank, set_gold


def make_chinese_doc(sentences: Iterable[Sequence[Word]]) -> Doc:
    characters: list[str] = []
    starts: list[bool | int | None] = []
    extents = []
    for sentence in sentences:
        first = len(characters)
        for word in sentence:
            text = "".join(word.text.split())
            extents.append((word, len(characters), len(characters) + len(text)))
            starts += [i == first for i in range(*extents[-1][1:])]
            characters += text
    doc = Doc(blank("zh").vocab, characters, [False] * len(characters), sent_starts=starts)
    targets = [Target(tuple(range(i, j)), w.lexelt, w.id, tuple(w.senses)) for w, i, j in extents]
    set_gold(doc, [target for target in targets if target.lexelt], OWN_LABELS)
    doc.spans[NON_TARGETS_KEY] = [
        Span(doc, i, j, w.non_target) for w, i, j in extents if w.non_target
    ]
    return doc


def untagged(text: str, lemmas: Collection[str]) -> Word:
    """A word that is no lemma of the corpus teaches the suggester not to find one inside it."""
    return Word(text, non_target="" if text in lemmas else "other")


def segment(text: str, words: Sequence[str], lemmas: Collection[str]) -> list[Word]:
    """Cut `text` into those of `words` that it starts with, and whatever is left."""
    ends = [0]
    for word in words:
        if not text.startswith(word, ends[-1]):
            break
        ends.append(ends[-1] + len(word))
    return [untagged(text[i:j], lemmas) for i, j in pairwise(ends)] + [Word(text[ends[-1] :])]
