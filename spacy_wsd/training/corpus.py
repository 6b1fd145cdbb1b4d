"""The corpus reader for `spacy train`. spaCy's own drops span groups when it splits a Doc."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..corpora.docbin import read_docs
from ..corpora.marking import bare_copy, marked_copy, reference_targets
from ..encoding.adapters import Adapters
from ..encoding.cached import Location, attach_location
from ..encoding.windows import sentences
from ..errors import WSDError
from ..layers.classifier import SENSE_LAYERS
from ..lexicon.inventory import Inventory
from ..pipeline.component import BertWSD
from ..targets.target import SENSES_KEY, TARGETS_KEY
from .features import FeatureCache
from .initialization import training_encoder


def _excerpts(reference: Doc, starts: Sequence[int]) -> Iterator[tuple[int, Doc]]:
    """Each part that has annotations, as a Doc, and where it started."""
    if len(starts) == 1:
        yield 0, reference
        return
    found: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    groups = {key: list(group) for key, group in reference.spans.items()}
    for key, spans in groups.items():
        for place, span in enumerate(spans):
            found[bisect_right(starts, span.start) - 1][key].append(place)
    ends = [*starts[1:], len(reference)]
    for i in sorted(found):
        shift = starts[i]
        excerpt = bare_copy(reference[shift : ends[i]], reference.vocab)
        for key, places in found[i].items():
            moved = [
                Span(
                    excerpt,
                    span.start - shift,
                    min(span.end - shift, len(excerpt)),
                    span.label,
                    kb_id=span.kb_id,
                    span_id=span.id,
                )
                for span in (groups[key][place] for place in places)
            ]
            attrs = dict(reference.spans[key].attrs)
            if len(attrs.get("scores", ())) == len(groups[key]):
                attrs["scores"] = [attrs["scores"][place] for place in places]
            excerpt.spans[key] = SpanGroup(excerpt, name=key, spans=moved, attrs=attrs)
        yield shift, excerpt


class ExampleMaker:
    """Turns reference Docs into Examples that point at their features, for one component."""

    def __init__(self, nlp: Language, component: str, cache: Path):
        pipe = nlp.get_pipe(component)
        if not isinstance(pipe, BertWSD):
            raise WSDError(f"{component!r} is no bert_wsd. Set the corpus's `component` to one.")
        self._vocab, self._keys = nlp.vocab, pipe.cfg
        encoder, depth = training_encoder(pipe, nlp), None
        adapters = pipe.configured.get("adapters")
        if isinstance(adapters, Adapters) and pipe.tunes:
            encoder = encoder.unadapted()
            depth = adapters.frozen_layers(encoder.checkpoint.config.num_hidden_layers)
        # What only a frozen part would read is left out.
        self._learns_senses = pipe.tunes or not pipe.frozen.issuperset(SENSE_LAYERS)
        targets_only = "suggester" in pipe.frozen and not pipe.tunes
        self._cache = FeatureCache(encoder, cache, targets_only, depth)

    def encode(
        self, docs: Sequence[Doc], title: str, training: bool, inventory: Inventory | None = None
    ) -> list[Location]:
        """inventory (Inventory | None): With it, words that have one sense need no vectors."""

        def tokens(doc: Doc) -> list[int]:
            if training and not self._learns_senses:
                return []
            targets = reference_targets(doc, self._keys["targets_key"], self._keys["spans_key"])
            if inventory is not None:
                targets = [t for t in targets if len(inventory.candidates(t.lexelt)) > 1]
            return sorted({i for target in targets for i in target.tokens})

        return self._cache.fill([(doc, tokens(doc)) for doc in docs], title)

    def for_training(self, reference: Doc, location: Location) -> Iterator[Example]:
        """An Example per sentence. Tuned layers run on whole windows, so then one per window."""
        tuned = self._cache.depth is not None
        parts = self._cache.encoder.windows(reference) if tuned else sentences(reference)
        for start, excerpt in _excerpts(reference, [part.start for part in parts]):
            predicted = bare_copy(excerpt, self._vocab)
            attach_location(predicted, location, start)
            yield Example(predicted, excerpt)

    def for_evaluation(self, reference: Doc, location: Location) -> Example:
        """The whole Doc, with its targets marked."""
        predicted = marked_copy(
            reference, self._vocab, self._keys["targets_key"], self._keys["spans_key"]
        )
        attach_location(predicted, location)
        return Example(predicted, reference)


@dataclass
class Corpus:
    paths: list[Path]
    cache: Path | None
    by_sentence: bool
    component: str
    _loaded: dict[Path, list[tuple[Doc, Location]]] = field(default_factory=dict)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.cache is None:
            keys = getattr(dict(nlp.components).get(self.component), "cfg", {})
            names = keys.get("targets_key", TARGETS_KEY), keys.get("spans_key", SENSES_KEY)
            for reference in (doc for path in self.paths for doc in _references(nlp, path)):
                yield Example(marked_copy(reference, nlp.vocab, *names), reference)
            return
        maker = ExampleMaker(nlp, self.component, self.cache)
        for path in self.paths:
            if path not in self._loaded:
                references = _references(nlp, path)
                locations = maker.encode(references, path.name, self.by_sentence)
                self._loaded[path] = list(zip(references, locations, strict=True))
            for reference, location in self._loaded[path]:
                if self.by_sentence:
                    yield from maker.for_training(reference, location)
                else:
                    yield maker.for_evaluation(reference, location)

    def encode(self, nlp: Language) -> None:
        """Fill the cache, and keep nothing in memory."""
        if self.cache is not None:
            maker = ExampleMaker(nlp, self.component, self.cache)
            for path in self.paths:
                maker.encode(_references(nlp, path), path.name, self.by_sentence)


def _references(nlp: Language, path: Path) -> list[Doc]:
    return [doc for doc in read_docs(path, nlp.vocab) if len(doc)]


def create_corpus(
    paths: list[str] | str,
    cache: str | None = None,
    by_sentence: bool = False,
    component: str = "bert_wsd",
) -> Callable[[Language], Iterator[Example]]:
    """
    paths (list[str] | str): `.spacy` files with gold doc.spans["senses"].
    cache (str | None): A folder for the encoder's vectors, which are then computed once.
    by_sentence (bool): For training: an Example per sentence, with the vectors that it has in its
        document. Otherwise, for evaluation: an Example per Doc, with its targets marked.
    component (str): The component whose encoder fills the cache.
    """
    if by_sentence and not cache:
        raise WSDError("by_sentence needs a cache, which keeps each sentence's context. Set one.")
    files = [Path(path) for path in ([paths] if isinstance(paths, str) else paths)]
    return Corpus(files, Path(cache) if cache else None, by_sentence, component)
