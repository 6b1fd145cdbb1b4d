from html.parser import HTMLParser

import nltk
import pytest
import spacy
import wn
from miniature import LENDER

from spacy_wsd import WSDError, kinds_of, render, to_nltk, to_wn
from spacy_wsd.lexicon.wordnet import open_wordnet

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="toy" label="Toy" language="en" email="" license="MIT" version="1">
<LexicalEntry id="bank-n"><Lemma writtenForm="bank" partOfSpeech="n"/>
  <Sense id="toy-shore" synset="shore"/>
  <Sense id="toy-lender" synset="lender" dc:identifier="bank%1:14:00::"><Count>3</Count></Sense>
</LexicalEntry>
<LexicalEntry id="ox-n"><Lemma writtenForm="ox" partOfSpeech="n"/><Form writtenForm="oxen"/>
  <Sense id="toy-ox%1" synset="ox"/></LexicalEntry>
<LexicalEntry id="beast-n"><Lemma writtenForm="beast" partOfSpeech="n"/>
  <Sense id="toy-beast__1.03.00.." synset="beast"/></LexicalEntry>
<LexicalEntry id="huge-s"><Lemma writtenForm="huge" partOfSpeech="s"/>
  <Sense id="toy-huge" synset="huge"/></LexicalEntry>
<Synset id="shore" ili="" partOfSpeech="n"><Definition>a shore</Definition></Synset>
<Synset id="lender" ili="" partOfSpeech="n"><Definition>a lender</Definition></Synset>
<Synset id="ox" ili="" partOfSpeech="n" lexfile="noun.animal"><Definition>cattle</Definition>
  <SynsetRelation relType="hypernym" target="beast"/></Synset>
