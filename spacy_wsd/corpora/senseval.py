"""The instances of a lexical-sample file. None of the real ones is well-formed XML."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from ..errors import WSDError
from ..files import read_text
from .keys import unpadded

PARAGRAPH = "\u2029"

# The British National Corpus's own entities and markup, which Senseval-2 kept.
_ENTITIES = {"bquo": "\u201c", "equo": "\u201d", "rehy": "-", "ins": '"', "ft": "'"}
_ENTITY = re.compile(r"&(\w+) ?;")
_BLOCK_END = re.compile(r"\[/(?:p|head|item|caption|u|quote)\]")
_MARKUP = re.compile(r"\[/?[a-z]\w*\]")


class Stretch(NamedTuple):
    text: str
    tag: str  # "head", "sat" for the rest of a phrasal verb, or "context".


@dataclass
class Instance:
    id: str
    item: str  # Its <lexelt>.
    line: int
    answers: list[str] = field(default_factory=list)
    context: list[Stretch] = field(default_factory=list)
    phrase: str = ""  # The phrasal verb that its head belongs to.
    words: list[str] = field(default_factory=list)  # The segmentation of Chinese text.


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.instances: list[Instance] = []
        self.open: list[str] = []
        self._item = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        if tag == "lexelt":
            self._item = values.get("item", "")
        elif tag == "instance":
            self.instances.append(Instance(values.get("id", ""), self._item, self.getpos()[0]))
        elif "instance" not in self.open:
            return
        elif tag == "answer" and values.get("senseid"):
            self.instances[-1].answers.append(values["senseid"])
        elif tag == "head":
            self.instances[-1].phrase = values.get("sats", "").partition(".")[0]
        elif tag == "subword" and values.get("id") == "0":
            del self.instances[-1].words[-1:]  # A compound, whose parts follow.
        if tag in ("lexelt", "instance", "context", "head", "sat", "token"):
            self.handle_endtag(tag)  # None of them nests, so this keeps `open` short.
            self.open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self.open:
            del self.open[self.open.index(tag) :]

    def handle_data(self, data: str) -> None:
        if "context" in self.open:
            self.instances[-1].context.append(Stretch(data, self.open[-1]))
        elif "token" in self.open:
            self.instances[-1].words.append(data.strip())


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def is_lexical_sample(path: Path) -> bool:
    return path.is_file() and b"<lexelt" in _opening(path)


def declared_encoding(path: Path) -> str:
    match = re.match(rb"""<\?xml[^>]*encoding=["']([\w-]+)""", _opening(path))
    name = match[1].decode().lower() if match else "utf-8"
    return "gbk" if name == "gb2312" else name  # SemEval-2007 declares the smaller of the two.


def read_instances(path: Path) -> list[Instance]:
    text = _MARKUP.sub(" ", _BLOCK_END.sub(PARAGRAPH, read_text(path, declared_encoding(path))))
    parser = _Parser()
    try:
        parser.feed(_ENTITY.sub(lambda match: _ENTITIES.get(match[1], f"&{match[1]};"), text))
    except AssertionError as error:  # How HTMLParser refuses a declaration.
        raise WSDError(f"{path}, line {parser.getpos()[0]}: {error}. Write < as &lt;.") from None
    if parser.open or not parser.instances:
        raise WSDError(f"{path} ends inside a <lexelt>, or has no <instance>. Get a whole copy.")
    ids = Counter(unpadded(instance.id) for instance in parser.instances)
    for instance in parser.instances:
        place = f"{path}, line {instance.line}"
        headed = any(part.tag == "head" and part.text.strip() for part in instance.context)
        if not (instance.id and instance.item and headed):
            raise WSDError(f"{place}: give the instance an id, a <head> and a <lexelt> around it.")
        if ids[unpadded(instance.id)] > 1:
            raise WSDError(f"{place}: the id {instance.id!r} is used twice. Give each its own.")
    return parser.instances
