import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd import Inventory, WSDError
from spacy_wsd.lexicon.inventory import SenseRow, SynsetRow
from spacy_wsd.lexicon.languages.blank import blank_pipeline, parse_language
from spacy_wsd.lexicon.languages.lemmatized import function_words
from spacy_wsd.lexicon.open_wordnets import inventories
from spacy_wsd.lexicon.open_wordnets.catalogue import LANGUAGES
from spacy_wsd.lexicon.open_wordnets.files import SHIPPED_FOLDER, clean_lemmas, shipped_file
from spacy_wsd.targets.lemmas import LemmaFinder, parts_of
from spacy_wsd.targets.segmentation import segment


def finder(lang, *lexelts):
    base = Inventory.from_rows("x", [SynsetRow("s", ["s"], "")], [SenseRow("s", "s.n", "s")], {})
    senses = [(lexelt, lexelt, 0, 1) for lexelt in sorted(lexelts)]
    return LemmaFinder(base.translated("x", lang, senses, [], []))


@pytest.mark.parametrize(
    ("cell", "lemmas"),
    [
        ("灿烂+的", ["灿烂"]),
        ("勉強+する", ["勉強"]),
        ("GAP!", []),
        ("estrep (os)", ["estrep"]),
        ("[se] cuta", ["cuta"]),
        ("[[niet]] [[toestaan]]", ["niet_toestaan"]),
        ("слух, мълва", ["слух", "мълва"]),
        ("Roanoke, Virginia", []),
        ("за\u0301мок", ["замок"]),
        ("chef d\u2019État", ["chef_d'État"]),
    ],
)
def test_lemmas_lose_their_notes(cell, lemmas):
    assert clean_lemmas(cell) == lemmas


def test_only_permissive_wordnets_ship_and_each_has_its_notice():
    wordnets = [wordnet for language in LANGUAGES.values() for wordnet in language.wordnets]
    shipped = {
        shipped_file(w) for w in wordnets if "SA" not in w.licence and "CeCILL" not in w.licence
    }
    notices = (SHIPPED_FOLDER / "NOTICES").read_text(encoding="utf-8")
    assert shipped == set(SHIPPED_FOLDER.glob("*.xz"))
    assert all(f"==== {path.name}" in notices for path in shipped)


def test_twenty_languages_have_function_words():
    assert len(LANGUAGES) >= 20
    assert {"es", "fr", "de", "it", "pt", "nl", "pl", "ru", "ja", "zh"} <= LANGUAGES.keys()
    assert min(len(function_words(lang)) for lang in LANGUAGES) > 40


def test_a_language_as_users_type_it():
    assert [parse_language(x) for x in ("ES", "pt-BR", "zh_CN", "no")] == ["es", "pt", "zh", "nb"]
    assert [token.text for token in blank_pipeline("ja")("犬だ")] == ["犬", "だ"]


def test_word_forms():
    spanish = finder("es", "cuenta.n", "contar.v", "año.n", "ano.n", "río.n")
    assert {match.lexelt for match in spanish.matches("Cuentas")} == {"cuenta.n", "contar.v"}
    assert spanish.matches("años") == (("año.n", 1.0),)
    assert spanish.matches("rio") == (("río.n", 0.8),)
    assert spanish.matches("cuentas", "contar") == (("contar.v", 1.0),)
    assert spanish.matches("x" * 100_000) == spanish.matches("1990") == ()


def test_any_word_of_an_expression_may_be_inflected():
    spanish = finder("es", "materia_prima.n", "fin_de_semana.n")
    assert list(spanish.expressions(parts_of("materias primas"), 0)) == [(2, "materia_prima.n")]
    assert list(spanish.expressions(parts_of("los fines de semana"), 1)) == [(3, "fin_de_semana.n")]
    assert list(spanish.expressions(parts_of("fin de"), 0)) == []


def words(text, found):
    tokens = text.split("|") if "|" in text else list(text)
    runs = segment(tokens, [True] * len(tokens), [False] * len(tokens), found)
    joined = ("".join(tokens[run.start : run.stop]) for run in runs)
    return [lexelt for word in joined for lexelt in found.listed(word)]


def test_chinese_words_whatever_the_tokens():
    chinese = finder("zh", "银行.n", "银.n", "行.v", "贷款.n", "款.n")
    for text in ("银行的贷款", "银行|的|贷款", "银|行|的|贷款"):
        assert words(text, chinese) == ["银行.n", "贷款.n"]


def test_japanese_stems_and_loanwords():
    japanese = finder("ja", "食べる.v", "泳ぐ.v", "高い.a", "パン.n", "した.n")
    assert words("パンを食べました", japanese) == ["パン.n", "食べる.v"]
    assert words("高くて泳いだ", japanese) == ["高い.a", "泳ぐ.v"]
    assert words("パンダ", japanese) == []


@given(st.lists(st.tuples(st.text("银行的贷款a", min_size=1, max_size=2), *[st.booleans()] * 2)))
def test_runs_are_in_order_and_cross_no_space(tokens):
    texts, glued, bound = ([token[i] for token in tokens] for i in range(3))
    if tokens:
        runs = segment(texts, glued, bound, finder("zh", "银行.n", "行的.n", "贷款.n"))
        places = [i for run in runs for i in run]
        assert places == sorted(set(places))
        assert all(glued[i] for run in runs for i in run[:-1])


@pytest.mark.slow
def test_a_sense_has_a_stable_id_and_wordnets_synset():
    spanish = inventories.language_inventory("es")
    (fetched,) = spanish.senses("ribazón")
    assert (fetched.id, fetched.synset) == ("ribazón%es:09213565-n", "bank.n.01")
    assert (fetched.offset, fetched.ili) == ("09213565-n", "i85041")
    assert fetched.gloss.startswith("sloping land")
    assert "orilla" in fetched.lemmas
    assert spanish.senses("perro", "n")[0].synset == "dog.n.01"


@pytest.mark.slow
def test_with_no_network_a_language_has_what_ships(monkeypatch):
    def refuse(name):
        raise WSDError("Cannot download it.")

    monkeypatch.setattr(inventories, "fetch_collection", refuse)
    with pytest.warns(UserWarning, match="Bulgarian.*Cannot download.*fewer words"):
        bulgarian = inventories.language_inventory("bg")
    assert bulgarian.name == "Open wordnets (bg, shipped part)"
    assert bulgarian.senses("куче")[0].gloss.startswith(tuple("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШ"))
    with pytest.raises(WSDError, match="Russian lexicon needs a download"):
        inventories.language_inventory("ru")
