"""From the assets to what training reads: an inventory, `.spacy` corpora and cached features."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config, resolve_dot_names
from tqdm import tqdm

from ..corpora.docbin import write_docs
from ..corpora.formats import read_corpus
from ..corpora.glosstag import read_tagged_glosses
from ..corpora.masc import read_masc
from ..corpora.pmb import read_pmb
from ..corpora.usage_examples import first_of_rare, read_usage_examples
from ..files import atomic
from ..lexicon.inventory import Inventory
from ..lexicon.wordnet import read_wordnet
from ..pipeline.loading import use_device
from ..targets.target import SENSES_KEY, tagged_targets

_HELD_OUT_EVERY = 10
_MASC_WORDS = 300  # Of each document. That is enough to calibrate on, and covers every genre.
_MASC_TRAINING_WORDS = 2000  # Or else a few long documents would be most of it.


def _without_counts_of(inventory: Inventory, docs: Iterable[Doc]) -> Inventory:
    """WordNet's tag counts and sense order come from SemCor, so they give held-out senses away."""
    targets = (target for doc in docs for target in tagged_targets(doc.spans[SENSES_KEY]))
    counts = Counter(sense for target in targets for sense in target.senses)
    senses = [
        sense._replace(frequency=max(0, sense.frequency - counts[sense.id]))
        for sense in inventory.sense_rows()
    ]
    senses.sort(key=lambda sense: -sense.frequency)
    return Inventory.from_rows(
        inventory.name, inventory.synset_rows(), senses, inventory.exceptions
    )


def convert(assets: Path, corpus: Path) -> None:
    """Write the inventory, the training corpora, and the development and test sets."""

    def write(name: str, docs: Iterable[Doc]) -> None:
        print(f"{name}: {write_docs(corpus / f'{name}.spacy', docs):,} documents")

    print("Reading WordNet")
    inventory = read_wordnet(assets / "nltk_data")
    semcor = list(tqdm(read_corpus(assets / "semcor", inventory), desc="SemCor", unit="doc"))
    # Half of SemCor's documents have only their verbs tagged. Those are never held out.
    whole = [doc for doc in semcor if any(s.kb_id_[-1] == "a" for s in doc.spans[SENSES_KEY])]
    held_out = whole[::_HELD_OUT_EVERY]
    write("semcor-train", (doc for doc in semcor if doc not in held_out))
    write("semcor-heldout", held_out)
    write("semcor-dense", (doc for doc in whole if doc not in held_out))
    examples = list(tqdm(read_usage_examples(inventory), desc="Examples", unit="doc"))
    write("examples", examples)
    write("examples-rare", first_of_rare(examples, inventory))
    if paths := sorted((assets / "glosstag").glob("*.xml*")):
        write("glosses", (doc for path in paths for doc in read_tagged_glosses(path, inventory)))
    if paths := sorted((assets / "pmb").glob("*.conll")):
        write("pmb", (doc for path in paths for doc in read_pmb(path, inventory)))
    for path in sorted((assets / "evaluation").glob("*.data.xml")):
        write(path.name.removesuffix(".data.xml"), read_corpus(path, inventory))
    if (assets / "masc").is_dir():
        write("masc-dev", read_masc(assets / "masc", inventory, "development", _MASC_WORDS))
        write("masc-train", read_masc(assets / "masc", inventory, "training", _MASC_TRAINING_WORDS))
    for name, senses in (
        ("wordnet", inventory),
        ("heldout", _without_counts_of(inventory, held_out)),
    ):
        with atomic(corpus / f"{name}.inventory") as scratch:
            scratch.write_bytes(senses.to_bytes())


def encode(config: Path, gpu_id: int = -1) -> None:
    """Fill the feature cache for a config's corpora. An interrupted run goes on where it was."""
    use_device(gpu_id)
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    for corpus in resolve_dot_names(nlp.config.interpolate(), ["corpora.dev", "corpora.train"]):
        corpus.encode(nlp)
