"""Labels from a tagger, where it and the inventory leave no doubt. They name no single sense."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Span, Token

from ...corpora.documents import Word
from ...lexicon.inventory import Inventory
from ...targets.candidates import EXPRESSION, WORD, Candidate, CandidateFinder
from ...targets.target import NAME_LABEL
from .labels import OTHER_LABEL, Sentence, is_proper, senses_where

_CONTENT = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_NO_SENSE = frozenset("IN CC TO MD PRP PRP$ POS WP WDT EX".split())
_INFLECTED = frozenset("NNS VBD VBG VBN VBZ JJR JJS".split())
_LISTED_NAMES = frozenset("GPE LOC NORP LANGUAGE DATE EVENT ORG".split())


class Labeller:
    """`tagger` is an English pipeline with Penn Treebank tags, a parser and entities."""

    def __init__(self, tagger: Language, inventory: Inventory):
        self._tagger, self._inventory = tagger, inventory
        self._find = CandidateFinder(inventory)

    def __call__(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        for doc in self._tagger.pipe(texts, batch_size=64):
            yield [self._sentence(sentence) for sentence in doc.sents]

    def _sentence(self, sentence: Span) -> Sentence:
        found = self._find([token.text for token in sentence])
        entities = {entity.start: entity for entity in sentence.ents}
        doubtful: set[int] = set()
        words, i = [], 0
        while i < len(sentence):
            token = sentence[i]
            length, word = self._name(entities.get(token.i), found[i]) or self._compound(
                sentence[i:], found[i]
            )
            if not word.lexelt and not word.non_target:
                # The tagger cannot tell whether words are an expression, so those get no label.
                for candidate in found[i]:
                    if candidate.kind != WORD and _may_be_expression(sentence[i:], candidate):
                        doubtful.update(i + offset for offset in candidate.offsets)
                word = word if i in doubtful else self._word(token, found[i])
            word.glued = i > 0 and not sentence[i - 1].whitespace_
            words.append(word)
            i += length
        return words

    def _name(self, entity: Span | None, found: Sequence[Candidate]) -> tuple[int, Word] | None:
        """A name that the inventory lists has a sense, unless it is a person's."""
        if entity is None or not entity.text[0].isupper():
            return None
        pos = "a" if entity.root.pos_ == "ADJ" else "n"
        for candidate in found if entity.label_ in _LISTED_NAMES else ():
            fits = len(candidate.offsets) == len(entity) and candidate.lexelt.endswith(f".{pos}")
            senses = self._spelled(candidate.lexelt, proper=True, people=entity.label_ == "NORP")
            if fits and senses:
                return len(entity), Word(entity.text, "", candidate.lexelt, senses)
        listed = any(c.kind != WORD and len(c.offsets) == len(entity) for c in found)
        is_name = entity.label_ == "PERSON" or (entity.label_ == "ORG" and len(entity) == 1)
        listed = listed or any(self._spelled(c.lexelt, proper=True, people=False) for c in found)
        if is_name and not listed and entity.root.pos_ == "PROPN" and entity.start:
            return len(entity), Word(entity.text, non_target=NAME_LABEL)
        return None

    def _spelled(self, lexelt: str, proper: bool, people: bool = True) -> list[str]:
        inventory = self._inventory

        def fits(sense: int) -> bool:
            is_person = inventory.supersenses[inventory.sense_synsets[sense]] == "noun.person"
            return is_proper(inventory, sense) == proper and (people or not is_person)

        return senses_where(inventory, lexelt, fits)

    @staticmethod
    def _compound(rest: Span, found: Sequence[Candidate]) -> tuple[int, Word]:
        """Words that are all joined by hyphens, and are a lemma so spelled, are that lemma."""
        for candidate in reversed(found):
            span = rest[: len(candidate.offsets)]
            alone = sum(len(other.offsets) == len(span) for other in found) == 1
            whole = " " not in span.text and rest[len(span) : len(span) + 1].text != "-"
            if candidate.kind == EXPRESSION and alone and whole and "-" in candidate.lexelt:
                return len(span), Word(span.text, "", candidate.lexelt)
        return 1, Word(rest[0].text)

    def _word(self, token: Token, found: Sequence[Candidate]) -> Word:
        if token.dep_ in ("aux", "auxpass") or (token.tag_ in _NO_SENSE and token.dep_ != "prt"):
            return Word(token.text, non_target=OTHER_LABEL)
        pos = "r" if token.dep_ == "neg" else _CONTENT.get(token.pos_)
        words = [c for c in found if c.kind == WORD]
        fitting = [c for c in words if c.lexelt.endswith(f".{pos}")]
        if len(fitting) > 1 and token.tag_ != "NNS":  # A plural may be a lemma of its own.
            fitting = [c for c in fitting if c.inflected == (token.tag_ in _INFLECTED)]
        # SemCor takes many a participle for an adjective.
        is_modifier = token.pos_ == "VERB" and token.dep_ in ("amod", "acomp", "compound")
        if len(fitting) != 1 or (is_modifier and any(c.lexelt.endswith(".a") for c in words)):
            return Word(token.text)
        lexelt = fitting[0].lexelt
        mixed = token.is_lower and self._spelled(lexelt, proper=True)
        return Word(token.text, "", lexelt, self._spelled(lexelt, proper=False) if mixed else ())


def _may_be_expression(rest: Span, candidate: Candidate) -> bool:
    """False where the parse rules it out, as for "was on" in "it was on the table"."""
    first, last = rest[0], rest[candidate.offsets[-1]]
    if candidate.lexelt.endswith(".n"):
        return last.pos_ not in ("VERB", "AUX", "DET", "PRON")
    if candidate.lexelt.endswith(".v"):
        attached = candidate.kind == EXPRESSION or (last.head == first and last.dep_ != "prep")
        return first.pos_ == "VERB" and attached
    return True
