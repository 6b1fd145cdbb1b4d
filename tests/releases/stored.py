"""What the fixtures in the working directory hold, and what their writers share."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin, Span

from spacy_wsd import Inventory

TEXT = "she sat on the bank of the river. her bank closed. she gave the plan up for a loan."
TARGETS = {4: "bank.n", 10: "bank.n", 11: "close.v", 20: "loan.n"}
MODELS = ("pipeline", "exported/gloss", "borrowing/gloss", "simple.bytes", "1nn.bytes")
DOCS = ("glossary.spacy", "wordnet.spacy")


def load(name):
    if name == "pipeline":
        return spacy.load(name)
    nlp = spacy.blank("en")
    config = {"model": {"encoder": {"runtime": "torch"}}}
    if name.endswith(".bytes"):
        nlp.add_pipe("bert_wsd", config=config).from_bytes(Path(name).read_bytes())
    else:
        nlp.add_pipe("bert_wsd", config=config | {"pretrained": name})
    return nlp


def answers(nlp):
    marked = nlp.make_doc(TEXT)
    marked.spans["wsd_targets"] = [Span(marked, i, i + 1, label) for i, label in TARGETS.items()]
    marked, raw = nlp(marked), nlp(TEXT)
    return {
        "marked": {str(i): dict(marked[i]._.sense_candidates) for i in TARGETS},
        "raw": [[span.start, span.kb_id_] for span in raw.spans["senses"]],
    }


def model_answers(name):
    return answers(load(name))


def doc_values(name):
    (doc,) = DocBin().from_disk(name).get_docs(spacy.blank("en").vocab)
    values = []
    for token in doc:
        names = "sense", "sense_score", "synset", "supersense", "gloss", "concept"
        row = [token._.get(name) for name in names]
        vector = token._.concept_vector
        row += [dict(token._.sense_candidates), None if vector is None else vector.tolist()]
        values.append(row)
    return values


def inventory_values():
    inventory = Inventory.from_disk(Path("mini.inventory"))
    fields = "id lemma pos synset lemmas gloss supersense hypernyms examples".split()
    senses = (sense for word in ("bank", "dog", "close") for sense in inventory.senses(word))
    return [[repr(getattr(sense, field)) for field in fields] for sense in senses]


def store_values(concepts):
    return {
        "candidates": concepts.candidates("banco", "es", "explicit"),
        "vector": concepts.vector("River", "embedded").tolist(),
        "similarity": concepts.similarity("loan", "banco", "en-es", "explicit"),
        "neighbours": [name for name, _ in concepts.neighbours("River", 3, "embedded")],
    }


def part_of(whole):
    """The synsets that the miniature Wikipedia needs."""
    words = "bank loan river water money delta dog mortgage".split()
    named = [whole.sense_synsets[i] for word in words for i in whole.candidates(f"{word}.n")]
    rows = [whole.synset_row(i) for i in sorted({j for i in named for j in whole.above(i)})]
    kept = {row.id for row in rows}
    rows = [row._replace(related=[i for i in row.related if i in kept]) for row in rows]
    senses = [sense for sense in whole.sense_rows() if sense.synset in kept]
    return Inventory.from_rows(whole.name, rows, senses, {})


def name_encoder_relatively(description):
    """A store names a local encoder by its absolute path, which a fixture cannot keep."""
    text = description.read_text().replace("\\/", "/")
    description.write_text(text.replace(f"{Path.cwd()}/", ""))
