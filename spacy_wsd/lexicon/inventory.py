"""The sense inventory: lexelts, their senses, and the synsets that those belong to."""

import lzma
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import srsly

from ..errors import WSDError
from .interlingual import offset_of, wordnet_ilis
from .lexelts import POS, make_lexelt, split_lexelt

FORMAT_VERSION = 1
WORDNET = "WordNet 3.0"
_LINKS = ("hypernyms", "related")

Exceptions = Mapping[str, Mapping[str, Sequence[str]]]  # pos -> irregular form -> lemmas


class SynsetRow(NamedTuple):
    id: str
    lemmas: Sequence[str]
    gloss: str
    supersense: str = ""
    hypernyms: Sequence[str] = ()
    related: Sequence[str] = ()  # Every neighbour in the graph, hypernyms included.
    examples: Sequence[str] = ()
    ili: int = 0  # Its number in the interlingual index, if it has one.


class SenseRow(NamedTuple):
    id: str
    lexelt: str
    synset: str
    frequency: int = 0  # Its tag count. It is ADDED or MODERN for an added sense.


ADDED = -1  # From the user's glossary.
MODERN = -2  # Written for the modern lexicon.


@dataclass(frozen=True)
class Sense:
    """One meaning of one lexelt. `synset` and `hypernyms` are synset ids.

    `offset` is the synset's in WordNet 3.0, such as "09213565-n", and `ili` its interlingual id,
    such as "i85041". Each is "" where there is none.
    """

    id: str
    lemma: str
    pos: str
    synset: str
    lemmas: tuple[str, ...]
    gloss: str
    supersense: str
    hypernyms: tuple[str, ...]
    examples: tuple[str, ...]
    offset: str = ""
    ili: str = ""


def _sense_columns(senses: Sequence[SenseRow], numbers: Mapping[str, int]) -> dict[str, Any]:
    return {
        "sense_ids": [sense.id for sense in senses],
        "sense_synsets": numpy.array([numbers[sense.synset] for sense in senses], "int32"),
        "frequencies": numpy.array([sense.frequency for sense in senses], "int32"),
    }


def _synset_columns(synsets: Sequence[SynsetRow], numbers: Mapping[str, int]) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "synset_ids": [synset.id for synset in synsets],
        "glosses": [synset.gloss for synset in synsets],
        "supersenses": [synset.supersense for synset in synsets],
        # One string or two flat arrays per column load far faster than a list per synset.
        "lemmas": ["\0".join(synset.lemmas) for synset in synsets],
        "examples": ["\0".join(synset.examples) for synset in synsets],
        "ilis": numpy.array([synset.ili for synset in synsets], "int32"),
    }
    for link in _LINKS:
        ends = [[numbers[end] for end in getattr(synset, link)] for synset in synsets]
        columns[link] = numpy.array([end for row in ends for end in row], "int32")
        columns[f"{link}_starts"] = numpy.cumsum([0, *map(len, ends)], dtype="int32")
    return columns


