"""Finding content words in a treebank: `python benchmarks/content_words.py en_ewt-ud-dev.conllu`.

Each sentence is given as raw text. A gold word is a noun, verb, adjective, adverb or copula whose
lemma the inventory has in that part of speech, and it is found if it gets a sense in that part of
speech. Proper nouns, numbers, particles and determiners count neither way. Nor do the words of a
predicted expression, since the treebank marks none.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import conllu
import typer
from spacy.language import Language

from spacy_wsd.lexicon.lexelts import make_lexelt, split_lexelt
from spacy_wsd.pipeline.loading import find_component, load_pipeline
from spacy_wsd.targets.target import SENSES_KEY, tagged_targets

CONTENT = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
LEFT_OUT = {"PROPN", "NUM", "PART", "DET"}


def compare(nlp: Language, sentences: list[conllu.TokenList]) -> Iterator[tuple[str, str, str]]:
    """Each word that counts, with its gold and its predicted part of speech, or "" for none."""
    inventory = find_component(nlp).inventory
    docs = nlp.pipe(sentence.metadata["text"] for sentence in sentences)
    for sentence, doc in zip(sentences, docs, strict=True):
        predicted = {}
        for target in tagged_targets(doc.spans[SENSES_KEY]):
            lemma, pos = split_lexelt(target.lexelt)
            several = len(target.tokens) > 1 and ("_" in lemma or "-" in lemma)
            for token in (doc[i] for i in target.tokens):
                characters = range(token.idx, token.idx + len(token))
                predicted.update(dict.fromkeys(characters, "expression" if several else pos))
        end = 0
        for word in (word for word in sentence if isinstance(word["id"], int)):
            start = sentence.metadata["text"].index(word["form"], end)
            end = start + len(word["form"])
            gold = "v" if word["deprel"] == "cop" else CONTENT.get(word["upos"], "")
            if gold and not inventory.candidates(make_lexelt(word["lemma"], gold)):
                continue
            if word["upos"] not in LEFT_OUT and predicted.get(start) != "expression":
                yield word["form"], gold, predicted.get(start, "")


def report(words: list[tuple[str, str, str]]) -> str:
    right = sum(gold == found for _, gold, found in words if gold)
    wanted, given = (sum(bool(word[column]) for word in words) for column in (1, 2))
    errors = Counter((gold or "-", found or "-") for _, gold, found in words if gold != found)
    commonest = ", ".join(f"{gold} as {found} {n}" for (gold, found), n in errors.most_common(8))
    return (
        f"{wanted:,} words: P {right / given:.1%}, R {right / wanted:.1%}, "
        f"F1 {2 * right / (wanted + given):.1%}\nErrors: {commonest}"
    )


def main(treebank: Path, model: str = "en") -> None:
    sentences = conllu.parse(treebank.read_text(encoding="utf-8-sig"))
    print(report(list(compare(load_pipeline(model), sentences))))


if __name__ == "__main__":
    typer.run(main)
