"""The shipped multilingual model."""

import pytest
import spacy
import srsly
import wn
from spacy.tokens import Doc, DocBin, Span

import spacy_wsd
from spacy_wsd import WSDError, kinds_of
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.lexicon.languages.blank import blank_pipeline

pytestmark = pytest.mark.slow

LENDER = "depository_financial_institution.n.01"
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="uk" label="Sample" language="uk" email="" license="MIT" version="1">
<LexicalEntry id="uk-kliuch"><Lemma writtenForm="ключ" partOfSpeech="n"/>
<Sense id="uk-key" synset="uk-1"/><Sense id="uk-spring" synset="uk-2"/></LexicalEntry>
<LexicalEntry id="uk-varenyk"><Lemma writtenForm="вареник" partOfSpeech="n"/>
<Sense id="uk-dumpling" synset="uk-3"/></LexicalEntry>
<Synset id="uk-1" ili="{key}" partOfSpeech="n"/><Synset id="uk-2" ili="{spring}" partOfSpeech="n"/>
<Synset id="uk-3" ili="" partOfSpeech="n"><Definition>страва з тіста</Definition></Synset>
</Lexicon></LexicalResource>"""


@pytest.fixture(scope="module", autouse=True)
def one_encoder():
    """Loading XLM-R takes seconds, so this file's pipelines share it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("tokenizer", "runtime"):
            load, kept = vars(Encoder)[name].func, []

            def shared(encoder, load=load, kept=kept):
                kept[:] = kept or [load(encoder)]
                return kept[0]

            patch.setattr(Encoder, name, property(shared))
        yield


def pipeline(lang, **config):
    nlp = blank_pipeline(lang)
    nlp.add_pipe("bert_wsd", config=config)
    return nlp


@pytest.fixture(scope="module")
def es():
    return pipeline("es")


def synsets(doc):
    return {span.text: span._.synset for span in doc.spans["senses"]}


def test_the_context_chooses_among_a_words_concepts(es):
    texts = ["El banco me concedió un préstamo.", "Nos sentamos en un banco del parque."]
    assert [synsets(doc)["banco"] for doc in es.pipe(texts)] == [LENDER, "bench.n.01"]
    (best, _), *_ = spacy_wsd.define(es, texts[0], "banco")
    assert (best.id, best.offset) == ("banco%es:08420278-n", "08420278-n")


def test_function_words_and_people_get_no_sense_and_expressions_do(es):
    doc = es("La señora Rosa Blanco compra materias primas para los perros.")
    found = synsets(doc)
    assert not found.keys() & {"La", "Rosa", "Blanco", "para", "los"}
    assert found["materias primas"] == "raw_material.n.01"
    assert [span.text for span in kinds_of(doc, "animal.n.01")] == ["perros"]
    assert all(0 < span._.sense_confidence < span._.sense_score for span in doc.spans["senses"])


def test_an_adverb_of_several_words_needs_a_common_concept(es):
    found = synsets(es("De repente se sentó en un banco."))
    assert {"De repente", "banco"} <= found.keys()


def test_a_pipelines_own_lemmas_and_tags_count(es):
    def lexelt(tag, lemma):
        doc = Doc(es.vocab, ["La", "cuenta"], pos=["DET", tag], lemmas=["el", lemma])
        return es(doc).spans["senses"][0].kb_id_

    assert (lexelt("NOUN", "cuenta"), lexelt("VERB", "contar")) == ("cuenta.n", "contar.v")


def test_marked_targets_need_no_exact_lemma(es):
    doc = es.make_doc("Los perros y los gatos")
    doc.spans["wsd_targets"] = [Span(doc, 1, 2), Span(doc, 4, 5, "gatos.n")]
    assert [span.kb_id_ for span in es(doc).spans["senses"]] == ["perro.n", "gato.n"]


def test_odd_texts_and_batches(es):
    texts = ["", " \n", "¿?", "-", "perro " * 400, "https://example.com/perro el perro"]
    alone = [[token._.sense_candidates for token in es(text)] for text in texts]
    assert [[token._.sense_candidates for token in doc] for doc in es.pipe(texts)] == alone
    assert [bool(found) for found in alone[-1]] == [False, False, True]


