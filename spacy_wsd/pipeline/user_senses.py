"""A trained model over another inventory."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy
import srsly

from ..bundle.model import Bundle
from ..encoding.definitions import summarize_texts
from ..encoding.encoder import Encoder
from ..encoding.profiles import Background, ProfileReader, SenseText, contested_senses, text_keys
from ..encoding.topics import unit
from ..errors import WSDError, require_choice
from ..files import user_cache
from ..layers.block import Array, find_rows
from ..layers.bridge import ROLE as BRIDGE
from ..layers.bridge import Bridge
from ..layers.contest import ROLE, Contest
from ..layers.gloss_head import GlossHead, quantize_rows
from ..lexicon.glossary import extend_inventory
from ..lexicon.inventory import ADDED, Inventory
from ..lexicon.modern import SENSES, is_modern, modern_inventory
from ..lexicon.open_wordnets.inventories import on_wordnet
from ..lexicon.wn_lexicon import read_wn
from ..pretrained import FOLDER, shipped_inventory
from .language import translated
from .ready import encoder_identity, look_up, shipped_stores, table_rows

if TYPE_CHECKING:
    import wn

WEIGHTS_FILE = FOLDER / "contest.json"  # By the encoder's name.
OTHER_ENCODERS = "other"

_TWIN_LIKENESS = 0.7


def own_encoder(bundle: Bundle, encoder: Encoder | None) -> Encoder:
    """The component's encoder. One that listens to a transformer has none, and loads its twin."""
    if encoder is None or encoder.name is None:
        encoder = Encoder()
    encoder.follow(bundle.encoder)
    encoder.adapt(bundle.adapters)
    return encoder


def _gloss_head(bundle: Bundle) -> GlossHead:
    head = bundle.blocks["head"]
    if not isinstance(head, GlossHead):
        raise WSDError(
            f"The head {head.name} knows only the senses that it was trained on. "
            "Use a model with a gloss head, such as 'en'."
        )
    return head


def _read_profiles(
    bundle: Bundle, inventory: Inventory, senses: Array, encoder: Encoder
) -> dict[str, Array]:
    """Only senses that neither the model nor the package has a profile of are read."""
    stores = shipped_stores(encoder_identity(bundle))
    if ROLE in bundle.blocks:
        stores.append(bundle.blocks[ROLE].arrays)
    reader = ProfileReader(inventory, encoder, user_cache("profiles"))
    if stores:
        background = Background(*stores[-1]["background"])
    else:  # A lexicon of another language has no sentences to measure it on.
        english = ProfileReader(shipped_inventory(), encoder, user_cache("profiles"))
        background = (english if inventory.lang else reader).background()
    texts = [SenseText.of(inventory, sense) for sense in senses]
    keys = text_keys(texts)
    profiles = numpy.zeros((len(keys), 2, len(background.last_mean)), "int8")
    if len(missing := look_up(stores, keys, profiles=profiles)):
        profiles[missing] = reader.profiles([texts[i] for i in missing], background)
    background_rows = numpy.array(background)
    return {"senses": senses, "keys": keys, "profiles": profiles, "background": background_rows}


def _bridged_rows(
    bundle: Bundle, encoder: Encoder, inventory: Inventory, synsets: Array
) -> tuple[Array, Array]:
    """The table's own sentence encoder reads only English, so the model's reads these."""
    bridge = bundle.blocks[BRIDGE]
    assert isinstance(bridge, Bridge)
    vectors = summarize_texts(encoder, [inventory.definition(i) for i in synsets])
    return quantize_rows(bridge.apply("definitions", vectors))


def _find_heirs(head: GlossHead, inventory: Inventory, senses: Array, profiles: Array) -> Array:
    """For each sense, its place in its lexelt, or that of a glossary's sense that says the same.

    Users list senses that the inventory has already, and then want their own id.
    """
    rows = head.arrays["table"][find_rows(head.arrays["synsets"], inventory.sense_synsets[senses])]
    vectors = numpy.hstack([unit(rows.astype("float32")), unit(profiles[:, 0].astype("float32"))])
    heirs = []
    for _, group in groupby(range(len(senses)), key=lambda i: inventory.lexelt_of(senses[i])):
        places = list(group)
        is_listed = inventory.frequencies[senses[places]] == ADDED
        likeness = vectors[places] @ vectors[places].T / 2 * numpy.outer(~is_listed, is_listed)
        numpy.fill_diagonal(likeness, _TWIN_LIKENESS)
        heirs += likeness.argmax(axis=1).tolist()
    return numpy.array(heirs, "int32")


def with_inventory(bundle: Bundle, inventory: Inventory, encoder: Encoder | None = None) -> Bundle:
    """The result takes over the head of `bundle`, which is of no use afterwards.

    encoder (Encoder | None): The component's own.
    """
    head, senses = _gloss_head(bundle), contested_senses(inventory)
    blocks = {role: block for role, block in bundle.blocks.items() if role != ROLE}
    arrays = {}
    if len(senses):  # This can fail, so it comes before the head changes.
        arrays = _read_profiles(bundle, inventory, senses, own_encoder(bundle, encoder))
    new_rows = partial(table_rows, head)
    if inventory.lang:
        new_rows = partial(_bridged_rows, bundle, own_encoder(bundle, encoder))
    head.change_inventory(bundle.inventory, inventory, new_rows)
    if arrays:
        weights = srsly.read_json(WEIGHTS_FILE)
        blocks[ROLE] = Contest(weights.get(bundle.encoder["name"], weights[OTHER_ENCODERS]))
        heirs = _find_heirs(head, inventory, senses, arrays["profiles"])
        blocks[ROLE].load_state({**arrays, "heirs": heirs})
    return replace(bundle, blocks=blocks, inventory=inventory)


def with_glossary(
    bundle: Bundle, glossary: Path, replace: bool, encoder: Encoder | None = None
) -> Bundle:
    return with_inventory(bundle, extend_inventory(bundle.inventory, glossary, replace), encoder)


def with_senses(bundle: Bundle, senses: str, encoder: Encoder | None = None) -> Bundle:
    """The model with the component's setting `senses`. One that was saved modern stays so."""
    require_choice("senses", senses, SENSES)
    if senses == "wordnet" or is_modern(bundle.inventory):
        return bundle
    _gloss_head(bundle)
    return with_inventory(bundle, modern_inventory(bundle.inventory), encoder)


def with_lexicon(
    bundle: Bundle, lexicon: "wn.Wordnet | str", encoder: Encoder | None = None
) -> Bundle:
    _gloss_head(bundle)  # Reading a lexicon takes minutes, so refuse first.
    inventory = read_wn(lexicon, bundle.inventory)
    if bundle.inventory.lang:
        inventory = on_wordnet(inventory, bundle.inventory.lang)
        bundle = translated(bundle, inventory)
    return with_inventory(bundle, inventory, encoder)
