import miniature
import pytest

from spacy_wsd.corpora.masc import read_masc


@pytest.mark.parametrize(("part", "name"), [("development", "blog"), ("training", "mail")])
def test_a_part_has_its_own_documents_without_their_paths(tmp_path, inventory, part, name):
    folder = miniature.write_files(tmp_path, miniature.masc_files())
    (doc,) = read_masc(folder, inventory, part, most_words=12)
    assert [sentence.text for sentence in doc.sents] == [
        "she sat on the bank of the river .",
        "the bank gave",
    ]
    bank = doc.spans["senses"][1]
    assert (bank.start, bank.kb_id_, bank.label_) == (4, "bank.n", miniature.RIVERSIDE)
    assert bank.id_.startswith(f"masc.{name}")
    assert len(doc.spans["senses"]) == 5