def test_chinese_and_japanese():
    assert synsets(pipeline("zh")("银行给了他一笔贷款。"))["银行"] == LENDER
    doc = pipeline("ja")("犬が川で泳いだ。")
    assert synsets(doc) == {"犬": "dog.n.01", "川": "river.n.01", "泳い": "swim.v.01"}
    assert "い" in doc[0]._.gloss or "の" in doc[0]._.gloss


def test_a_compound_gets_its_heads_sense_with_less_confidence():
    whole, compound = (
        pipeline("de")(f"Die {x} beginnt.")[1] for x in ("Konferenz", "Klimakonferenz")
    )
    assert whole._.sense == compound._.sense == "konferenz%de:08308497-n"
    assert compound._.sense_confidence < 0.6 * whole._.sense_confidence


def test_english():
    doc = pipeline("en", pretrained="xx")("We fished from the bank of the river.")
    assert doc[4]._.sense == "bank%1:17:01::"


def test_saved_components_and_docs(es):
    text, other = "El perro duerme.", pipeline("es", pretrained=None)
    saved = es.get_pipe("bert_wsd").to_bytes(exclude=["encoder"])
    other.get_pipe("bert_wsd").from_bytes(saved)
    assert spacy_wsd.table(other(text)) == spacy_wsd.table(es(text))
    (doc,) = (
        DocBin().from_bytes(DocBin(docs=[es(text)]).to_bytes()).get_docs(spacy.blank("es").vocab)
    )
    assert (doc[1]._.synset, "can" in doc[1]._.synonyms) == ("dog.n.01", True)


def test_a_glossary_in_the_language(tmp_path):
    (tmp_path / "terms.csv").write_text(
        "lemma,pos,id,definition,examples\nrama,noun,git-rama,línea de desarrollo del código en un "
        "repositorio,Crea una rama nueva en el repositorio.|Fusiona la rama con el código.\n",
        encoding="utf-8",
    )
    nlp = pipeline("es")
    nlp.get_pipe("bert_wsd").add_senses(tmp_path / "terms.csv")
    texts = ["Sube la rama al repositorio de código.", "El pájaro canta en la rama del árbol."]
    found = [synsets(doc)["rama"] for doc in nlp.pipe(texts)]
    assert found[0] == "git-rama" != found[1]


def test_a_language_that_is_not_covered_and_the_way_to_add_it(es, tmp_path, monkeypatch):
    nlp = spacy.blank("uk")
    component = nlp.add_pipe("bert_wsd", config={"pretrained": "xx"})
    with pytest.raises(WSDError, match=r"'uk'.*de, el, es.*use_lexicon.*add_senses"):
        nlp("ключ")
    known = es.get_pipe("bert_wsd").inventory
    key, spring = (f"i{known.ili(known.synset_numbers[x])}" for x in ("key.n.01", "spring.n.03"))
    (tmp_path / "uk.xml").write_text(LMF.format(key=key, spring=spring), encoding="utf-8")
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(tmp_path / "uk.xml", progress_handler=None)
    component.use_lexicon("uk:1")
    doc = nlp("Вона відчинила двері ключем і з'їла вареник.")
    assert [(s.label_, s._.synset) for s in doc.spans["senses"]] == [
        ("uk-key", "key.n.01"),
        ("uk-dumpling", "uk-3"),
    ]


def test_the_commands_take_a_language(cli, tmp_path):
    (tmp_path / "a.txt").write_text("El perro duerme.", encoding="utf-8")
    assert (
        cli("annotate", tmp_path / "a.txt", "--lang", "ES", "--output-dir", tmp_path / "out")[0]
        == 0
    )
    (record,) = srsly.read_jsonl(next((tmp_path / "out").glob("*.jsonl")))
    assert record["senses"][0]["sense"] == "perro%es:02084071-n"
    assert "perro%es:02084071-n" in cli("define", "perro", "El perro duerme.", "--lang", "es")[1]
    assert "has no lexicon" in cli("annotate", tmp_path / "a.txt", "--lang", "uk")[0]
