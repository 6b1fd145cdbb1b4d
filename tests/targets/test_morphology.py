"""English forms, on a lexicon that lists none of them."""

import pytest

from spacy_wsd.lexicon.inventory import ADDED, Inventory, SenseRow, SynsetRow
from spacy_wsd.targets.candidates import CandidateFinder

LEMMAS = (
    "vlog.v tidy.v mimic.v hop.v hope.v dye.v overdraw.v sing.v want.v apologize.v "
    "flavor.n colorize.v flavour_enhancer.n fit.a soon.r mouthful.n quiz.n tornado.n formula.n "
    "long.a aid.n AIDS.n ides.n CD.n cat.n hold_one's_tongue.v pride_oneself.v runner-up.n "
    "St._Lucia.n cooperate.v son-in-law.n"
).split()
GLOSSARY = ["API.n", "pull_request.n", "DM.v", "fine-tune.v"]
IRREGULAR = {"v": {"drew": ["draw"], "held": ["hold"]}}


def lexicon(irregular):
    names = [*LEMMAS, *GLOSSARY]
    synsets = [SynsetRow(name, [name[:-2]], "a gloss") for name in names]
    senses = [SenseRow(name, name.lower(), name, ADDED * (name in GLOSSARY)) for name in names]
    return CandidateFinder(Inventory.from_rows("test", synsets, senses, irregular))


@pytest.fixture(scope="module")
def find():
    return lexicon(IRREGULAR)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("vlogged", "vlog.v"),
        ("tidied", "tidy.v"),
        ("mimicking", "mimic.v"),
        ("hoped", "hope.v"),
        ("hopped", "hop.v"),
        ("dying", ""),
        ("dyeing", "dye.v"),
        ("overdrew", "overdraw.v"),
        ("fittest", "fit.a"),
        ("sooner", "soon.r"),
        ("mouthsful", "mouthful.n"),
        ("quizzes", "quiz.n"),
        ("tornadoes", "tornado.n"),
        ("formulae", "formula.n"),
        ("apologising", "apologize.v"),
        ("flavours", "flavor.n"),
        ("colourised", "colorize.v"),
        ("flavor enhancers", "flavor.n flavour_enhancer.n"),
        ("singin\u2019", "sing.v"),
        ("vloggin", "vlog.v"),
        ("wanna", "want.v"),
        ("looong", "long.a"),
        ("AIDS", "aids.n"),
        ("CATS", "cat.n"),
        ("CDs", "cd.n"),
        ("CDS", ""),
        ("IDEs", ""),
        ("held her tongue", "hold_one's_tongue.v"),
        ("hold one 's tongue", "hold_one's_tongue.v"),
        ("prides himself", "pride_oneself.v"),
        ("runners-up", "runner-up.n"),
        ("sons - in - law", "son-in-law.n"),
        ("co - operated", "cooperate.v"),
        ("co-operated", "cooperate.v"),
        ("St Lucia", "st._lucia.n"),
        ("st . lucia", "st._lucia.n"),
        ("APIs", "api.n"),
        ("pull requests", "pull_request.n"),
        ("DMed", "dm.v"),
        ("fine - tuning", "fine-tune.v"),
    ],
)
def test_a_form_reaches_its_lemma_and_no_other(find, words, expected):
    assert [candidate.lexelt for candidate in find(words.split())[0]] == expected.split()


def test_the_owner_in_an_idioms_slot_is_no_part_of_it(find):
    (candidate,) = find("held the boy 's tongue".split())[0]
    assert (candidate.offsets, candidate.lexelt) == ((0, 3, 4), "hold_one's_tongue.v")


def test_a_lexicon_of_another_language_gets_no_english_rules():
    assert [len(found) for found in lexicon({})(["cat", "cats", "flavour"])] == [1, 0, 0]
