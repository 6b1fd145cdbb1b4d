"""From a model with a tiny encoder to a pipeline in another language."""

import pytest
import spacy
import srsly
from spacy.training import Example

from spacy_wsd import WSDError
from spacy_wsd.bundle.files import to_files, write_files
from spacy_wsd.corpora.docbin import write_docs
from spacy_wsd.corpora.documents import Word, make_doc
from spacy_wsd.corpora.marking import bare_copy
from spacy_wsd.training import bridging
from spacy_wsd.training.export import assemble

pytestmark = pytest.mark.slow


def test_a_bridged_model_is_packaged_in_a_language(tiny_bert, tmp_path, monkeypatch):
    words = [Word("the", non_target="other"), Word("bank", "t", "bank.n", ["bank%1:14:00::"])]
    reference = make_doc([words] * 3, "WordNet 3.0")
    nlp = spacy.blank("en")
    model = {"encoder": {"name": tiny_bert}, "head": {"@layers": "spacy-wsd.GlossHead.v1"}}
    component = nlp.add_pipe("bert_wsd", config={"pretrained": None, "model": model})
    nlp.config["initialize"]["components"]["bert_wsd"] = {"sense_table": "en"}
    nlp.initialize(lambda: [Example(bare_copy(reference, nlp.vocab), reference)])
    write_files(tmp_path / "english", to_files(component.bundle))
    write_docs(tmp_path / "corpus.spacy", [reference])
    nlp.config.to_disk(tmp_path / "config.cfg")
    (dev := tmp_path / "dev").mkdir()
    paths = [tmp_path / name for name in ("english", "corpus.spacy", "dev", "xx", "cache")]
    with pytest.raises(WSDError, match=r"no file such as es\.jsonl"):
        bridging.bridge(*paths)

    def sentence(gold):
        target = {"i": 1, "lemma": "Bank", "pos": "n", "gold": [gold], "id": gold}
        return {"doc": "d001", "words": ["die", "Bank"], "targets": [target]}

    srsly.write_jsonl(dev / "de.jsonl", map(sentence, ["08420278-n", "02828884-n", "09213565-n"]))
    monkeypatch.setattr(bridging, "_DEFINITIONS", 20)
    bridging.bridge(*paths)
    assemble(tmp_path / "xx", tmp_path / "config.cfg", tmp_path / "pipeline", lang="de")
    packaged = spacy.load(tmp_path / "pipeline")
    doc = packaged.make_doc("die Bank")
    doc[1].pos_ = "NOUN"
    assert packaged(doc)[1]._.sense in ("bank%de:08420278-n", "bank%de:02828884-n")
    assert "Open Multilingual Wordnet" in (tmp_path / "pipeline/LICENSES_SOURCES").read_text(
        "utf-8"
    )
