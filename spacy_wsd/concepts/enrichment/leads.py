"""The second pass: what each page's lead sentence says about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from re import IGNORECASE, escape, search
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...encoding.definitions import embed_texts
from ...encoding.encoder import Encoder
from ...lexicon.inventory import Inventory
from ...lexicon.lexelts import make_lexelt
from ...lexicon.spelling import lookup_form
from ...pipeline.loading import load_pipeline
from ...pretrained import shipped_inventory
from ...targets.target import TARGETS_KEY
from ..shards import pack
from ..wikipedia.titles import describe, split_title

Lead = tuple[str, str]  # A title, and its page's first sentence.


def synsets_named(inventory: Inventory, name: str) -> dict[int, bool]:
    """The nouns that a title can mean, first sense first, and whether each is a proper name.

    "Hot dog" can be WordNet's hot dog, and "Hot Dog" cannot.
    """
    found = {}
    for sense in inventory.candidates(make_lexelt(name, "n")):
        synset = int(inventory.sense_synsets[sense])
        for lemma in inventory.lemmas(synset):
            if lemma[0].upper() + lemma[1:].replace("_", " ") == name:
                found[synset] = lemma[0].isupper()
    return found


def _fits(inventory: Inventory, synset: int, qualifier: str) -> bool:
    """Whether the synset's definition, or a synset above it, has the title's qualifier."""
    words = lookup_form(inventory.definition(synset)).split("_")
    words += [lemma.lower() for i in inventory.above(synset) for lemma in inventory.lemmas(i)]
    return qualifier.lower().split()[-1] in {word.strip("():,;") for word in words}


@dataclass(frozen=True)
class ReadLeads:
    encoder: tuple[str, str | None] | None  # The name and revision of the sentence encoder, if any.
    model: str | None  # The WSD model, for an English dump.

    def start(self) -> Callable[[Sequence[Lead]], bytes]:
        return _LeadReader(self)


class _LeadReader:
    def __init__(self, task: ReadLeads):
        self._model = task.model
        self._encoder = Encoder(*task.encoder) if task.encoder else None

    @cached_property
    def _nlp(self) -> Language:
        return load_pipeline(self._model or "en")

    def _marked(self, name: str, lead: str) -> Doc:
        """The lead, with the title as its one target."""
        match = search(rf"\b{escape(name)}", lead, IGNORECASE)
        doc = self._nlp.make_doc(lead if match else describe(name, lead))
        start, end = match.span() if match else (0, len(name))
        span = doc.char_span(start, end, make_lexelt(name, "n"), alignment_mode="expand")
        doc.spans[TARGETS_KEY] = [span] if span else []
        return doc

    def _synsets(self, leads: Sequence[Lead]) -> list[int]:
        inventory, synsets, asked = shipped_inventory(), [], {}
        for i, (title, lead) in enumerate(leads):
            name, qualifier = split_title(title)
            options = synsets_named(inventory, name)
            fitting = [s for s in options if not qualifier or _fits(inventory, s, qualifier)]
            synsets.append(fitting[0] if fitting else -1)
            if len(fitting) > 1:
                asked[i] = {inventory.synset_ids[s]: s for s in fitting}, self._marked(name, lead)
        docs = self._nlp.pipe(doc for _, doc in asked.values()) if asked else ()
        for (i, (allowed, _)), doc in zip(asked.items(), docs, strict=True):
            senses = [sense for sense, _ in doc.spans[TARGETS_KEY][0][0]._.sense_candidates]
            ranked = (inventory.sense(sense).synset for sense in senses if sense in inventory)
            synsets[i] = next((allowed[name] for name in ranked if name in allowed), synsets[i])
        return synsets

    def __call__(self, leads: Sequence[Lead]) -> bytes:
        shard: dict[str, Any] = {
            "synsets": self._synsets(leads) if self._model else [-1] * len(leads)
        }
        if self._encoder and leads:
            shard["vectors"] = embed_texts(self._encoder, [describe(*lead) for lead in leads])
        return pack(shard)
