"""The ids that wordnets share: WordNet 3.0's offsets, and the Collaborative Interlingual Index.

The index began as WordNet 3.0: it numbers the adjectives, adverbs, verbs and nouns from 1, each by
offset. Ids above those are concepts that came later.
"""

import lzma
from functools import cache
from importlib.resources import files
from itertools import accumulate

import srsly

OFFSETS_FILE = "wordnet-3.0.offsets"

_SYNSETS = {"a": 18156, "r": 3621, "n": 82115, "v": 13767}  # In the inventory's order.


@cache
def wordnet_offsets() -> list[str]:
    """The offset of each synset of WordNet 3.0, such as 00001740-n, in the inventory's order."""
    packed = files("spacy_wsd").joinpath("pretrained", OFFSETS_FILE).read_bytes()
    offsets = accumulate(srsly.msgpack_loads(lzma.decompress(packed)))
    letters = "".join(letter * count for letter, count in _SYNSETS.items())
    return [f"{offset:08}-{letter}" for offset, letter in zip(offsets, letters, strict=True)]


def _swap_blocks(place: int, first: str, second: str) -> int | None:
    """A place among the synsets, once the last two parts of speech have changed places."""
    start = _SYNSETS["a"] + _SYNSETS["r"]
    middle = start + _SYNSETS[first]
    if place < start:
        return place
    if place < middle:
        return place + _SYNSETS[second]
    return place - _SYNSETS[first] if place < middle + _SYNSETS[second] else None


def wordnet_ili(synset: int) -> int:
    """The interlingual number of WordNet 3.0's synset with this number, or 0 if there is none."""
    place = _swap_blocks(synset, "n", "v")
    return 0 if place is None else place + 1


def wordnet_synset(ili: int) -> int | None:
    """The number of WordNet 3.0's synset with this interlingual number, if it has one."""
    return _swap_blocks(ili - 1, "v", "n") if ili else None


def parse_ili(ili: str | None) -> int:
    """The number of an id such as "i35545". Other values, such as the proposal "in", give 0."""
    return int(ili[1:]) if ili and ili[1:].isdecimal() else 0
