"""The languages that `xx` covers, and where each one's words come from."""

from typing import NamedTuple

from ...errors import WSDError

MULTILINGUAL = "xx"  # The model, and spaCy's code for no language in particular.


class Wordnet(NamedTuple):
    file: str  # In the Open Multilingual Wordnet 1.4.
    title: str  # As the file's first line has it.
    licence: str
    shipped: bool = True  # A share-alike one is fetched on first use.


class Covered(NamedTuple):
    name: str
    wiktionary: str  # Its code there. Those lemmas are under CC BY-SA, and are fetched too.
    wordnets: tuple[Wordnet, ...] = ()


def _one(name: str, code: str, title: str, licence: str, shipped: bool = True) -> Covered:
    return Covered(name, code, (Wordnet(f"wn-data-{code}.tab", title, licence, shipped),))


_MCR, _PRINCETON = "Multilingual Central Repository", "WordNet-style"
_ITALIAN = (
    Wordnet("wn-data-ita.tab", "MultiWordNet", "CC BY 3.0"),
    Wordnet("wn-data-ita.tab", "ItalWordnet", "ODC-BY 1.0"),
)
LANGUAGES = {
    "bg": _one("Bulgarian", "bul", "BulTreeBank Wordnet (BTB-WN)", "CC BY 3.0"),
    "ca": _one("Catalan", "cat", _MCR, "CC BY 3.0"),
    "cs": Covered("Czech", "ces"),
    "da": _one("Danish", "dan", "DanNet", _PRINCETON),
    "de": Covered("German", "deu"),
    "el": _one("Greek", "ell", "Greek Wordnet", "Apache 2.0"),
    "es": _one("Spanish", "spa", _MCR, "CC BY 3.0"),
    "fi": _one("Finnish", "fin", "FinnWordNet", "CC BY 3.0"),
    "fr": _one("French", "fra", "WOLF (Wordnet Libre du Français)", "CeCILL-C", shipped=False),
    "hr": _one("Croatian", "hrv", "Croatian Wordnet", "CC BY 3.0")._replace(wiktionary="hbs"),
    "hu": Covered("Hungarian", "hun"),
    "id": _one("Indonesian", "ind", "Wordnet Bahasa", "MIT"),
    "it": Covered("Italian", "ita", _ITALIAN),
    "ja": _one("Japanese", "jpn", "Japanese Wordnet", _PRINCETON),
    "nb": _one("Norwegian Bokmål", "nob", "Norwegian Wordnet", _PRINCETON),
    "nl": _one("Dutch", "nld", "Open Dutch WordNet", "CC BY-SA 4.0", shipped=False),
    "pl": _one("Polish", "pol", "plWordNet", _PRINCETON),
    "pt": _one("Portuguese", "por", "OpenWN-PT", "CC BY-SA", shipped=False),
    "ro": _one("Romanian", "ron", "Romanian Wordnet", "CC BY-SA", shipped=False),
    "ru": Covered("Russian", "rus"),
    "sk": _one("Slovak", "slk", "Slovak WordNet", "CC BY-SA 3.0", shipped=False),
    "sl": _one("Slovene", "slv", "sloWNet", "CC BY-SA 3.0", shipped=False),
    "sv": _one("Swedish", "swe", "Swedish (SALDO)", "CC BY 3.0"),
    "zh": _one("Chinese", "cmn", "Chinese Open Wordnet", _PRINCETON),
}


def require_covered(lang: str) -> Covered:
    if lang not in LANGUAGES:
        raise WSDError(
            f"The model {MULTILINGUAL!r} has no lexicon for the language {lang!r}. It covers en, "
            f"{', '.join(LANGUAGES)}: make the pipeline with one of those, as in "
            'spacy.blank("es"). To add a language, give the component a lexicon before its first '
            "text, with use_lexicon() for one of wn's or add_senses() for a glossary."
        )
    return LANGUAGES[lang]
