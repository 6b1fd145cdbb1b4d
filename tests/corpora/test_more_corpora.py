import gzip

import pytest
import srsly

from spacy_wsd import WSDError
from spacy_wsd.corpora.glosstag import read_tagged_glosses
from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.corpora.multilingual import read_multilingual
from spacy_wsd.corpora.pmb import read_pmb
from spacy_wsd.pretrained import shipped_inventory


def tagged(doc):
    return [([doc[i].text for i in t.tokens], t.lexelt, t.senses) for t in gold_targets(doc)]


def test_tagged_glosses_with_a_split_expression(tmp_path, inventory):
    bank, give_up = (inventory.senses(lemma)[0].id for lemma in ("bank", "give up"))
    xml = f"""<wordnet><synset><gloss desc="wsd"><def>
    <cf coll="a" id="1"><glob coll="a" id="c"><id sk="{give_up}"/></glob>give</cf>
    <wf id="2"><id sk="purposefully_ignored%0:00:00::"/>a</wf><wf id="3"><id sk="{bank}"/>bank</wf>
    <cf coll="a" id="4">up</cf><wf id="5">;</wf></def>
    <ex><wf id="6"><id sk="{bank}"/>bank</wf></ex></gloss></synset></wordnet>"""
    (tmp_path / "verb.xml.gz").write_bytes(gzip.compress(xml.encode()))
    (doc,) = read_tagged_glosses(tmp_path / "verb.xml.gz", inventory)
    assert doc.text.strip() == "give a bank up"
    assert tagged(doc) == [
        (["give", "up"], "give_up.v", (give_up,)),
        (["bank"], "bank.n", (bank,)),
    ]


def test_the_multilingual_task_keeps_its_development_part_apart(tmp_path):
    target = {"i": 1, "lemma": "Banco", "pos": "n", "gold": ["08420278-n"], "id": "t"}
    lines = [
        {"doc": d, "words": ["El", "banco", "."], "targets": [target]} for d in ("d003", "d004")
    ]
    srsly.write_jsonl(path := tmp_path / "es.jsonl", [*lines, lines[1] | {"targets": []}])
    (development,), (test,) = (read_multilingual(path, part) for part in (True, False))
    assert (development.text, test.text) == ("El banco.", "El banco. El banco.")
    assert tagged(test) == [(["banco"], "banco.n", ("08420278-n",))]
    path.write_text('{"doc": "d004"}')
    with pytest.raises(WSDError, match=r"es\.jsonl is not"):
        list(read_multilingual(path, False))


def pmb_line(word, lemma, synset):
    return "\t".join([word, word, lemma, "CON", "n", synset, "[]"])


def test_the_meaning_bank_tags_only_words_that_have_the_synset(tmp_path):
    words = [("She", "female", "female.n.02"), ("purchased", "purchase", "buy.v.01")]
    words += [("hot~dogs", "hot~dog", "hotdog.n.02"), ("bats", "bat", "bat.n.99"), (".", ".", "O")]
    lines = ["# raw sent = x", *(pmb_line(*word) for word in words), "", pmb_line("Oh", "oh", "O")]
    (path := tmp_path / "train.conll").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    (doc,) = read_pmb(path, shipped_inventory())
    assert doc.text.strip() == "She purchased hot dogs bats."
    assert tagged(doc) == [
        (["purchased"], "purchase.v", ("purchase%2:40:00::",)),
        (["hot", "dogs"], "hot_dog.n", ("hot_dog%1:13:02::",)),
    ]
    path.write_text("# x\nbank\tbank\n")
    with pytest.raises(WSDError, match=r"train\.conll, line 2: 2 columns"):
        list(read_pmb(path, shipped_inventory()))
