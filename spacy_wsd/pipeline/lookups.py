"""From a Doc's senses to the lexicon around them."""

from contextlib import suppress
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..errors import WSDError
from ..lexicon.wn_lexicon import open_lexicon
from ..pretrained import shipped_inventory
from .annotations import sense_keys, viewed_spans
from .meanings import inventories_of, missing_inventory, report_unknown

if TYPE_CHECKING:
    import wn
    from nltk.corpus.reader.wordnet import Lemma


def _is_kind_of(group: SpanGroup, sense: str, synset: str) -> bool:
    for inventory in inventories_of(group):
        if sense in inventory:
            known = synset in inventory.synset_numbers
            return known and inventory.is_kind_of(inventory.sense(sense).synset, synset)
    report_unknown(group, sense)
    return False


def _require_synset(doc: Doc, spans_key: str | None, synset: str) -> None:
    """A misspelt synset is an error even in an empty Doc."""
    groups = [doc.spans[key] for key in sense_keys(doc, spans_key)]
    firsts = [next(inventories_of(group), None) for group in groups]
    if None in firsts:
        raise missing_inventory(groups[firsts.index(None)])
    if not any(synset in i.synset_numbers for group in groups for i in inventories_of(group)):
        inventory = next(filter(None, firsts), None) or shipped_inventory()
        inventory.is_kind_of(synset, synset)


def kinds_of(doc: Doc, synset: str, *, spans_key: str | None = None) -> list[Span]:
    """Every mention of `synset` or of anything below it, as in `kinds_of(doc, "animal.n.01")`.

    spans_key (str | None): One component's group. The default is what the tokens show.
    """
    spans = viewed_spans(doc, spans_key)
    _require_synset(doc, spans_key, synset)
    return [span for view, span in spans if _is_kind_of(view.group, span.label_, synset)]


def _sense_id(sense: Token | Span | str) -> str:
    return sense if isinstance(sense, str) else sense._.sense


def to_nltk(sense: Token | Span | str) -> "Lemma | None":
    """nltk's Lemma for a WordNet 3.0 sense, or None for a token that has no sense."""
    from nltk.corpus import wordnet
    from nltk.corpus.reader.wordnet import WordNetError

    if not (key := _sense_id(sense)):
        return None
    try:
        return wordnet.lemma_from_key(key)
    except LookupError as error:
        raise WSDError('nltk has no WordNet here. Run nltk.download("wordnet").') from error
    except (WordNetError, ValueError) as error:
        raise WSDError(f"{key!r} is not a sense key of nltk's WordNet.") from error


def _find_key(wordnet: "wn.Wordnet", key: str) -> "wn.Sense | None":
    import wn
    from wn.compat.sensekey import escape

    # Open English WordNet's ids end in the escaped key, and its editions escape differently.
    escaped = dict.fromkeys(escape(key, flavor) for flavor in ("oewn", "oewn-v2"))
    ids = [f"{lexicon.id}-{ending}" for lexicon in wordnet.lexicons() for ending in escaped]
    for sense_id in (key, *ids):
        with suppress(wn.Error):
            return wordnet.sense(sense_id)
    for found in wordnet.senses(key.partition("%")[0].replace("_", " ")):
        # omw-en has the key as metadata.
        if found.metadata().get("identifier") == key or found.id.partition("-")[2] in escaped:
            return found
    return None


def to_wn(
    sense: Token | Span | str, lexicon: "str | wn.Wordnet" = "omw-en:1.4"
) -> "wn.Sense | None":
    """wn's Sense in a `wn.Wordnet` or a named lexicon, or None for a token that has no sense."""
    wordnet = open_lexicon(lexicon)
    if not (key := _sense_id(sense)):
        return None
    if (found := _find_key(wordnet, key)) is None:
        raise WSDError(f"The wn lexicon has no sense {key!r}. Name the one that it comes from.")
    return found
