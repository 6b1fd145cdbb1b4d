"""What the sense ids of a span group stand for."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from spacy.tokens import SpanGroup
from spacy.vocab import Vocab

from ..errors import WSDError
from ..lexicon.interlingual import offset_of
from ..lexicon.inventory import WORDNET, Inventory
from ..lexicon.lexelts import split_lexelt
from ..lexicon.modern import modern_inventory, shipped_by_name
from ..lexicon.open_wordnets.inventories import inventory_named
from ..pretrained import shipped_inventory
from ..targets.target import OWN_LABELS


class Meaning(NamedTuple):
    synset: str = ""
    supersense: str = ""
    gloss: str = ""
    offset: str = ""
    synonyms: tuple[str, ...] = ()


_INVENTORIES: WeakValueDictionary[str, Inventory] = WeakValueDictionary()
_MEANINGS: WeakKeyDictionary[Inventory, dict[str, Meaning]] = WeakKeyDictionary()


def remember(vocab: Vocab, key: str, inventory: Inventory) -> None:
    """Note that a pipeline writes this inventory's senses to `doc.spans[key]`.

    The note is in the Vocab, which is all that still ties a Doc to its pipeline after
    `Doc.from_docs` or JSON.
    """
    _INVENTORIES[inventory.name] = inventory
    for name in (key, inventory.name):
        vocab.strings.add(f"spacy-wsd:{name}", allow_transient=False)  # type: ignore[call-arg]


def is_remembered(vocab: Vocab, key_or_inventory: str) -> bool:
    return f"spacy-wsd:{key_or_inventory}" in vocab.strings


def inventories_of(group: SpanGroup) -> Iterator[Inventory]:
    """The inventory that a group names, if it is at hand. Else its pipeline's, then ours."""
    if name := group.attrs.get("inventory"):
        inventory = _INVENTORIES.get(name) or shipped_by_name(name) or inventory_named(name)
        yield from [] if inventory is None else [inventory]
        return
    vocab = group.doc.vocab
    loaded = reversed(list(_INVENTORIES.values()))
    yield from (inventory for inventory in loaded if is_remembered(vocab, inventory.name))
    yield shipped_inventory()
    yield modern_inventory(shipped_inventory())


def missing_inventory(group: SpanGroup) -> WSDError:
    name = group.attrs["inventory"]
    return WSDError(f"This Doc's senses are from {name}. Run a pipeline that has it, here.")


def _read(inventory: Inventory, sense_id: str) -> Meaning:
    """A whole Sense, with its links and examples, would take several times as long."""
    number = inventory.sense_numbers[sense_id]
    synset = int(inventory.sense_synsets[number])
    lemmas = [] if inventory.forms else inventory.lemmas(synset)  # Own labels join no synonyms.
    own = split_lexelt(inventory.lexelt_of(number))[0] if len(lemmas) > 1 else None
    return Meaning(
        inventory.synset_ids[synset],
        inventory.supersenses[synset],
        inventory.gloss(synset),
        offset_of(inventory.ili(synset)),
        tuple(lemma for lemma in lemmas if lemma.lower() != own) if own else (),
    )


def _look_up(inventory: Inventory, sense_id: str) -> Meaning:
    known = _MEANINGS.setdefault(inventory, {})
    if sense_id not in known:
        known[sense_id] = _read(inventory, sense_id)
    return known[sense_id]


def _is_wordnets(inventory: Inventory, sense: str) -> bool:
    """An inventory that extends WordNet is named after it, and starts with its synsets."""
    if not inventory.name.startswith(WORDNET) or sense not in shipped_inventory():
        return False
    synset = inventory.sense_synsets[inventory.sense_numbers[sense]]
    return bool(synset < len(shipped_inventory().synset_ids))


def carried_meanings(inventory: Inventory, senses: Iterable[str]) -> dict[str, Any]:
    """The attributes with which a group can be read in a process that lacks its inventory."""
    if inventory.name == WORDNET:
        return {}
    others = sorted(sense for sense in set(senses) if not _is_wordnets(inventory, sense))
    found = {sense: _look_up(inventory, sense) for sense in others}
    return {
        "meanings": {sense: meaning[:3] for sense, meaning in found.items()},
        "details": {sense: meaning[3:] for sense, meaning in found.items()},
    }


def find_meaning(group: SpanGroup, sense: str) -> Meaning | None:
    attrs = group.attrs
    if attrs.get("inventory") == OWN_LABELS:
        return Meaning(sense)
    carried = attrs.get("meanings", {}).get(sense)
    if carried and sense in attrs.get("details", ()):
        offset, synonyms = attrs["details"][sense]
        return Meaning._make((*carried, offset, tuple(synonyms)))
    for inventory in inventories_of(group):
        if sense in inventory:
            return _look_up(inventory, sense)
    if attrs.get("inventory", "").startswith(WORDNET) and sense in shipped_inventory():
        return _look_up(shipped_inventory(), sense)
    return Meaning(*carried) if carried else None


def lexelt_in(group: SpanGroup, sense: str) -> str:
    """The lexelt of a span that has no `kb_id`."""
    found = (i.lexelt_for(sense, "") for i in inventories_of(group) if sense in i)
    return next(found, "")


def report_unknown(group: SpanGroup, sense: str) -> None:
    """Raise for a sense that a group's inventory lacks, and warn if the group names none."""
    if name := group.attrs.get("inventory"):
        if next(inventories_of(group), None) is None:
            raise missing_inventory(group)
        raise WSDError(f"{sense!r} is not a sense of {name}. Check its spelling.")
    warnings.warn(
        f"{sense!r} is not a sense of {WORDNET}, and doc.spans[{group.name!r}] names no other "
        "inventory, so it has no synset or gloss. JSON and Doc.from_docs drop that name: make the "
        "Doc with the Vocab of the pipeline that gave the sense, or store it in a DocBin.",
        stacklevel=2,
    )


def meaning_in(group: SpanGroup, sense: str) -> Meaning:
    found = find_meaning(group, sense) if sense else Meaning()
    if found is None:
        report_unknown(group, sense)
    return found or Meaning()
