"""The `sew_embed` component."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import WSDError, require_choice
from ..pipeline.anchoring import AnchoredGroup
from ..pipeline.annotations import sense_keys, viewed_spans
from ..pipeline.extensions import require_extensions
from ..targets.target import CONCEPTS_KEY, SPANS_VERSION
from .similarity import METHODS, Concepts
from .store.reader import Store


class SewEmbed:
    """Gives each sense that bert_wsd found its concept, and that concept's vector."""

    def __init__(self, folder: str | None, method: str):
        require_choice("method", method, METHODS[:2])
        require_extensions("sew_embed")
        self._folder, self._method = folder and Path(folder), method

    def __getstate__(self) -> dict[str, Any]:
        return {"_folder": self._folder, "_method": self._method}

    @cached_property
    def _store(self) -> Store:
        if not self._folder:
            raise WSDError('sew_embed has no concepts. Add it with config={"concepts": FOLDER}.')
        return Store(self._folder)

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self._store.folder)

    def __call__(self, doc: Doc) -> Doc:
        if not sense_keys(doc):
            raise WSDError("sew_embed needs senses. Put it after bert_wsd.")
        spans, vectors = [], {}
        for view, span in viewed_spans(doc):
            if concept := self._store.find(view.meaning(span.label_).synset):
                spans.append(
                    Span(doc, span.start, span.end, "sense", kb_id=concept.name, span_id=span.id)
                )
                if concept.name not in vectors:
                    vectors[concept.name] = self.concepts.vector(concept.name, self._method)
        stored = {name: v.astype("<f4").tobytes() for name, v in vectors.items() if v is not None}
        attrs = {"version": SPANS_VERSION, "vectors": stored}
        doc.spans[CONCEPTS_KEY] = AnchoredGroup(doc, name=CONCEPTS_KEY, spans=spans, attrs=attrs)
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._store.copy_to(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SewEmbed":
        vars(self).pop("concepts", None)
        self._folder = Path(path).resolve()
        self._store = Store(self._folder)
        return self
