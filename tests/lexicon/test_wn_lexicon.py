import pytest
import wn

from spacy_wsd.lexicon.wn_lexicon import read_wn

# In the manner of Open English WordNet: escaped keys, no counts, and an entry for each spelling.
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="open" label="Open" language="en" email="" license="MIT" version="1">
<LexicalEntry id="Bank-n"><Lemma writtenForm="Bank" partOfSpeech="n"/>
  <Sense id="open-bank__1.15.00.." synset="town"/></LexicalEntry>
<LexicalEntry id="bank-n"><Lemma writtenForm="bank" partOfSpeech="n"/>
  <Sense id="open-bank__1.10.00.." synset="memory"/>
  <Sense id="open-bank__1.14.00.." synset="lender">
    <SenseRelation relType="derivation" target="open-bank__2.40.00.."/></Sense>
  <Sense id="open-bank__1.17.09.." synset="shore"/></LexicalEntry>
<LexicalEntry id="bank-v"><Lemma writtenForm="bank" partOfSpeech="v"/>
  <Sense id="open-bank__2.40.00.." synset="save"/></LexicalEntry>
<Synset id="town" ili="" partOfSpeech="n"><Definition>a town</Definition></Synset>
<Synset id="memory" ili="in" partOfSpeech="n"><Definition>chips that hold data</Definition>
  <ILIDefinition>a set of chips that hold data</ILIDefinition></Synset>
<Synset id="lender" ili="i35545" partOfSpeech="n"><Definition>a lender</Definition></Synset>
<Synset id="shore" ili="" partOfSpeech="n"><Definition>the side of a river</Definition></Synset>
<Synset id="save" ili="" partOfSpeech="v"><Definition>save money</Definition></Synset>
</Lexicon></LexicalResource>
"""


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory, inventory):
    wn.config.data_directory = folder = tmp_path_factory.mktemp("wn")
    (folder / "open.xml").write_text(LMF)
    wn.add(folder / "open.xml", progress_handler=None)
    return read_wn("open:1", inventory)


def test_senses_keep_their_counts_by_key_or_definition_and_names_come_last(lexicon):
    senses = [(row.synset, row.frequency) for row in lexicon.sense_rows() if row.lexelt == "bank.n"]
    assert senses == [("shore", 9), ("lender", 5), ("memory", 0), ("town", 0)]


def test_synsets_have_the_lexicons_links_and_interlingual_ids(lexicon):
    assert lexicon.synset_row(lexicon.synset_numbers["lender"]).related == ["save"]
    assert [sense.ili for sense in lexicon.senses("bank", "n")] == ["", "i35545", "", ""]
