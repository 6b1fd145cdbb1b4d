import subprocess
import sys

import pytest
import wn

from spacy_wsd import WSDError, to_wn

# A sense key, its lemma, and how a lexicon spells the key.
SENSES = [
    ("o'clock%4:02:00::", "o'clock", 'id="keys-o-ap-clock__4.02.00.."'),  # OEWN 2024
    ("9/11%1:28:00::", "9/11", 'id="keys-9-sl-11__1.28.00.."'),
    ("a-one%5:00:00:first_class:00", "A-one", 'id="keys-a-one__5.00.00.first-sp-class.00"'),
    ("são_tomé%1:15:00::", "São Tomé", 'id="keys-são_tomé__1.15.00.."'),
    ("bird's-eye%1:20:00::", "bird's-eye", 'id="keys-bird-apos-s--eye__1.20.00.."'),  # OEWN 2025
    ("st._john%1:18:00::", "St. John", 'id="keys-1-n" dc:identifier="st._john%1:18:00::"'),  # OMW
]


def test_to_wn_finds_a_key_however_it_is_escaped(tmp_path):
    entries = "".join(
        f'<LexicalEntry id="w{i}"><Lemma writtenForm="{lemma}" partOfSpeech="n"/>'
        f'<Sense {spelling} synset="s"/></LexicalEntry>'
        for i, (_, lemma, spelling) in enumerate(SENSES)
    )
    (tmp_path / "keys.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
        '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">'
        '<Lexicon id="keys" label="Keys" language="en" email="" license="MIT" version="1">'
        f'{entries}<Synset id="s" ili="" partOfSpeech="n"/></Lexicon></LexicalResource>',
        encoding="utf-8",
    )
    before, wn.config.data_directory = wn.config._data_directory, tmp_path
    try:
        wn.add(tmp_path / "keys.xml", progress_handler=None)
        found = [to_wn(key, "keys:1").word().lemma() for key, _, _ in SENSES]
        assert found == [lemma for _, lemma, _ in SENSES]
        with pytest.raises(WSDError, match="no sense"):
            to_wn("o'clock%1:28:00::", "keys:1")
    finally:
        wn.config.data_directory = before


@pytest.mark.slow
def test_prediction_imports_neither_concepts_nor_training(tiny_model):
    script = f"""
import sys, spacy, spacy_wsd
assert spacy_wsd.table(spacy.load({tiny_model!r})("her bank closed"))
unwanted = ("spacy_wsd.concepts", "spacy_wsd.training")
print(*(name for name in sys.modules if name.startswith(unwanted)))
from spacy_wsd import *
print(Concepts.__name__, Match.__name__)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["Concepts", "Match"]
