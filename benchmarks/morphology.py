"""Does every form reach its lemma? `python benchmarks/morphology.py`, over all of WordNet.

The forms come from LemmInflect's dictionary, which is independent of WordNet's exception lists and
of our rules. An expression is inflected in its last word if it is a noun, and else in its first.
Every lemma in -ize or -ization is also tried with an s, and every form in -ing without its g.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from lemminflect import getAllInflections
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

from spacy_wsd.corpora.documents import blank
from spacy_wsd.lexicon.lexelts import split_lexelt
from spacy_wsd.pretrained import shipped_inventory
from spacy_wsd.targets.features import OptionFinder
from spacy_wsd.targets.reading import Reading

UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def forms(lexelt: str) -> Iterator[tuple[str, str]]:
    """Each way to write a lexelt, after its kind."""
    lemma, pos = split_lexelt(lexelt)
    words = lemma.split("_")
    head = len(words) - 1 if pos == "n" else 0
    size = "word" if len(words) == 1 else "expression"
    yield f"{size}: lemma", " ".join(words)
    inflected = {form for tag in getAllInflections(words[head], UPOS[pos]).values() for form in tag}
    for form in sorted(inflected - {words[head]}) if size == "word" or pos in "nv" else ():
        if form.isalpha():
            text = " ".join([*words[:head], form, *words[head + 1 :]])
            yield f"{size}: inflected", text
            if pos == "v" and form.endswith("ing"):
                yield f"{size}: dropped g", text.replace(form, f"{form[:-1]}'", 1)
    if (british := re.sub(r"(?<=[a-z]{3})iz(?=e$|ation$)", "is", lemma)) != lemma:
        yield f"{size}: -ise", british.replace("_", " ") + "d" * (pos == "v" and size == "word")
    if "one's" in words[1:]:
        yield "expression: slot", " ".join(words).replace("one's", "her")


def main() -> None:
    inventory, nlp = shipped_inventory(), blank("en")
    finder = OptionFinder(inventory)

    def synsets(lexelt: str) -> set[int]:
        return {inventory.sense_synsets[i] for i in inventory.candidates(lexelt)}

    totals: Counter[str] = Counter()
    missed = defaultdict(list)
    for lexelt in inventory.lexelts:
        for kind, text in forms(lexelt):
            texts = text.split()
            if not all(word.isalpha() for word in texts) or texts[0] in TOKENIZER_EXCEPTIONS:
                doc = nlp.make_doc(text)
                texts = finder.words(Reading(doc), 0, len(doc)).texts
            totals[kind] += 1
            reached = {c.lexelt for found in finder.candidates(texts) for c in found}
            # Another lemma of the same synset will do, such as the British one, if WordNet has it.
            if lexelt not in reached and synsets(lexelt).isdisjoint(chain(*map(synsets, reached))):
                missed[kind].append(text)
    for kind, total in sorted(totals.items()):
        sample = ", ".join(missed[kind][:: len(missed[kind]) // 30 + 1])
        print(f"{kind}: {1 - len(missed[kind]) / total:.2%} of {total:,}. Missed: {sample}")


if __name__ == "__main__":
    main()
