"""The shipped wordnets are real. What would be fetched is a few rows, written here."""

import pytest

from spacy_wsd.lexicon.open_wordnets import inventories

FETCHED = {
    "wn-wikt-spa.tab": "# Wiktionary\tspa\n09213565-n\tspa:lemma\tribazón\n",
    "wn-wikt-cmn.tab": "# Wiktionary\tcmn\n",
    "wn-wikt-jpn.tab": "# Wiktionary\tjpn\n",
    "wn-wikt-deu.tab": (
        "# Wiktionary\tdeu\n08420278-n\tdeu:lemma\tBank\n02828884-n\tdeu:lemma\tBank\n"
        "02084071-n\tdeu:lemma\tHund\n08308497-n\tdeu:lemma\tKonferenz\n"
    ),
}


@pytest.fixture(scope="package", autouse=True)
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetched")
    for name, text in FETCHED.items():
        (folder / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inventories, "fetch_collection", lambda name: folder)
        patch.setattr(inventories, "user_cache", folder.joinpath)
        yield folder
    inventories._load.cache_clear()
