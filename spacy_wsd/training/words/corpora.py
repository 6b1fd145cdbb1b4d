"""The corpora of the configs that train the suggester further."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...concepts.wikipedia.dump import Dump
from ...concepts.wikipedia.wikitext import PageParser
from ...corpora.docbin import read_docs, write_docs
from ...corpora.documents import Word, blank, make_doc
from ...corpora.usage_examples import find_example
from ...errors import WSDError
from ...lexicon.inventory import Inventory
from ...targets.candidates import CandidateFinder
from ...targets.target import SENSES_KEY
from . import rewriting
from .labels import Sentence, labelled_sentences
from .rewriting import AS_QUERY, AS_SENTENCE, Rewrite, noun_phrases, pick
from .tagged import Labeller
from .written import read_written

Text = list[Sentence]

_WRITTEN = Path(__file__).with_name("written.txt")
_ARTICLES, _MORE_ARTICLES = 600, 1500
_EXAMPLES = {"expressions": 1500, "words": 3000}
_SHORT = 14  # Words in a sentence that could be a headline or a message.
_CASUAL = {rewriting.lower_case: 5, rewriting.chat: 3, rewriting.marked_up: 2}
_BRIEF: dict[Rewrite, int] = {
    rewriting.headline: 5,
    rewriting.lower_case: 3,
    rewriting.chat: 2,
    rewriting.shouted: 1,
}


def _short_texts(sentences: Sequence[Sentence], count: int, random: Random) -> Iterator[Text]:
    """Headlines and messages from short sentences, and as many queries from noun phrases."""
    short = [sentence for sentence in sentences if 3 < len(sentence) <= _SHORT]
    phrases = [phrase for sentence in sentences for phrase in noun_phrases(sentence)]
    for sources, rewrites in ((short, _BRIEF), (phrases, AS_QUERY)):
        for sentence in random.sample(sources, min(count, len(sources))):
            yield [pick(rewrites, sentence, random)]


def _casual(text: Text, random: Random) -> Text:
    """A text that one writer has typed, with their habits throughout."""
    (rewrite,) = random.choices(list(_CASUAL), list(_CASUAL.values()))
    return [rewrite(sentence, random) for sentence in text]


def rewritten_semcor(docs: Sequence[Doc], random: Random) -> Iterator[Text]:
    texts = [labelled_sentences(doc) for doc in docs]
    for text in texts[::8]:
        for start in range(0, len(text), 4):
            yield _casual(text[start : start + 4], random)
    yield from _short_texts([sentence for text in texts for sentence in text], 900, random)


def _paragraphs(path: Path, random: Random) -> Iterator[str]:
    """A paragraph of prose from each article."""
    dump = Dump(path)
    parse = PageParser(dump.site)
    for page in (page for page in dump.pages() if 2000 < len(page.wikitext) < 12_000):
        lines = (" ".join(line.split()) for line in parse(page).text.splitlines())
        if prose := [line for line in lines if re.fullmatch(r"[A-Z].{200,600}\.", line)]:
            yield random.choice(prose)


def tagged_wikipedia(path: Path, label: Labeller, random: Random) -> Iterator[Text]:
    texts = list(label(list(islice(_paragraphs(path, random), _ARTICLES))))
    for text in texts:
        yield _casual(text, random) if random.random() < 0.35 else text
    yield from _short_texts([sentence for text in texts for sentence in text], 300, random)


def tagged_examples(inventory: Inventory, label: Labeller, random: Random) -> Iterator[Text]:
    """The inventory's usage examples. The word that each shows has its own lexelt."""
    find = CandidateFinder(inventory)
    examples = [
        (synset, example)
        for synset in range(len(inventory.synset_ids))
        for example in inventory.synset_row(synset).examples
        if len(example.split()) <= _SHORT
    ]
    random.shuffle(examples)
    wanted, chosen = dict(_EXAMPLES), []
    for synset, example in examples:
        doc = blank("en").make_doc(example)
        if (target := find_example(doc, synset, inventory, find)) and len(target.parts) == 1:
            kind = "expressions" if len(target.tokens) > 1 else "words"
            if wanted[kind]:
                wanted[kind] -= 1
                chosen.append((doc, target))
        if not any(wanted.values()):
            break
    for (doc, target), text in zip(chosen, label(doc.text for doc, _ in chosen), strict=True):
        shown = doc[target.tokens[0] : target.tokens[-1] + 1]
        words = _relabel([w for sentence in text for w in sentence], shown.text, target.lexelt)
        if random.random() < 0.5:
            words = rewriting.capitalized(words, random)
        yield [pick(AS_SENTENCE, words, random)]


def _relabel(words: Sentence, text: str, lexelt: str) -> Sentence:
    for start, first in enumerate(words):
        spelled = ""
        for end in range(start, len(words)) if text.startswith(first.text) else ():
            spelled += words[end].text if words[end].glued else f" {words[end].text}"
            if spelled.strip() == text:
                return [
                    *words[:start],
                    Word(text, "", lexelt, glued=first.glued),
                    *words[end + 1 :],
                ]
    return words


def _load_tagger(name: str) -> Language:
    try:
        return spacy.load(name, exclude=["lemmatizer"])
    except OSError as error:
        raise WSDError(f"Cannot load the tagger. Run `spacy download {name}`.") from error


def write_corpora(assets: Path, corpus: Path, tagger: str = "en_core_web_sm") -> None:
    """Write corpus/words-*.spacy, from what `convert` wrote and from Wikipedia's text."""
    inventory = Inventory.from_disk(corpus / "wordnet.inventory")
    label = Labeller(_load_tagger(tagger), inventory)

    def write(name: str, docs: Iterable[Doc]) -> None:
        print(f"{name}: {write_docs(corpus / f'words-{name}.spacy', docs):,} documents")

    def write_texts(name: str, texts: Iterable[Text]) -> None:
        write(name, (make_doc(text, inventory.name) for text in texts))

    write_texts("written", ([sentence] for sentence in read_written(_WRITTEN, inventory)))
    semcor = read_docs(corpus / "semcor-train.spacy", blank("en").vocab)
    whole = [doc for doc in semcor if any(s.kb_id_[-1] == "a" for s in doc.spans[SENSES_KEY])]
    write("semcor", whole[::4])  # As it is, so that the suggester does not forget edited prose.
    write_texts("rewritten", rewritten_semcor(whole[1::2], Random(0)))
    wikipedia = assets / "wikipedia" / "enwik8"
    write_texts("wikipedia", tagged_wikipedia(wikipedia, label, Random(0)))
    more = islice(_paragraphs(wikipedia, Random(0)), _ARTICLES, _ARTICLES + _MORE_ARTICLES)
    write_texts("encyclopedia", label(more))
    write_texts("examples", tagged_examples(inventory, label, Random(0)))
