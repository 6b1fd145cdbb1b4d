"""Sentences as lists of labelled Words, which can be rewritten and then made into Docs."""

from collections.abc import Callable

from spacy.tokens import Doc

from ...corpora.documents import Word
from ...lexicon.inventory import Inventory
from ...targets.target import NON_TARGETS_KEY, SENSES_KEY, tagged_targets

Sentence = list[Word]
OTHER_LABEL = "other"


def senses_where(inventory: Inventory, lexelt: str, test: Callable[[int], bool]) -> list[str]:
    return [inventory.sense_ids[i] for i in inventory.candidates(lexelt) if test(i)]


def is_proper(inventory: Inventory, sense: int) -> bool:
    """Whether the inventory spells the sense's lemma only with a capital."""
    lemma = inventory.lexelt_of(sense)[:-2]
    return lemma not in inventory.lemmas(inventory.sense_synsets[sense])


def labelled_sentences(doc: Doc) -> list[Sentence]:
    """The sentences of a reference Doc, with its gold senses and non-targets."""
    starts: dict[int, tuple[int, Word]] = {}
    for span in doc.spans.get(NON_TARGETS_KEY, ()):
        starts[span.start] = span.end, Word(span.text, non_target=span.label_)
    for target in tagged_targets(doc.spans[SENSES_KEY]):
        for start, end in target.parts:
            starts[start] = end, Word(doc[start:end].text, target.id, target.lexelt, target.senses)
    sentences = []
    for sentence in doc.sents:
        words, i = [], sentence.start
        while i < sentence.end:
            end, word = starts.get(i) or (i + 1, Word(doc[i].text))
            word.glued = i > sentence.start and not doc[i - 1].whitespace_
            words.append(word)
            i = end
        sentences.append(words)
    return sentences
