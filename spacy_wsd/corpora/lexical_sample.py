"""Senseval-2, Senseval-3 and SemEval-2007 Task 5 as Docs: one for each instance."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..errors import WSDError
from ..lexicon.lexelts import parse_lexelt, split_lexelt
from ..targets.target import OWN_LABELS
from .chinese import make_chinese_doc, segment
from .documents import Word, make_doc
from .keys import Key, full_id, read_key, unpadded
from .senseval import PARAGRAPH, Instance, declared_encoding, read_instances

_SENTENCIZER = Sentencizer()
_HAN = re.compile("[\u4e00-\u9fff]")
_CHINESE_STOPS = ("\u3002", "\uff01", "\uff1f")


def is_later_head(target_id: str) -> bool:
    """A key has one line for an instance with several heads, and a scorer counts it once."""
    return bool(re.search(r"#\d+$", target_id))


def keys_nearby(path: Path) -> list[Path]:
    nearby = [*path.parent.glob("*key"), *path.resolve().parent.parent.glob("key/*.key")]
    return sorted(filter(Path.is_file, nearby))


def _key_for(path: Path, instances: list[Instance], key_path: Path | None) -> Key:
    """The named key, or the one nearby with the same ids. Each edition names its keys otherwise."""
    ids = {unpadded(instance.id) for instance in instances}
    own_ids = {unpadded(full_id(found.item, found.id)): unpadded(found.id) for found in instances}
    problem = f"The gold key of {path} is missing. Put it beside it, or name it with --key."
    for candidate in [key_path] if key_path else keys_nearby(path):
        try:
            lines = read_key(candidate, encoding=declared_encoding(path))
        except WSDError as error:  # A later one may be the right one.
            problem = str(error)
            continue
        key = {own_ids.get(unpadded(i), unpadded(i)): senses for i, senses in lines.items()}
        if key.keys() == ids:
            return key
        odd = min(ids ^ key.keys())
        problem = (
            f"{candidate} does not match {path}: only one of them has {odd!r}. "
            "Name the key that came with the corpus, with --key."
        )
    raise WSDError(problem)


def _english(instance: Instance, senses: Sequence[str]) -> Doc:
    lexelt = parse_lexelt(f"{instance.phrase}.v" if instance.phrase else instance.item)
    paragraphs: list[list[Word]] = [[]]
    heads = 0
    for text, tag in instance.context:
        if tag in ("head", "sat"):
            heads += tag == "head"
            name = instance.id if heads <= 1 else f"{instance.id}#{heads}"
            paragraphs[-1].append(Word(text, name, lexelt, senses))
        else:
            rest, *new = ([*map(Word, part.split())] for part in text.split(PARAGRAPH))
            paragraphs[-1] += rest
            paragraphs += new
    doc = make_doc(paragraphs, OWN_LABELS)
    for i, starts in enumerate(_SENTENCIZER.predict([doc])[0]):
        if starts:
            doc[i].is_sent_start = True
    return doc


def _chinese(instance: Instance, senses: Sequence[str], lemmas: set[str]) -> Doc:
    sentences: list[list[Word]] = [[]]
    words = instance.words
    for text, tag in instance.context:
        text = "".join(text.split())
        if tag == "head":
            parts = [Word(text, instance.id, parse_lexelt(instance.item), senses)]
            words = words[1:]
        else:
            parts = segment(text, words, lemmas)
            words = words[len(parts) - 1 :]
        for part in parts:
            sentences[-1].append(part)
            if part.text in _CHINESE_STOPS:
                sentences.append([])
    return make_chinese_doc(sentences)


def read_lexical_sample(path: Path, key_path: Path | None, gold: bool = True) -> Iterator[Doc]:
    """Without `gold`, the targets are marked and have no senses.

    A phrasal verb is a lexelt of its own. An instance's later heads have ids that end in #2 and on.
    """
    instances = read_instances(path)
    keyed = gold and (key_path or not all(instance.answers for instance in instances))
    key = _key_for(path, instances, key_path) if keyed else {}
    lemmas = {split_lexelt(instance.item)[0] for instance in instances}
    for instance in instances:
        senses = tuple(key.get(unpadded(instance.id), instance.answers)) if gold else ()
        if _HAN.search(instance.item):
            yield _chinese(instance, senses, lemmas)
        else:
            yield _english(instance, senses)
