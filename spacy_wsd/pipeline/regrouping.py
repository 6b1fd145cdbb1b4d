"""Which spans of a group make one target, also where spaCy has lost or repeated their ids.

`Doc.from_docs` keeps each Doc's ids, so that they repeat, and JSON has none. Both drop the
group's attributes, by which such a group is known.
"""

import re
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, SpanGroup

from ..targets.target import SENSES_KEY
from .anchoring import Mention, realign

_AUTOMATIC_ID = re.compile(r"((.*:)?t\d+\+*)?")


def automatic_id(key: str, first_token: int) -> str:
    """The id of a target that came without one. It tells the spans of two components apart."""
    return f"t{first_token}" if key == SENSES_KEY else f"{key}:t{first_token}"


def string_of(doc: Doc, code: int) -> str:
    """A span's `id` and `kb_id` may be numbers that stand for no string."""
    try:
        return doc.vocab.strings[code]
    except KeyError:
        return ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _continues(doc: Doc, parts: Sequence[Mention], mention: Mention) -> bool:
    """Whether a span is the next part of a target that has its id and its sense."""
    words, *earlier = (_words(doc[m.start : m.end].text) for m in (mention, *parts))
    if words in earlier:
        return False
    lexelt = string_of(doc, mention.kb_id)
    if lexelt and _AUTOMATIC_ID.fullmatch(string_of(doc, mention.id)):
        return bool(words) and set(words) <= set(_words(lexelt)[1:-1])  # "up" of give_up.v
    return bool(mention.id)


def find_targets(
    group: SpanGroup, mentions: Sequence[Mention], places: Iterable[int]
) -> list[list[int]]:
    """The spans at `places`, by target."""
    doc, intact = group.doc, "version" in group.attrs
    targets: list[list[int]] = []
    latest: dict[object, list[int]] = {}
    for place in places:
        mention = mentions[place]
        if mention.start == mention.end:
            continue
        if intact:
            keys: list[object] = [mention.id or mention.extent]
            target = latest.get(keys[0])
        else:
            # Spans of one extent are a target's several senses.
            keys = [(mention.id, mention.extent, mention.kb_id), (mention.id, mention.label)]
            target, before = map(latest.get, keys)
            if not target and before and _continues(doc, [mentions[i] for i in before], mention):
                target = before
        if not target:
            targets.append(target := [])
        target.append(place)
        latest.update(dict.fromkeys(keys, target))
    return targets


def mend_ids(group: SpanGroup, mentions: list[Mention], targets: Iterable[list[int]]) -> None:
    """Give a new id to a target that has another's, and to a split target that has none."""
    doc = group.doc
    taken, seen = {mention.id for mention in mentions}, set()
    for target in targets:
        first = mentions[target[0]]
        is_split = len({mentions[place].extent for place in target}) > 1
        if first.id in seen if first.id else is_split:
            name = automatic_id(group.name, first.start)
            while (code := doc.vocab.strings.add(name)) in taken:
                name += "+"
            taken.add(code)
            for place in target:
                mentions[place] = mentions[place]._replace(id=code)
                group[place] = mentions[place].span(doc)  # type: ignore[index]
        seen.add(first.id)


def mended_targets(doc: Doc, key: str) -> list[list[Mention]]:
    """Each target's spans. Afterwards `doc.spans[key]` has the right tokens and ids too."""
    if (group := doc.spans.get(key)) is None:
        return []
    mentions = realign(group)
    targets = find_targets(group, mentions, range(len(mentions)))
    mend_ids(group, mentions, targets)
    return [[mentions[place] for place in target] for target in targets]