class Inventory:
    """An unchanging sense inventory.

    Users call `senses`, `sense` and `is_kind_of`. The layers address senses and synsets by their
    number, and a lexelt's senses have consecutive numbers, most frequent first.
    """

    def __init__(self, columns: Mapping[str, Any]):
        # Python's garbage collector soon stops visiting a tuple of strings, but never a list.
        columns = {key: tuple(x) if isinstance(x, list) else x for key, x in columns.items()}
        self._columns = columns
        self.name: str = columns["name"]
        self.sense_ids: Sequence[str] = columns["sense_ids"]
        self.sense_synsets: numpy.ndarray = columns["sense_synsets"]
        self.frequencies: numpy.ndarray = columns["frequencies"]
        self.lexelts: Sequence[str] = columns["lexelts"]
        self.lexelt_starts: numpy.ndarray = columns["lexelt_starts"]
        self.synset_ids: Sequence[str] = columns["synset_ids"]
        self.supersenses: Sequence[str] = columns["supersenses"]
        self.exceptions: Exceptions = columns["exceptions"]
        # For the user's own labels: each spelling seen in training, and its lexelts.
        self.forms: Mapping[str, Sequence[str]] = columns.get("forms", {})
        # Set if the words are another language's, on WordNet's synsets.
        self.lang: str = columns.get("lang", "")
        # Such a lexicon often lacks a word's sense, so the head also judges a word's only one.
        self.fewest_scored = 1 if self.lang else 2
        self._lexelt_numbers = {lexelt: i for i, lexelt in enumerate(self.lexelts)}

    @classmethod
    def from_rows(
        cls,
        name: str,
        synsets: Sequence[SynsetRow],
        senses: Iterable[SenseRow],
        exceptions: Exceptions,
        forms: Mapping[str, Sequence[str]] | None = None,
    ) -> "Inventory":
        """Build an inventory. Each lexelt's senses keep the order in which they come."""
        numbers = {synset.id: i for i, synset in enumerate(synsets)}
        ordered = sorted(senses, key=lambda sense: sense.lexelt)
        starts = [i for i, s in enumerate(ordered) if not i or s.lexelt != ordered[i - 1].lexelt]
        columns = {
            "version": FORMAT_VERSION,
            "name": name,
            **_sense_columns(ordered, numbers),
            "lexelts": [ordered[i].lexelt for i in starts],
            "lexelt_starts": numpy.array([*starts, len(ordered)], "int32"),
            **_synset_columns(synsets, numbers),
            "exceptions": exceptions,
            "forms": forms or {},
        }
        if not columns["ilis"].any():
            del columns["ilis"]
        return cls(columns)

    def extended(
        self,
        name: str,
        synsets: Sequence[SynsetRow],
        senses: Sequence[SenseRow],
        *,
        replace: bool = False,
        synonyms: Iterable[tuple[str, str]] = (),
        exceptions: Exceptions | None = None,
    ) -> "Inventory":
        """This inventory and more. A glossary's senses go first in their lexelts, and others last.

        replace (bool): The lexelts of `senses` lose the senses that they had.
        synonyms (Iterable[tuple[str, str]]): Synsets of this inventory, each with a further lemma.
        exceptions (Exceptions | None): Further irregular forms.
        """
        count = len(self.synset_ids)
        numbers = self.synset_numbers | {row.id: i for i, row in enumerate(synsets, count)}
        old = {**self._columns, "ilis": self.ilis}
        new = _synset_columns(synsets, numbers) | _sense_columns(senses, numbers)
        for link in _LINKS:
            new[f"{link}_starts"] = new[f"{link}_starts"][1:] + len(old[link])
        columns: dict[str, Any] = {
            key: [*old[key], *more] if isinstance(more, list) else numpy.append(old[key], more)
            for key, more in new.items()
        }
        for synset, lemma in synonyms:
            columns["lemmas"][numbers[synset]] += f"\0{lemma}"

        changed = {sense.lexelt for sense in senses}
        lexelts = sorted([*self.lexelts, *(changed - self._lexelt_numbers.keys())])
        places = {lexelt: i for i, lexelt in enumerate(lexelts)}
        sizes = numpy.diff(self.lexelt_starts)
        added = numpy.array([places[sense.lexelt] for sense in senses], "int64")
        owners = numpy.append(numpy.repeat([places[x] for x in self.lexelts], sizes), added)
        is_new = numpy.arange(len(owners)) >= len(self)
        order = numpy.lexsort((~(is_new & (columns["frequencies"] == ADDED)), owners))
        if replace:
            order = order[(is_new | ~numpy.isin(owners, added))[order]]
        for key in ("sense_synsets", "frequencies"):
            columns[key] = columns[key][order]
        irregular = {pos: dict(forms) for pos, forms in self.exceptions.items()}
        for pos, forms in (exceptions or {}).items():
            irregular[pos] = {**forms, **irregular.get(pos, {})}
        columns |= {
            "version": FORMAT_VERSION,
            "name": name,
            "sense_ids": [columns["sense_ids"][i] for i in order.tolist()],
            "lexelts": lexelts,
            "lexelt_starts": owners[order].searchsorted(range(len(lexelts) + 1)).astype("int32"),
            "exceptions": irregular,
        }
        return Inventory(columns | ({"lang": self.lang} if self.lang else {}))

    def translated(
        self,
        name: str,
        lang: str,
        senses: Sequence[tuple[str, str, int, int]],
        lemmas: Iterable[tuple[int, Sequence[str]]],
        glosses: Iterable[tuple[int, str]],
    ) -> "Inventory":
        """These synsets with other words. One that gets no lemmas or no gloss keeps its own.

        senses: The id, lexelt, synset's number and frequency of each, sorted by lexelt.
        """
        ids, lexelts, synsets, counts = zip(*senses, strict=True) if senses else [()] * 4
        starts = [i for i, lexelt in enumerate(lexelts) if not i or lexelt != lexelts[i - 1]]
        columns = {key: list(self._columns[key]) for key in ("lemmas", "glosses")}
        for synset, own in lemmas:
            columns["lemmas"][synset] = "\0".join(own)
        for synset, gloss in glosses:
            columns["glosses"][synset] = gloss
        words = {
            "sense_ids": list(ids),
            "sense_synsets": numpy.array(synsets, "int32"),
            "frequencies": numpy.array(counts, "int32"),
            "lexelts": [lexelts[i] for i in starts],
            "lexelt_starts": numpy.array([*starts, len(ids)], "int32"),
            "examples": [""] * len(self.synset_ids),
            "exceptions": {},
        }
        described = {"name": name, "lang": lang, "ilis": self.ilis}
        return Inventory({**self._columns, **columns, **words, **described})

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A lemma's senses, most frequent first, in one part of speech or in all."""
        lexelts = [make_lexelt(lemma, letter) for letter in ([pos] if pos else (*POS, None))]
        return [self._sense(i) for lexelt in lexelts for i in self.candidates(lexelt)]

    def sense(self, sense_id: str) -> Sense:
        """The sense with this id."""
        if sense_id not in self:
            raise WSDError(f"{sense_id!r} is not a sense of {self.name}. Check its spelling.")
        return self._sense(self.sense_numbers[sense_id])

    def is_kind_of(self, synset: str, ancestor: str) -> bool:
        """Whether `synset` is `ancestor`, or lies below it through hypernyms and instances."""
        for name in (synset, ancestor):
            if name not in self.synset_numbers:
                raise WSDError(f"{name!r} is not a synset of {self.name}. Use a Sense's `synset`.")
        return self.synset_numbers[ancestor] in self.above(self.synset_numbers[synset])

    def above(self, synset: int) -> set[int]:
        """A synset's number, and those of all that it is a kind of."""
        reached, frontier = set(), {synset}
        while frontier:
            reached |= frontier
            frontier = {i for node in frontier for i in self.linked("hypernyms", node)} - reached
        return reached

    def __contains__(self, sense_id: str) -> bool:
        return sense_id in self.sense_numbers

    def __len__(self) -> int:
        return len(self.sense_ids)

    @cached_property
    def sense_numbers(self) -> dict[str, int]:
        return {sense_id: i for i, sense_id in enumerate(self.sense_ids)}

    @cached_property
    def synset_numbers(self) -> dict[str, int]:
        return {synset_id: i for i, synset_id in enumerate(self.synset_ids)}

    def has_lexelt(self, lexelt: str) -> bool:
        return lexelt in self._lexelt_numbers

    def candidates(self, lexelt: str) -> range:
        """The numbers of a lexelt's senses. There are none if the lexelt is unknown."""
        i = self._lexelt_numbers.get(lexelt)
        start = self.lexelt_starts.item
        return range(0) if i is None else range(start(i), start(i + 1))

    def lexelt_for(self, sense_id: str, given: str) -> str:
        """The lexelt of a gold sense. The user's own labels can recur, so `given` comes first."""
        if any(self.sense_ids[i] == sense_id for i in self.candidates(given)):
            return given
        return self.lexelt_of(self.sense_numbers[sense_id])

    def lexelt_of(self, sense: int) -> str:
        return self.lexelts[int(self.lexelt_starts.searchsorted(numpy.int32(sense), "right")) - 1]

    def ambiguous_synsets(self) -> numpy.ndarray:
        """The numbers of the synsets that the head may have to score."""
        sizes = numpy.diff(self.lexelt_starts)
        return numpy.unique(self.sense_synsets[numpy.repeat(sizes >= self.fewest_scored, sizes)])

    def linked(self, link: str, synset: int) -> list[int]:
        start, end = self._columns[f"{link}_starts"][synset : synset + 2]
        return self._columns[link][start:end].tolist()

    def lemmas(self, synset: int) -> list[str]:
        return self._columns["lemmas"][synset].split("\0")

    def gloss(self, synset: int) -> str:
        return self._columns["glosses"][synset]

    @cached_property
    def ilis(self) -> numpy.ndarray:
        """Each synset's number in the interlingual index, or 0."""
        if "ilis" in self._columns:
            return self._columns["ilis"]
        # An inventory that extends WordNet is named after it, and starts with its synsets.
        known = wordnet_ilis()[: len(self.synset_ids) * self.name.startswith(WORDNET)]
        return numpy.pad(known, (0, len(self.synset_ids) - len(known)))

    def ili(self, synset: int) -> int:
        return int(self.ilis[synset])

    def synset_row(self, i: int) -> SynsetRow:
        columns = self._columns
        return SynsetRow(
            id=self.synset_ids[i],
            lemmas=self.lemmas(i),
            gloss=self.gloss(i),
            supersense=self.supersenses[i],
            hypernyms=[self.synset_ids[j] for j in self.linked("hypernyms", i)],
            related=[self.synset_ids[j] for j in self.linked("related", i)],
            examples=[example for example in columns["examples"][i].split("\0") if example],
            ili=self.ili(i),
        )

    def synset_rows(self) -> list[SynsetRow]:
        return [self.synset_row(i) for i in range(len(self.synset_ids))]

    def sense_rows(self) -> Iterator[SenseRow]:
        for lexelt in self.lexelts:
            for i in self.candidates(lexelt):
                synset = self.synset_ids[self.sense_synsets[i]]
                yield SenseRow(self.sense_ids[i], lexelt, synset, int(self.frequencies[i]))

    def definition(self, synset: int) -> str:
        """The text that stands for a synset: "lemmas: gloss (first hypernym)"."""
        kinds = [self.lemmas(i)[0] for i in self.linked("hypernyms", synset)[:1]]
        text = f"{', '.join(self.lemmas(synset))}: {self.gloss(synset)}"
        return "".join([text, *(f" ({kind})" for kind in kinds)]).replace("_", " ")

    def find_synsets(
        self, among: numpy.ndarray, other: "Inventory", wanted: numpy.ndarray
    ) -> numpy.ndarray:
        """For each `wanted` synset of `other`, the place in `among` of the same one here, or -1.

        The same one has its interlingual id, or else its definition.
        """
        by_ili = {ili: place for place, ili in enumerate(self.ilis[among].tolist()) if ili}
        places = numpy.array([by_ili.get(ili, -1) for ili in other.ilis[wanted].tolist()], "int64")
        unclaimed = numpy.setdiff1d(numpy.arange(len(among)), places).tolist()
        by_text = {self.definition(among[place]): place for place in unclaimed}
        for i in numpy.flatnonzero(places < 0):
            places[i] = by_text.get(other.definition(wanted[i]), -1)
        return places

    def _sense(self, i: int) -> Sense:
        row = self.synset_row(self.sense_synsets[i])
        lemma, pos = split_lexelt(self.lexelt_of(i))
        return Sense(
            id=self.sense_ids[i],
            lemma=lemma,
            pos=pos,
            synset=row.id,
            lemmas=tuple(row.lemmas),
            gloss=row.gloss,
            supersense=row.supersense,
            hypernyms=tuple(row.hypernyms),
            examples=tuple(row.examples),
            offset=offset_of(row.ili),
            ili=f"i{row.ili}" if row.ili else "",
        )

    @cached_property
    def _bytes(self) -> bytes:
        return lzma.compress(srsly.msgpack_dumps(self._columns), preset=4)

    def to_bytes(self) -> bytes:
        return self._bytes

    @classmethod
    def from_bytes(cls, data: bytes) -> "Inventory":
        try:
            columns = srsly.msgpack_loads(lzma.decompress(data))
        except lzma.LZMAError as error:
            raise WSDError("The inventory file is damaged. Install or copy it again.") from error
        if columns["version"] > FORMAT_VERSION:
            raise WSDError(f"The inventory has format {columns['version']}. Upgrade spacy-wsd.")
        inventory = cls(columns)
        inventory._bytes = data
        return inventory

    @classmethod
    def from_disk(cls, path: Path) -> "Inventory":
        if not path.is_file():
            raise WSDError(f"The inventory {path} is missing. Run the workflow's convert step.")
        return cls.from_bytes(path.read_bytes())
