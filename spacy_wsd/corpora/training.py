"""The corpus reader for `spacy train`. spaCy's own drops span groups when it splits a Doc."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..encoding.cache import Location, attach_location, cache_features
from ..encoding.shared import find_encoder
from ..encoding.windows import sentences
from ..errors import WSDError
from .docbin import read_docs
from .marking import bare_copy, marked_copy, reference_targets


def _excerpts(reference: Doc) -> Iterator[tuple[int, Doc]]:
    """Each sentence that has annotations, as a Doc, and where it started."""
    parts = sentences(reference)
    if len(parts) == 1:
        yield 0, reference
        return
    starts = [part.start for part in parts]
    found: dict[int, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for key, group in reference.spans.items():
        for span in group:
            found[bisect_right(starts, span.start) - 1][key].append(span)
    for i in sorted(found):
        excerpt, shift = bare_copy(parts[i], reference.vocab), starts[i]
        for key, spans in found[i].items():
            moved = [
                Span(
                    excerpt,
                    span.start - shift,
                    min(span.end - shift, len(excerpt)),
                    span.label,
                    kb_id=span.kb_id,
                    span_id=span.id,
                )
                for span in spans
            ]
            attrs = reference.spans[key].attrs
            excerpt.spans[key] = SpanGroup(excerpt, name=key, spans=moved, attrs=attrs)
        yield shift, excerpt


@dataclass
class Corpus:
    paths: list[Path]
    cache: Path | None
    by_sentence: bool
    component: str
    _loaded: dict[Path, tuple[list[Doc], list[Location]]] = field(default_factory=dict)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for path in self.paths:
            if path not in self._loaded:
                self._loaded[path] = self._references(nlp, path)
            references, locations = self._loaded[path]
            for i, reference in enumerate(references):
                for start, part in _excerpts(reference) if self.by_sentence else [(0, reference)]:
                    predicted = (bare_copy if self.by_sentence else marked_copy)(part, nlp.vocab)
                    if locations:
                        attach_location(predicted, locations[i], start)
                    yield Example(predicted, part)

    def encode(self, nlp: Language) -> None:
        """Fill the cache, and keep nothing in memory."""
        for path in self.paths:
            self._references(nlp, path)

    def _references(self, nlp: Language, path: Path) -> tuple[list[Doc], list[Location]]:
        references = [doc for doc in read_docs(path, nlp.vocab) if len(doc)]
        if not self.cache:
            return references, []
        layer = nlp.get_pipe(self.component).model.get_ref("encoder")  # type: ignore[attr-defined]
        entries = [
            (doc, sorted({i for target in reference_targets(doc) for i in target.tokens}))
            for doc in references
        ]
        return references, cache_features(find_encoder(layer, nlp), entries, self.cache, path.name)


def create_corpus(
    paths: list[str],
    cache: str | None = None,
    by_sentence: bool = False,
    component: str = "bert_wsd",
) -> Callable[[Language], Iterator[Example]]:
    """
    paths (list[str]): `.spacy` files with gold doc.spans["senses"].
    cache (str | None): A folder for the encoder's vectors, which are then computed once.
    by_sentence (bool): For training: an Example per sentence, with the vectors that it has in its
        document. Otherwise, for evaluation: an Example per Doc, with its targets marked.
    component (str): The component whose encoder fills the cache.
    """
    if by_sentence and not cache:
        raise WSDError("by_sentence needs a cache, which keeps each sentence's context. Set one.")
    return Corpus([Path(p) for p in paths], Path(cache) if cache else None, by_sentence, component)
