import numpy
import pytest
import spacy
from miniature import LENDER, RIVERSIDE, ROW

from spacy_wsd import WSDError, define

TEXT = "she sat on the bank of the river. the bank gave her a loan. she gave the plan up."


def lemmas(ranked):
    return {sense.lemma for sense, _ in ranked}


def test_senses_come_best_first_and_agree_with_the_token(tiny_nlp):
    for token in (token for token in tiny_nlp(TEXT) if token.text == "bank"):
        ranked = define(tiny_nlp, TEXT, numpy.int64(token.idx + 2))
        assert [sense.id for sense, _ in ranked] == [name for name, _ in token._.sense_candidates]
        assert [share for _, share in ranked] == sorted((s for _, s in ranked), reverse=True)
        assert sum(share for _, share in ranked) == pytest.approx(1, abs=1e-4)
        assert {sense.id for sense, _ in ranked} == {RIVERSIDE, LENDER, ROW}


def test_a_word_that_occurs_twice(tiny_nlp):
    with pytest.warns(UserWarning, match="occurs 2 times.*: 38"):
        assert define(tiny_nlp, TEXT, "bank") == define(tiny_nlp, TEXT, 15)
    text = "Bank had a loan from the bank"
    assert define(tiny_nlp, text, "bank") == define(tiny_nlp, text, 25)


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("her BANK closed", "bank", "bank"),
        ("her banks closed", " banks ", "bank"),
        ("the riverbank and the river", "river", "river"),
        ("a loan.bank closed", "bank", "bank"),
        ("a good hot\ndog", "hot dog", "hot_dog"),
        ("Bank had a good hot dog .", "dog", "hot_dog"),
        ("her dog is by the river bank .", "dog", "dog"),
        ("she gave the plan up .", "gave", "give_up"),
        ("she gave the plan up .", "up", "give_up"),
    ],
)
def test_words_as_people_give_them(tiny_nlp, text, word, lemma):
    assert lemmas(define(tiny_nlp, text, word)) == {lemma}


@pytest.mark.parametrize("word", ["zibbet", "the", "the zibbet", "."])
def test_a_word_that_the_lexicon_lacks(tiny_nlp, word):
    assert define(tiny_nlp, "the zibbet closed.", word) == []


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("bank", "no word 'bank'.*such as 'banks'"),
        ("", "no word ''"),
        ("(", r"no word '\('"),
        (3, "No word is at character 3"),
        (-1, "No word is at character -1 of this text of 16"),
        (1.5, "word is a float"),
    ],
)
def test_a_word_that_is_not_there(tiny_nlp, word, message):
    with pytest.raises(WSDError, match=message):
        define(tiny_nlp, "her banks closed", word)


def test_filters_and_merges_change_nothing(tiny_nlp, tiny_model):
    config = {"components": {"bert_wsd": {"threshold": 1.0, "pos": ["r"]}}}
    nlp = spacy.load(tiny_model, config=config)
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "the bank"}])
    nlp.add_pipe("merge_entities", before="bert_wsd")
    for offset in 15, TEXT.rindex("gave"):
        assert define(nlp, TEXT, offset) == define(tiny_nlp, TEXT, offset) != []


def test_the_command(cli, tiny_model):
    status, out, err = cli("define", "bank", TEXT, "--model", tiny_model, "--top", 2)
    assert (status, out.count("\n"), "Note: 'bank' occurs 2 times" in err) == (0, 2, True)
    assert cli("define", 27, TEXT, "-m", tiny_model)[1] == "1.00\triver%1:17:00::\ta large stream\n"
    assert "has no sense for '27'" in cli("define", 27, f"{TEXT} 27", "-m", tiny_model)[0]
