"""The rows of the modern lexicon, and the development uses that are labelled with their ids."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_wsd.lexicon.lexelts import POS
from spacy_wsd.lexicon.spelling import lookup_form
from spacy_wsd.pretrained import FOLDER, shipped_inventory

pytestmark = pytest.mark.slow

LEXICON = FOLDER / "modern.tsv"
USES = Path(__file__).parents[2] / "benchmarks" / "data" / "modern-uses.tsv"
# Two definitions say the same when they share this much of their content words (Dice's measure).
SAME_MEANING = 0.45
NEW_IRREGULAR_FORMS = {"gaslit": ["gaslight"], "jailbroke": ["jailbreak"]}


class Row(NamedTuple):
    id: str
    lemma: str
    pos: str
    definition: str
    hypernym: str
    examples: str


class Use(NamedTuple):
    sentence: str
    word: str
    sense: str


def read(path, record):
    """The files have no quoting, so a line with too few or too many tabs fails here."""
    _title, header, *lines = path.read_text("utf8").splitlines()
    assert tuple(header.split("\t")) == record._fields
    return [record(*line.split("\t")) for line in lines]


@pytest.fixture(scope="module")
def rows():
    return read(LEXICON, Row)


@pytest.fixture(scope="module")
def uses():
    return read(USES, Use)


def examples(row):
    return row.examples.split(" | ")


def words(text):
    return re.findall("[a-z0-9]+", text.lower())


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def is_form_of(word, base, pos):
    endings = {"n": "s es", "v": "s es ed ing", "a": "er est", "r": ""}[pos].split()
    stems = (base, base + base[-1], base.removesuffix("e"), re.sub("y$", "i", base))
    irregular = shipped_inventory().exceptions[pos].get(word) or NEW_IRREGULAR_FORMS.get(word, ())
    regular = {stem + ending for stem in stems for ending in endings}
    return word == base or word in regular or base in irregular


def contains(text, lemma, pos):
    found, wanted = words(text), words(lemma)
    runs = (found[i : i + len(wanted)] for i in range(len(found) - len(wanted) + 1))
    return any(
        all(is_form_of(word, base, pos) for word, base in zip(run, wanted, strict=True))
        for run in runs
    )


def overlap(first, second):
    a, b = (
        {word.removesuffix("s") for word in words(text) if word not in STOP_WORDS}
        for text in (first, second)
    )
    return 2 * len(a & b) / (len(a) + len(b))


def wordnet_senses(row):
    """WordNet's senses of the row's lemma, written open, hyphenated or closed."""
    parts = words(row.lemma)
    spellings = {joiner.join(parts) for joiner in (" ", "-", "")}
    return [sense for lemma in spellings for sense in shipped_inventory().senses(lemma, row.pos)]


def duplicates(rows):
    """Each row's id with the WordNet synset or earlier row of its lexelt that says the same."""
    found, earlier = [], defaultdict(dict)
    for row in rows:
        siblings = earlier["".join(words(row.lemma)), row.pos]
        rivals = {sense.synset: sense.gloss for sense in wordnet_senses(row)} | siblings
        found += [
            (row.id, name)
            for name, definition in rivals.items()
            if overlap(row.definition, definition) >= SAME_MEANING
        ]
        siblings[row.id] = row.definition
    return found


@pytest.mark.parametrize(("path", "notice"), [(LEXICON, "MIT"), (USES, "model-labelled")])
def test_files_say_that_they_are_model_written_and_need_no_quoting(path, notice):
    text = path.read_text("utf8")
    title = text.partition("\n")[0]
    assert re.match(f"#.*model-written.*{notice}", title)
    assert '"' not in text


def test_ids_are_unique_and_name_their_lemma_and_part_of_speech(rows):
    assert repeated(row.id for row in rows) == []
    assert {row.pos for row in rows} <= set(POS)
    patterns = {row.id: rf"{lookup_form(row.lemma)}\.{row.pos}\.[a-z]+" for row in rows}
    assert [name for name, pattern in patterns.items() if not re.fullmatch(pattern, name)] == []


def test_definitions_are_short_and_examples_several(rows):
    assert [row.id for row in rows if not 8 <= len(row.definition.split()) <= 22] == []
    assert [row.id for row in rows if not 3 <= len(examples(row)) <= 5] == []
    assert repeated(row.definition for row in rows) == []
    assert repeated(example for row in rows for example in examples(row)) == []


def test_hypernyms_are_wordnet_synsets_of_the_same_part_of_speech(rows):
    synsets = shipped_inventory().synset_numbers
    assert [row.id for row in rows if row.hypernym not in synsets] == []
    letters = {row.id: row.hypernym.rsplit(".", 2)[1].replace("s", "a") for row in rows}
    assert [row.id for row in rows if letters[row.id] != row.pos] == []


def test_every_example_contains_its_lemma(rows):
    pairs = [(row, example) for row in rows for example in examples(row)]
    assert [text for row, text in pairs if not contains(text, row.lemma, row.pos)] == []


def test_only_whole_words_and_their_inflections_count_as_the_lemma():
    assert contains("We spun up two servers.", "spin up", "v")
    assert not contains("A spinning top stays up.", "spin up", "v")
    assert not contains("An apple a day.", "app", "n")


def test_no_row_repeats_wordnet_or_another_row(rows):
    assert duplicates(rows) == []


def test_planted_duplicates_are_found(rows):
    (cloud,) = [row for row in rows if row.id == "cloud.n.computing"]
    sky = cloud._replace(
        id="cloud.n.sky", definition="a white mass of water or ice particles, visible in the sky"
    )
    again = cloud._replace(
        id="cloud.n.again", definition="storage and software on remote servers on the internet"
    )
    assert duplicates([cloud, sky, again]) == [(sky.id, "cloud.n.02"), (again.id, cloud.id)]


def test_each_use_has_its_word_once(uses):
    counts = {use: words(use.sentence).count(use.word.lower()) for use in uses}
    assert [use for use in uses if counts[use] != 1 or use.word not in use.sentence] == []


def test_new_uses_name_a_row_of_their_word(rows, uses):
    by_id = {row.id: row for row in rows}
    new = [use for use in uses if use.sense != "wordnet"]
    assert [use for use in new if use.sense not in by_id] == []
    pairs = [(use, by_id[use.sense]) for use in new]
    assert [use for use, row in pairs if not contains(use.word, row.lemma, row.pos)] == []


def test_old_uses_are_of_words_that_have_both_kinds_of_sense(rows, uses):
    used = {use.sense for use in uses}
    contested = {
        (row.lemma.lower(), row.pos) for row in rows if row.id in used and wordnet_senses(row)
    }
    old = {use.word.lower() for use in uses if use.sense == "wordnet"}
    assert [
        word for word in old if not any(is_form_of(word, *lexelt) for lexelt in contested)
    ] == []


def test_uses_repeat_no_example_and_no_other_use(rows, uses):
    texts = [use.sentence for use in uses] + [text for row in rows for text in examples(row)]
    assert repeated(" ".join(words(text)) for text in texts) == []
