"""Any lexicon that the wn package has, as an inventory."""

from typing import Any

from tqdm import tqdm

from ..errors import WSDError
from .interlingual import parse_ili
from .inventory import Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt

_CONTENT_POS = ("n", "v", "a", "s", "r")


def open_lexicon(lexicon: Any) -> Any:
    """A `wn.Wordnet`, from one or from a specifier such as "oewn:2024"."""
    try:
        import wn
    except ImportError as error:
        raise WSDError("This needs the wn package. Install spacy-wsd's `wn` extra.") from error
    try:
        return wn.Wordnet(lexicon) if isinstance(lexicon, str) else lexicon
    except wn.Error as error:
        raise WSDError(f"wn has no lexicon {lexicon!r}. Run wn.download() or wn.add().") from error


def _synset_row(synset: Any, known: set[str]) -> SynsetRow:
    hypernyms = {other.id for other in synset.hypernyms()}
    related = {other.id for other in synset.get_related()}
    for sense in synset.senses():
        related.update(other.synset().id for other in sense.get_related("derivation", "pertainym"))
    return SynsetRow(
        id=synset.id,
        lemmas=[str(lemma).replace(" ", "_") for lemma in synset.lemmas()],
        gloss=synset.definition() or "",
        supersense=synset.lexfile() or "",
        hypernyms=sorted(hypernyms & known),
        related=sorted(related & known - {synset.id}),
        examples=[example.strip('"') for example in synset.examples()],
        ili=parse_ili(synset.ili),
    )


def read_wn(lexicon: Any, previous: Inventory) -> Inventory:
    """Irregular forms, and tag counts for senses that have none, carry over from `previous`."""
    wordnet = open_lexicon(lexicon)
    found = [synset for synset in wordnet.synsets() if synset.pos in _CONTENT_POS]
    known = {synset.id for synset in found}
    progress = tqdm(found, desc="Reading the lexicon", unit="synset", delay=2)
    synsets = {synset.id: _synset_row(synset, known) for synset in progress}
    exceptions = {pos: dict(forms) for pos, forms in previous.exceptions.items()}
    senses = []
    for word in (word for word in wordnet.words() if word.pos in _CONTENT_POS):
        lexelt = make_lexelt(word.lemma(), word.pos)
        lemma, pos = lexelt[:-2], lexelt[-1]
        for form in word.forms()[1:]:
            forms = exceptions.setdefault(pos, {})
            forms[form.lower()] = list(dict.fromkeys([*forms.get(form.lower(), ()), lemma]))
        counts = {
            previous.synset_row(previous.sense_synsets[i]).gloss: int(previous.frequencies[i])
            for i in previous.candidates(lexelt)
        }
        for sense in word.senses():
            if synset := synsets.get(sense.synset().id):
                count = sum(sense.counts()) or max(counts.get(synset.gloss, 0), 0)
                senses.append(SenseRow(sense.id, lexelt, synset.id, count))
    name = " ".join(part.specifier() for part in wordnet.lexicons())
    if not senses:
        raise WSDError(f"The lexicon {name} has no nouns, verbs, adjectives or adverbs.")
    return Inventory.from_rows(name, list(synsets.values()), senses, exceptions)
