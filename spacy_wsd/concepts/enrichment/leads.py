"""Two passes over the pages' lead sentences: one with the sentence encoder, one with bert_wsd.

They are apart so that no worker holds both models.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from re import IGNORECASE, escape, search
from typing import NamedTuple

import pyarrow
from spacy.language import Language
from spacy.tokens import Doc

from ...encoding.definitions import embed_texts
from ...encoding.encoder import Encoder
from ...lexicon.lexelts import make_lexelt
from ...pipeline.loading import load_pipeline
from ...pretrained import shipped_inventory
from ...targets.target import TARGETS_KEY
from ..parquet import to_parquet
from ..wikipedia.titles import describe, split_title

_SCORES = pyarrow.list_(pyarrow.float32())


class Lead(NamedTuple):
    page: int
    title: str
    sentence: str
    synsets: Sequence[int]  # Those that the title can mean.


@dataclass(frozen=True)
class EmbedLeads:
    """Gives each page's `vector`, and as `scores` its cosines with its synsets' definitions."""

    encoder: str
    revision: str | None

    def start(self) -> Callable[[Sequence[Lead]], bytes]:
        encoder = Encoder(self.encoder, self.revision)

        def embed(leads: Sequence[Lead]) -> bytes:
            texts = [describe(lead.title, lead.sentence) for lead in leads]
            texts += [shipped_inventory().definition(i) for lead in leads for i in lead.synsets]
            vectors = embed_texts(encoder, texts).astype("float32")
            pages, definitions = vectors[: len(leads)], iter(vectors[len(leads) :])
            cosines = [
                [float(page @ next(definitions)) for _ in lead.synsets]
                for lead, page in zip(leads, pages, strict=True)
            ]
            columns = {
                "page": [lead.page for lead in leads],
                "vector": pyarrow.FixedSizeListArray.from_arrays(pages.ravel(), pages.shape[1]),
                "scores": pyarrow.array(cosines, _SCORES),
            }
            return to_parquet(pyarrow.table(columns))

        return embed


def _marked(nlp: Language, lead: Lead) -> Doc:
    """The sentence, with the title as its one target."""
    name = split_title(lead.title)[0]
    match = search(rf"\b{escape(name)}", lead.sentence, IGNORECASE)
    doc = nlp.make_doc(lead.sentence if match else describe(name, lead.sentence))
    start, end = match.span() if match else (0, len(name))
    span = doc.char_span(start, end, make_lexelt(name, "n"), alignment_mode="expand")
    doc.spans[TARGETS_KEY] = [span] if span else []
    return doc


def _probabilities(doc: Doc, synsets: Sequence[int]) -> list[float]:
    inventory = shipped_inventory()
    found = {
        int(inventory.sense_synsets[inventory.sense_numbers[sense]]): probability
        for span in doc.spans[TARGETS_KEY]
        for sense, probability in span[0]._.sense_candidates
        if sense in inventory
    }
    return [found.get(synset, 0.0) for synset in synsets]


@dataclass(frozen=True)
class DisambiguateLeads:
    """Gives as `scores` the probability of each of a page's synsets."""

    model: str

    def start(self) -> Callable[[Sequence[Lead]], bytes]:
        nlp = load_pipeline(self.model)

        def disambiguate(leads: Sequence[Lead]) -> bytes:
            docs = nlp.pipe(_marked(nlp, lead) for lead in leads)
            scores = list(map(_probabilities, docs, (lead.synsets for lead in leads)))
            pages = [lead.page for lead in leads]
            return to_parquet(
                pyarrow.table({"page": pages, "scores": pyarrow.array(scores, _SCORES)})
            )

        return disambiguate
