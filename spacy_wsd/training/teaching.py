"""Labelling text with a model's probabilities, for a smaller model to learn from."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc, Span, SpanGroup
from tqdm import tqdm

from ..corpora.docbin import read_docs, write_docs
from ..corpora.marking import bare_copy, gold_targets, mark_targets, reference_targets
from ..files import protect_inputs
from ..pipeline.annotations import Prediction
from ..pipeline.component import BertWSD
from ..pipeline.loading import find_component, load_pipeline
from ..targets.target import NON_TARGETS_KEY, SENSES_KEY, SPANS_VERSION, Target

_AGAINST_A_TAG = 0.1  # The odds left to a sense that a corpus's tag rules out. Tags can be wrong.
_LEAST_SHARE = 0.02
_LEAST_TARGET = 0.7  # How sure the teacher must be of a lexelt that it found itself.


def _shares(prediction: Prediction, tag: Target | None) -> dict[str, float]:
    target = prediction.target
    if target.probability < _LEAST_TARGET or (tag and tag.lexelt != target.lexelt):
        return {}
    weights = {
        sense: probability * (_AGAINST_A_TAG if tag and sense not in tag.senses else 1)
        for sense, probability in prediction.candidates
    }
    total = sum(weights.values())
    return {s: round(w / total, 3) for s, w in weights.items() if w >= _LEAST_SHARE * total}


def taught(teacher: BertWSD, doc: Doc) -> Doc:
    """The Doc with soft targets in place of its senses.

    A Doc that says which words are no targets keeps its own targets. In any other the teacher
    finds them, and since it leaves many words undecided, they teach no suggester.
    """
    has_labels = NON_TARGETS_KEY in doc.spans
    marked: dict[int, Sequence[Target]] = {0: reference_targets(doc)} if has_labels else {}
    tags = {target.tokens: target for target in gold_targets(doc)}
    spans, scores = [], []
    for prediction in teacher.answer([bare_copy(doc, teacher.vocab)], marked)[0]:
        target = prediction.target
        name = target.id or f"t{target.tokens[0]}"
        for sense, share in _shares(prediction, tags.get(target.tokens)).items():
            for start, end in target.parts:
                spans.append(Span(doc, start, end, sense, kb_id=target.lexelt, span_id=name))
                scores.append(share)
    if has_labels:
        mark_targets(doc, marked[0])
    attrs = {"version": SPANS_VERSION, "inventory": teacher.inventory.name, "scores": scores}
    attrs["senses_only"] = not has_labels
    doc.spans[SENSES_KEY] = SpanGroup(doc, name=SENSES_KEY, spans=spans, attrs=attrs)
    return doc


def teach(model: str, corpus: Path, output: Path, gpu_id: int = -1) -> None:
    """Label a .spacy corpus with a model's probabilities. Tags that it has make those sharper."""
    protect_inputs(output, [corpus])
    nlp = load_pipeline(model, gpu_id)
    teacher, docs = find_component(nlp), list(read_docs(corpus, nlp.vocab))
    labelled = (taught(teacher, doc) for doc in tqdm(docs, desc=corpus.name, unit="doc", delay=2))
    print(f"{output}: {write_docs(output, labelled):,} documents")