<Synset id="beast" ili="" partOfSpeech="n"><Definition>an animal</Definition></Synset>
<Synset id="huge" ili="" partOfSpeech="s"><Definition>very big</Definition></Synset>
</Lexicon></LexicalResource>
"""
GLOSSARY = """lemma,pos,id,definition,examples
bank,n,memory,<b>chips</b> that hold data,a bank of RAM
river,n,card,the last card dealt,
zibbet board,n,zb,a board for zibbets,
"""


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    wn.config.data_directory = folder = tmp_path_factory.mktemp("wn")
    (folder / "toy.xml").write_text(LMF)
    wn.add(folder / "toy.xml", progress_handler=None)
    return "toy:1"


@pytest.fixture
def glossary(tmp_path):
    (tmp_path / "terms.csv").write_text(GLOSSARY)
    return tmp_path / "terms.csv"


def test_added_senses_join_the_others_and_are_saved(tiny_model, glossary, tmp_path):
    nlp = spacy.load(tiny_model)
    nlp.get_pipe("bert_wsd").add_senses(glossary)
    text = "the bank by the river had zibbet boards"
    doc = nlp(text)
    assert {"memory", LENDER} < dict(doc[1]._.sense_candidates).keys()
    assert dict(doc[4]._.sense_candidates).keys() == {"card", "river%1:17:00::"}
    assert (doc[6:8]._.sense, doc[7]._.gloss) == ("zb", "a board for zibbets")
    nlp.to_disk(tmp_path / "saved")
    glossary.unlink()
    reloaded = spacy.load(tmp_path / "saved")(text)
    assert [t._.sense_candidates for t in reloaded] == [t._.sense_candidates for t in doc]


def test_added_senses_can_replace_the_others(tiny_model, glossary):
    nlp = spacy.load(tiny_model)
    nlp.get_pipe("bert_wsd").add_senses(glossary, replace=True)
    assert nlp("her bank closed.")[1]._.sense_candidates == [("memory", 1.0)]


def test_words_without_an_added_sense_keep_their_probabilities(tiny_model, tiny_nlp, glossary):
    nlp = spacy.load(tiny_model)
    nlp.get_pipe("bert_wsd").add_senses(glossary)
    before, after = (pipeline("her bank closed.") for pipeline in (tiny_nlp, nlp))
    assert after[2]._.sense_candidates == before[2]._.sense_candidates
    assert sum(dict(after[1]._.sense_candidates).values()) == pytest.approx(1, abs=1e-4)


def test_a_row_that_loses_on_its_own_example_is_named(tiny_model, tmp_path):
    rows = ["river,n,card,a card,by the river", "plan,n,scheme,a scheme,she sat on the bank ."]
    (tmp_path / "terms.csv").write_text("\n".join(["lemma,pos,id,definition,examples", *rows]))
    component = spacy.load(tiny_model).get_pipe("bert_wsd")
    with pytest.warns(UserWarning, match="line 3: scheme loses .* 'plan' is not found") as caught:
        component.add_senses(tmp_path / "terms.csv", replace=True)
    assert "card" not in str(caught[0].message)
    assert "scheme" in component.inventory


def test_the_winner_of_a_rows_example_is_named(tiny_model, tmp_path):
    """Two rows have one example, which only one of them can win."""
    rows = [f"river,n,{name},a {name},by the river" for name in ("card", "flow")]
    (tmp_path / "terms.csv").write_text("\n".join(["lemma,pos,id,definition,examples", *rows]))
    with pytest.warns(UserWarning, match=r"by the river': (card|flow) wins .* add examples"):
        spacy.load(tiny_model).get_pipe("bert_wsd").add_senses(tmp_path / "terms.csv", replace=True)


def test_the_modern_lexicon_needs_wordnet(tiny_model):
    with pytest.raises(WSDError, match=r"adds to WordNet 3\.0, and this model has WordNet 0\.1"):
        spacy.load(tiny_model, config={"components.bert_wsd.senses": "modern"})
    with pytest.raises(WSDError, match="Unknown senses 'new'"):
        spacy.blank("en").add_pipe("bert_wsd", config={"senses": "new"})


def test_the_papers_head_takes_no_glossary(train, glossary):
    with pytest.raises(WSDError, match="only the senses that it was trained on"):
        train(steps=0).get_pipe("bert_wsd").add_senses(glossary)


def test_a_wn_lexicon(tiny_model, toy):
    nlp = spacy.load(tiny_model)
    component = nlp.get_pipe("bert_wsd")
    component.use_lexicon(toy)
    doc = nlp("the bank of the oxen")
    assert dict(doc[1]._.sense_candidates).keys() == {"toy-shore", "toy-lender"}
    assert (doc[4]._.gloss, doc[4]._.supersense) == ("cattle", "noun.animal")
    assert component.inventory.senses("huge", "adj")[0].id == "toy-huge"
    assert [span.text for span in kinds_of(doc, "beast")] == ["oxen"]
    assert to_wn(doc[4], toy).synset().definition() == "cattle"
    with pytest.raises(WSDError, match="no lexicon 'other:1'"):
        component.use_lexicon("other:1")


def test_sense_keys_lead_to_wn_and_nltk_objects(tiny_nlp, toy, nltk_data, monkeypatch):
    assert to_wn(LENDER, toy).id == "toy-lender"
    assert to_wn("beast%1:03:00::", toy).synset().id == "beast"
    monkeypatch.setattr(nltk.corpus, "wordnet", open_wordnet(nltk_data))
    doc = tiny_nlp("by the river")
    assert to_nltk(doc[2]).synset().definition() == "a large stream"
    assert to_nltk(doc[0]) is to_wn(doc[0], toy) is None


def test_text_and_glosses_stay_text_in_html(tiny_model, glossary):
    nlp = spacy.load(tiny_model)
    nlp.get_pipe("bert_wsd").add_senses(glossary, replace=True)
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attrs: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(render(nlp("her bank closed. <script>alert(1)</script>"))._repr_html_())
    assert tags == {"style", "div", "span", "b"}
    assert "<b>chips</b> that hold data" in "".join(texts)
    assert "<script>alert(1)</script>" in "".join(texts)
