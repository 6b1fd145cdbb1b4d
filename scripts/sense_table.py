"""Complete the shipped sense table: `python -m scripts.sense_table`.

Training gives rows to the synsets of ambiguous English words. Other languages need them all. The
rest are estimated by a ridge regression on the trained rows, from a small sentence encoder's vector
of the definition, the neighbours' trained rows and the supersense.
"""

from pathlib import Path

import numpy
import safetensors.numpy

from spacy_wsd.bundle.files import read_bundle
from spacy_wsd.encoding.definitions import embed_definitions
from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.encoding.topics import unit
from spacy_wsd.files import atomic
from spacy_wsd.layers.block import Array, find_rows
from spacy_wsd.layers.gloss_head import GlossHead, quantize_rows
from spacy_wsd.layers.sense_features import SUPERSENSES
from spacy_wsd.lexicon.inventory import Inventory
from spacy_wsd.pipeline.ready import REST_FILE, table_identity
from spacy_wsd.training.regression import ridge

SAMPLE, CHECKED = 10_000, 500


def describe(inventory: Inventory, synsets: Array, trained: Array, rows: Array) -> Array:
    small = read_bundle("en-fast").encoder
    encoder = Encoder(small["name"], small["revision"])
    texts = [inventory.definition(i) for i in synsets]
    own = embed_definitions(encoder, texts, Path("cache/definitions"))
    around = numpy.zeros((len(synsets), rows.shape[1]), "float32")
    for i, synset in enumerate(synsets):
        places = find_rows(trained, numpy.array(inventory.linked("related", synset), "int32"))
        around[i] = unit(rows[places[places >= 0]].sum(axis=0))
    kinds = numpy.eye(len(SUPERSENSES), dtype="float32")
    kinds = kinds[[SUPERSENSES.index(inventory.supersenses[i]) for i in synsets]]
    alone = ~around.any(axis=1, keepdims=True)
    return numpy.hstack([own, around, kinds, own * alone])


def main() -> None:
    bundle = read_bundle("en")
    head, inventory = bundle.blocks["head"], bundle.inventory
    assert isinstance(head, GlossHead)
    trained = head.arrays["synsets"]
    rows = head.rows(trained)
    sample = numpy.random.default_rng(0).permutation(len(trained))[:SAMPLE]
    features, wanted = describe(inventory, trained[sample], trained, rows), rows[sample]
    weights = ridge(features[CHECKED:], wanted[CHECKED:], 0.5)
    centre = rows.mean(axis=0)
    cosines = unit(features[:CHECKED] @ weights - centre) * unit(wanted[:CHECKED] - centre)
    print(f"Cosine with trained rows that were left out: {cosines.sum(axis=1).mean():.3f}")
    rest = numpy.setdiff1d(numpy.arange(len(inventory.synset_ids), dtype="int32"), trained)
    table, scales = quantize_rows(describe(inventory, rest, trained, rows) @ weights)
    arrays = {"synsets": rest, "table": table, "table_scales": scales}
    with atomic(REST_FILE) as scratch:
        scratch.write_bytes(safetensors.numpy.save(arrays, {"identity": table_identity(head)}))


if __name__ == "__main__":
    main()
