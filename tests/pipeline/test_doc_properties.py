"""Random sequences of spaCy's operations, against a model that knows only character offsets."""

import pickle
from dataclasses import dataclass, replace

from hypothesis import given, settings
from hypothesis import strategies as st
from miniature import LENDER, RIVERSIDE, ROW
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_wsd import as_doc, kinds_of, render, table
from spacy_wsd.pipeline.anchoring import AnchoredGroup

WORDS = "she gave the plan up and her dog sat by the river bank with a hot dog".split()
SENSES = {
    (1, 4): "give_up%2:40:00::",
    3: "plan%1:09:00::",
    7: "dog%1:05:00::",
    11: "river%1:17:00::",
    12: RIVERSIDE,
    (15, 16): "hot_dog%1:13:00::",
}


@dataclass(frozen=True)
class Fact:
    start: int
    end: int
    sense: str
    score: float | None


def tokens_of(doc, fact):
    return doc.char_span(fact.start, fact.end, alignment_mode="expand")


def spans_alone(doc, facts):
    """What is left where spaCy keeps a group's spans and drops its attributes."""
    spans = [tokens_of(doc, fact) for fact in facts]
    return [
        Fact(s.start_char, s.end_char, f.sense, None) for s, f in zip(spans, facts, strict=True)
    ]


def shifted(facts, by):
    return [replace(fact, start=fact.start + by, end=fact.end + by) for fact in facts]


def retokenized(doc, facts):
    if not isinstance(doc.spans["senses"], AnchoredGroup):
        assert doc[0]._.sense is not None  # A Doc that was loaded is mended by its first read.
    return doc, facts


def merge(doc, facts, a, b):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[a % len(doc) :][: 2 + b % 3])
    return retokenized(doc, facts)


def split(doc, facts, a, b):
    token = doc[a % len(doc)]
    text = token.text
    cuts = [i for i in range(1, len(text)) if " " not in text[i - 1 : i + 1]]
    if cuts:
        cut = cuts[b % len(cuts)]
        with doc.retokenize() as retokenizer:
            retokenizer.split(token, [text[:cut], text[cut:]], [(token, 0), (token, 0)])
    return retokenized(doc, facts)


def merge_and_split(doc, facts, a, b):
    """The number of tokens may stay the same."""
    return split(*merge(doc, facts, a, 0), b, a)


def docbin(doc, facts, a, b):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)), facts


def to_bytes(doc, facts, a, b):
    return Doc(doc.vocab).from_bytes(doc.to_bytes()), facts


def pickled(doc, facts, a, b):
    return pickle.loads(pickle.dumps(doc)), facts


def copied(doc, facts, a, b):
    return doc.copy(), facts


def to_json(doc, facts, a, b):
    return Doc(doc.vocab).from_json(doc.to_json()), spans_alone(doc, facts)


def twice(doc, facts, a, b):
    facts, joined = spans_alone(doc, facts), Doc.from_docs([doc, doc])
    return joined, facts + shifted(facts, joined[len(doc)].idx)


def excerpt(doc, facts, a, b):
    span = doc[a % len(doc) // 2 :][: 3 + b]
    inside = [f for f in facts if span.start_char <= f.start and f.end <= span.end_char]
    return as_doc(span), shifted(inside, -span.start_char)


def remove(doc, facts, a, b):
    if not facts:
        return doc, facts
    i = a % len(facts)
    if b % 2:
        doc.spans["senses"] = [span for j, span in enumerate(doc.spans["senses"]) if j != i]
        return doc, spans_alone(doc, facts[:i] + facts[i + 1 :])
    table(doc)  # It puts our own `del` in the place of spaCy's, which is off by one.
    del doc.spans["senses"][i]
    return doc, facts[:i] + facts[i + 1 :]


def edit(doc, facts, a, b):
    """Label a token that has no sense, with a new span or in the place of another."""
    taken = {token.i for fact in facts for token in tokens_of(doc, fact)}
    free = [i for i in range(len(doc)) if i not in taken]
    if not free:
        return doc, facts
    i = free[a % len(free)]
    span = Span(doc, i, i + 1, (LENDER, ROW)[a % 2], kb_id="bank.n")
    fact, place = Fact(span.start_char, span.end_char, span.label_, None), b % (len(facts) + 1)
    if place == len(facts):
        doc.spans["senses"].append(span)
    else:
        doc.spans["senses"][place] = span
    return doc, [*facts[:place], fact, *facts[place + 1 :]]


def check(doc, facts, a=0, b=0):
    for token in doc:
        here = [f for f in facts if f.start < token.idx + len(token) and token.idx < f.end]
        found = (token._.sense, token._.sense_score)
        if len({fact.sense for fact in here}) == 1:
            assert found in {(fact.sense, fact.score) for fact in here}
        else:
            assert found in {("", None), *((fact.sense, fact.score) for fact in here)}
        assert token._.sense_confidence == (found[1] and found[1] / 2)
        assert bool(token._.gloss) == bool(token._.sense)
    spans = [(s.start, s.end, s.label_) for s in doc.spans["senses"]]
    assert spans == [(tokens_of(doc, f).start, tokens_of(doc, f).end, f.sense) for f in facts]
    dogs = sorted(span[:2] for span in spans if span[2] == "dog%1:05:00::")
    assert sorted((span.start, span.end) for span in kinds_of(doc, "animal.n.01")) == dogs
    whole = {(f.start, f.end, f.sense, f.score) for f in facts if "give_up" not in f.sense}
    rows = [row for row in table(doc) if row["lemma"] != "give_up"]
    assert {(row["start"], row["end"], row["sense"], row["score"]) for row in rows} == whole
    assert ('<span class="target' in render(doc)) == bool(facts)
    return doc, facts


OPERATIONS = [merge, split, merge_and_split, docbin, to_bytes, pickled, copied, to_json, twice]
OPERATIONS += [excerpt, remove, edit, check]
NUMBER = st.integers(0, 20)


@settings(max_examples=150)
@given(steps=st.lists(st.tuples(st.sampled_from(OPERATIONS), NUMBER, NUMBER), max_size=8))
def test_senses_stay_on_their_characters(predict, steps):
    doc = predict(Doc(Vocab(), WORDS, [True] * len(WORDS)), SENSES)
    scores = {span.label_: 0.5 + span.start / 100 for span in reversed(list(doc.spans["senses"]))}
    facts = [
        Fact(s.start_char, s.end_char, s.label_, scores[s.label_]) for s in doc.spans["senses"]
    ]
    for operation, a, b in steps:
        doc, facts = operation(doc, facts, a, b)
    check(doc, facts)
