import gzip

import pytest
import srsly

from spacy_wsd import WSDError
from spacy_wsd.corpora.glosstag import read_tagged_glosses
from spacy_wsd.corpora.marking import gold_targets
from spacy_wsd.corpora.multilingual import read_multilingual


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
