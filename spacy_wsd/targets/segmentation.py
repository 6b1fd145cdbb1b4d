"""Words in Chinese and Japanese, from whatever tokens there are."""

import re
from collections.abc import Sequence

from .lemmas import LemmaFinder

_LONGEST = 10  # Characters of a word that is put together from tokens.
# The costs of a way to cut a text, beside 1 for each word.
_UNKNOWN, _INSIDE_PIECE, _FUNCTION_WORD = 0.6, 0.45, -0.2
# Shorter runs of hiragana are endings and particles, whatever a lexicon has under that spelling.
_ENDING = re.compile(r"[\u3041-\u309f]{1,3}")
_FOREIGN = re.compile(r"[\u30a1-\u30fa\u30fc]{2}|[A-Za-z\d]{2}")  # No cut belongs inside these.


def segment(
    texts: Sequence[str], glued: Sequence[bool], bound: Sequence[bool], finder: LemmaFinder
) -> list[range]:
    """The runs of tokens that may have a sense, by the cut into the fewest known words.

    glued (Sequence[bool]): For each token, whether the next follows it without a space.
    bound (Sequence[bool]): Whether one piece of the encoder covers both, which speaks for a word.
    """
    whole = [
        is_glued and bool(_FOREIGN.fullmatch(text[-1] + after[0]))
        for text, after, is_glued in zip(texts, [*texts[1:], " "], glued, strict=True)
    ]
    costs, starts = [0.0], [0]
    for end in range(1, len(texts) + 1):
        options = [(costs[end - 1] + 1 + _UNKNOWN, end - 1)]
        word = ""
        for start in range(end - 1, -1, -1):
            word = texts[start] + word
            if start < end - 1 and (not glued[start] or len(word) > _LONGEST):
                break
            if finder.is_function_word(word):
                options.append((costs[start] + 1 + _FUNCTION_WORD, start))
            elif finder.listed(word) and not (whole[end - 1] or (start and whole[start - 1])):
                options.append((costs[start] + 1, start))
        cost, start = min(options)
        costs.append(cost + _INSIDE_PIECE * bound[end - 1])
        starts.append(start)
    runs, end = [], len(texts)
    while end:
        start = starts[end]
        is_part = whole[end - 1] or (start and whole[start - 1])
        if not is_part and not _ENDING.fullmatch("".join(texts[start:end])):
            runs.append(range(start, end))
        end = start
    return runs[::-1]
