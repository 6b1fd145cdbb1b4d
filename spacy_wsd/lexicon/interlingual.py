"""The ids that wordnets share: WordNet 3.0's offsets, and the Collaborative Interlingual Index.

The index began as WordNet 3.0: it numbers the adjectives, adverbs, verbs and nouns from 1, each by
offset. Ids above those are concepts that came later.
"""

import lzma
from functools import cache
from importlib.resources import files
from itertools import accumulate

import numpy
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


@cache
def wordnet_ilis() -> numpy.ndarray:
    """The interlingual number of each synset of WordNet 3.0, in the inventory's order."""
    blocks = numpy.repeat(["arvn".index(letter) for letter in _SYNSETS], list(_SYNSETS.values()))
    return (blocks.argsort(stable=True).argsort() + 1).astype("int32")


@cache
def _synsets_in_index_order() -> numpy.ndarray:
    return wordnet_ilis().argsort()


def wordnet_synset(ili: int) -> int | None:
    """The number of WordNet 3.0's synset with this interlingual number, if it has one."""
    return int(_synsets_in_index_order()[ili - 1]) if 0 < ili <= len(wordnet_ilis()) else None


def offset_of(ili: int) -> str:
    synset = wordnet_synset(ili)
    return "" if synset is None else wordnet_offsets()[synset]


def parse_ili(ili: str | None) -> int:
    """The number of an id such as "i35545". Other values, such as the proposal "in", give 0."""
    return int(ili[1:]) if ili and ili[1:].isdecimal() else 0
