"""A group's spans, joined with the probabilities in its attributes.

The spans are the authority. A stored prediction counts only while a span of its sense stands on its
characters, so no edit can move a probability to another word.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from .meanings import Meaning, meaning_in
from .regrouping import find_targets, mend_ids, string_of
from .views import View


class Reading(NamedTuple):
    """A target on a Doc. Its `sense` is "" where the component abstained."""

    parts: Sequence[Sequence[int]]  # Character offsets.
    lexelt: str
    sense: str
    candidates: Sequence[Sequence[Any]]
    confidence: float | None = None
    predicted: bool = True  # Otherwise it is known from its spans alone.

    @property
    def score(self) -> float | None:
        return self.candidates[0][1] if self.predicted and self.sense and self.candidates else None


NO_READING = Reading((), "", "", (), predicted=False)


class SenseView(View):
    def _interpret(self) -> None:
        self.readings: list[Reading] = []
        self.by_place: dict[int, Reading] = {}
        self.abstentions: dict[int, list[Reading]] = {}  # By token.
        self._meanings: dict[str, Meaning] = {}
        unused = self._match_predictions()
        predicted = set(self.by_place)
        self._read_other_spans(unused)
        for reading in unused.values():
            if not reading.sense:
                self.readings.append(reading)
                for i in self.tokens(reading):
                    self.abstentions.setdefault(i, []).append(reading)
        self.readings.sort(key=lambda reading: reading.parts[0][0])
        self.by_token = {
            i: found[0] if len(found) == 1 else NO_READING for i, found in self.abstentions.items()
        }
        for i, places in self.places.items():
            place = places[0] if len(places) == 1 else self.place_at(i, predicted)
            self.by_token[i] = NO_READING if place is None else self.by_place[place]

    def _match_predictions(self) -> dict[tuple[int, ...], Reading]:
        """Returns the predictions that have no span, by their first part."""
        attrs, strings = self.group.attrs, self.group.doc.vocab.strings
        free = defaultdict(list)
        for place, mention in enumerate(self.mentions):
            free[mention.start_char, mention.end_char, strings[mention.label]].append(place)
        unused = {}
        rows = zip_longest(attrs.get("readings", ()), attrs.get("confidences", ()))
        for (parts, lexelt, sense, candidates), confidence in rows:
            places = [found.pop(0) for part in parts if (found := free.get((*part, sense)))]
            extents = [self.mentions[place].extent for place in places]
            extents = extents or [tuple(part) for part in parts]
            reading = Reading(extents, lexelt, sense, candidates, confidence)
            if places:
                self._add(reading, places)
            else:
                unused[tuple(parts[0])] = reading
        return unused

    def _read_other_spans(self, unused: dict[tuple[int, ...], Reading]) -> None:
        doc = self.group.doc
        others = [place for place in range(len(self.mentions)) if place not in self.by_place]
        targets = find_targets(self.group, self.mentions, others)
        if targets:
            mend_ids(self.group, self.mentions, targets)
        for places in targets:
            first = self.mentions[places[0]]
            parts = sorted({self.mentions[place].extent for place in places})
            lexelt, sense = string_of(doc, first.kb_id), string_of(doc, first.label)
            # A word that was given another of its senses keeps the model's candidates.
            before = unused.pop(parts[0], NO_READING)
            if not any(sense == candidate for candidate, _ in before.candidates):
                before = NO_READING
            reading = Reading(parts, lexelt or before.lexelt, sense, before.candidates, None, False)
            self._add(reading, places)

    def _add(self, reading: Reading, places: Sequence[int]) -> None:
        self.readings.append(reading)
        for place in places:
            self.by_place[place] = reading

    def tokens(self, reading: Reading) -> Iterator[int]:
        for start, end in reading.parts:
            yield from self.bounds.covering(start, end)

    def meaning(self, sense: str) -> Meaning:
        if sense not in self._meanings:
            self._meanings[sense] = meaning_in(self.group, sense)
        return self._meanings[sense]
