"""Corpora whose senses are labels of their own. Their inventory is what they show."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from spacy.tokens import Doc

from ..files import digest
from ..lexicon.inventory import Inventory, SenseRow, SynsetRow
from ..lexicon.lexelts import split_lexelt
from ..lexicon.spelling import closed_form
from ..targets.target import OWN_LABELS, SENSES_KEY, tagged_targets


def has_own_labels(doc: Doc, key: str = SENSES_KEY) -> bool:
    return key in doc.spans and doc.spans[key].attrs.get("inventory") == OWN_LABELS


def inventory_of_labels(docs: Iterable[Doc], key: str = SENSES_KEY) -> Inventory:
    """Each lexelt's labels, commonest first. Several lexelts may use one label, such as "1"."""
    counts: Counter[tuple[str, str]] = Counter()
    spellings: dict[str, set[str]] = defaultdict(set)
    for doc in docs:
        for target in tagged_targets(doc.spans.get(key, ())):
            counts.update((target.lexelt, sense) for sense in target.senses)
            spellings[closed_form(split_lexelt(target.lexelt)[0].replace("_", " "))].add(
                target.lexelt
            )
            if len(target.parts) == 1:
                text = "".join(doc[i].text for i in target.tokens)
                spellings[closed_form(text)].add(target.lexelt)
    ranked = sorted(counts, key=lambda pair: (-counts[pair], pair))
    senses = [SenseRow(label, lexelt, label, counts[lexelt, label]) for lexelt, label in ranked]
    lemmas = defaultdict(list)
    for lexelt, label in ranked:
        lemmas[label].append(split_lexelt(lexelt)[0])
    synsets = [SynsetRow(label, names, "") for label, names in lemmas.items()]
    forms = {form: sorted(lexelts) for form, lexelts in sorted(spellings.items())}
    return Inventory.from_rows(f"{OWN_LABELS} {digest(senses)[:8]}", synsets, senses, {}, forms)
