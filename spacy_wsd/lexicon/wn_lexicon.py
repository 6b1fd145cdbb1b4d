"""Any lexicon that the wn package has, as an inventory."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tqdm import tqdm

from ..errors import WSDError
from .interlingual import parse_ili
from .inventory import Inventory, SenseRow, SynsetRow
from .lexelts import make_lexelt, split_lexelt

if TYPE_CHECKING:
    import wn

_CONTENT_POS = ("n", "v", "a", "s", "r")
_HYPERNYMS = ("hypernym", "instance_hypernym")


def open_lexicon(lexicon: "wn.Wordnet | str") -> "wn.Wordnet":
    """A `wn.Wordnet`, from one or from a specifier such as "oewn:2024"."""
    try:
        import wn
    except ImportError as error:
        raise WSDError("This needs the wn package. Install spacy-wsd's `wn` extra.") from error
    try:
        return wn.Wordnet(lexicon) if isinstance(lexicon, str) else lexicon
    except wn.Error as error:
        raise WSDError(f"wn has no lexicon {lexicon!r}. Run wn.download() or wn.add().") from error


class _Member(NamedTuple):
    """A sense, and what its entry says. Each question to wn is a query, so none is asked twice."""

    lemma: str
    lexelt: str
    tags: int
    related: Sequence[str]  # Sense ids.


def _read_words(
    words: Iterable["wn.Word"], exceptions: dict[str, dict[str, Sequence[str]]]
) -> dict[str, _Member]:
    """Each sense by its id. The words' other forms are added to `exceptions`."""
    members = {}
    for word in words:
        written, *others = word.forms()
        lexelt = make_lexelt(written, word.pos)
        lemma, pos = split_lexelt(lexelt)
        for form in map(str.lower, others):
            forms = exceptions.setdefault(pos, {})
            forms[form] = list(dict.fromkeys([*forms.get(form, ()), lemma]))
        for sense in word.senses():
            related = [other.id for other in sense.get_related("derivation", "pertainym")]
            tags = sum(sense.counts())
            members[sense.id] = _Member(written.replace(" ", "_"), lexelt, tags, related)
    return members


def _read_synsets(
    synsets: Iterable["wn.Synset"], members: Mapping[str, _Member]
) -> tuple[list[SynsetRow], dict[str, SynsetRow]]:
    """The synsets, and the synset of each sense."""
    read = {}
    for synset in synsets:
        senses = [sense.id for sense in synset.senses() if sense.id in members]
        links = {kind: {end.id for end in ends} for kind, ends in synset.relations().items()}
        row = SynsetRow(
            id=synset.id,
            lemmas=[members[sense].lemma for sense in senses],
            gloss=(synset.definition() or "").strip(),
            supersense=synset.lexfile() or "",
            hypernyms=[end for kind in _HYPERNYMS for end in links.get(kind, ())],
            related=[end for ends in links.values() for end in ends],
            examples=[example.strip('"') for example in synset.examples()],
            ili=parse_ili(synset.ili),
        )
        read[synset.id] = row, senses
    homes = {sense: row.id for row, senses in read.values() for sense in senses}
    rows = {}
    for row, senses in read.values():
        derived = [homes.get(end, "") for sense in senses for end in members[sense].related]
        rows[row.id] = row._replace(
            hypernyms=sorted(end for end in row.hypernyms if end in read),
            related=sorted({end for end in (*row.related, *derived) if end in read} - {row.id}),
        )
    return list(rows.values()), {sense: rows[home] for sense, home in homes.items()}


def sense_key(sense_id: str, flavor: str = "oewn") -> str:
    """The key that an id of Open English WordNet spells. From 2025 its flavor is "oewn-v2"."""
    from wn.compat.sensekey import unescape

    return unescape(sense_id.partition("-")[2], flavor)


def find_forerunner(previous: Inventory, sense: str, lexelt: str, synset: SynsetRow) -> int | None:
    """The number of the same sense in `previous`: by its key, interlingual id or definition."""
    candidates = previous.candidates(lexelt)
    for i in candidates:
        if synset.ili and previous.ili(previous.sense_synsets[i]) == synset.ili:
            return i
    keys = {sense_key(sense), sense_key(sense, "oewn-v2")}
    for i in candidates:
        if (
            previous.sense_ids[i] in keys
            or previous.gloss(previous.sense_synsets[i]) == synset.gloss
        ):
            return i
    return None


def read_wn(lexicon: "wn.Wordnet | str", previous: Inventory) -> Inventory:
    """Irregular forms, the senses' order and their missing tag counts come from `previous`."""
    wordnet = open_lexicon(lexicon)
    name = " ".join(part.specifier() for part in wordnet.lexicons())
    words = [word for word in wordnet.words() if word.pos in _CONTENT_POS]
    found = [synset for synset in wordnet.synsets() if synset.pos in _CONTENT_POS]
    exceptions = {pos: dict(forms) for pos, forms in previous.exceptions.items()}
    members = _read_words(tqdm(words, f"Words of {name}", unit="word", delay=2), exceptions)
    synsets, homes = _read_synsets(tqdm(found, "Synsets", unit="synset", delay=2), members)
    ranked = []
    for sense, (lemma, lexelt, tags, _) in members.items():
        if sense in homes:
            old = find_forerunner(previous, sense, lexelt, homes[sense])
            count = tags or (0 if old is None else max(int(previous.frequencies[old]), 0))
            # A lexicon has an entry for each spelling, and may list "Man" before "man".
            rank = -count, len(previous) if old is None else old, not lemma.islower()
            ranked.append((rank, SenseRow(sense, lexelt, homes[sense].id, count)))
    if not ranked:
        raise WSDError(f"The lexicon {name} has no nouns, verbs, adjectives or adverbs.")
    ranked.sort(key=lambda pair: pair[0])
    return Inventory.from_rows(name, synsets, [row for _, row in ranked], exceptions)
