"""The corpora that teach the suggester today's text."""

from random import Random

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_wsd.corpora.documents import make_doc
from spacy_wsd.targets.features import NAME, OTHER
from spacy_wsd.training.gold import lesson_of
from spacy_wsd.training.words import rewriting, written
from spacy_wsd.training.words.labels import labelled_sentences
from spacy_wsd.training.words.tagged import Labeller


def labels(sentences, inventory):
    """What training reads from these sentences, by the text of each labelled token."""
    doc = make_doc(sentences, inventory.name)
    found = lesson_of(Example(doc.copy(), doc), "senses", inventory).labels
    return doc.text.strip(), {doc[i].text: getattr(x, "lexelt", x) for i, x in found.items()}


@pytest.mark.parametrize(
    ("rewrite", "text"),
    [
        (rewriting.unchanged, "Bank had a good hot dog."),
        (rewriting.lower_case, "bank had a good hot dog"),
        (rewriting.title_case, "Bank Had a Good Hot Dog"),
        (rewriting.shouted, "BANK HAD A GOOD HOT DOG."),
        (rewriting.headline, "Bank Good Hot Dog"),
    ],
)
def test_rewritten_words_keep_their_labels(reference, inventory, rewrite, text):
    sentence = rewrite(labelled_sentences(reference)[3], Random(1))
    rewritten, found = labels([sentence], inventory)
    found = {word.lower(): label for word, label in found.items() if label != OTHER}
    assert (rewritten, found) == (text, {"bank": NAME, "good": "good.a", "hot": "hot_dog.n"})


def test_a_tagger_labels_only_what_it_can_know(inventory):
    nlp = spacy.blank("en")
    doc = Doc(
        nlp.vocab,
        "It is giving Bank hot dogs and well - known plans".split(),
        [True] * 7 + [False, False, True, False],
        tags="PRP VBZ VBG NNP JJ NNS CC RB HYPH VBN NNS".split(),
        pos="PRON AUX VERB PROPN ADJ NOUN CCONJ ADV PUNCT VERB NOUN".split(),
        heads=[2, 2, 2, 2, 5, 2, 5, 9, 9, 10, 5],
        deps="nsubj aux ROOT dative amod dobj cc advmod punct amod conj".split(),
        ents=["O"] * 3 + ["B-PERSON"] + ["O"] * 7,
    )
    (sentences,) = Labeller(nlp, inventory)([doc])
    # Whether "hot dogs" is one expression is beyond it.
    content = {"giving": "give.v", "well": "well-known.a", "plans": "plan.n"}
    expected = {"It": OTHER, "is": OTHER, "and": OTHER, "Bank": NAME, **content}
    assert labels(sentences, inventory) == (doc.text, expected)


def test_written_lines_are_filled_and_labelled(inventory, tmp_path):
    path = tmp_path / "written.txt"
    path.write_text("none = the\npet = animal.n.01\n[query]\nthe {pet+s} sat/v by Bank/N\n")
    found = [labels([sentence], inventory)[1] for sentence in written.read_written(path, inventory)]
    pets = {"animals": "animal.n", "dogs": "dog.n", "mice": "mouse.n"}
    merged = {word.lower(): label for each in found for word, label in each.items()}
    assert merged == {"the": OTHER, "sat": "sit.v", "bank": NAME, **pets}
