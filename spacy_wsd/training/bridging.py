"""Fitting the bridge of a multilingual model: `python -m spacy_wsd.workflow bridge`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy
from scipy.optimize import minimize
from scipy.special import log_expit
from spacy.language import Language

from ..bundle.files import DESCRIPTION, to_files, write_files
from ..corpora.docbin import read_docs
from ..corpora.marking import bare_copy, gold_targets
from ..corpora.multilingual import read_multilingual
from ..encoding.definitions import summarize_texts
from ..errors import WSDError
from ..files import atomic, protect_inputs
from ..layers.block import Array
from ..layers.bridge import CLASSES, ROLE, Bridge, build_bridge
from ..layers.gloss_head import GlossHead
from ..layers.softmax import group_best, group_loss, group_sums
from ..lexicon.interlingual import offset_of
from ..lexicon.open_wordnets.catalogue import MULTILINGUAL
from ..pipeline.language import lexicon_odds
from ..pipeline.loading import find_component, load_pipeline
from ..targets.features import NAME, OTHER
from ..targets.target import Target
from .corpus import ExampleMaker
from .export import require_replaceable
from .gold import lesson_of
from .regression import logistic, ridge, with_bias

_EVERY = 6  # Of the corpus's Docs, for the classes.
_DEFINITIONS = 3000
_REJECTIONS = {OTHER: "other", NAME: "name"}


def _labelled_tokens(nlp: Language, corpus: Path, cache: Path) -> Iterator[tuple[Array, int]]:
    component, maker = find_component(nlp), ExampleMaker(nlp, "bert_wsd", cache)
    docs = list(read_docs(corpus, nlp.vocab))[::_EVERY]
    for doc, location in zip(docs, maker.encode(docs, corpus.name, training=True), strict=True):
        example = maker.for_evaluation(doc, location)
        labels = lesson_of(example, component.cfg["spans_key"], component.inventory).labels
        for _, passage in component.model.passages([example.predicted]):
            for i in range(passage.start, passage.end):
                if (label := labels.get(i)) is None or not doc[i].is_alpha:
                    continue
                if not isinstance(label, Target):
                    yield passage.summary[i - passage.start], CLASSES.index(_REJECTIONS[label])
                elif len(label.tokens) == 1:
                    yield passage.summary[i - passage.start], CLASSES.index(label.lexelt[-1])


def _fit_maps(nlp: Language, bridge: Bridge, corpus: Path, cache: Path) -> None:
    component = find_component(nlp)
    vectors, labels = map(numpy.array, zip(*_labelled_tokens(nlp, corpus, cache), strict=True))
    bridge.learn_scaling(vectors)
    # A strong penalty keeps the map to what languages have in common.
    classes = logistic(with_bias(bridge.standardize(vectors)), labels, len(CLASSES), 0.01)
    head, encoder = component.model.head, component.model.get_ref("encoder").attrs["encoder"]
    if not isinstance(head, GlossHead):
        raise WSDError("Only a gloss head can score another language's senses. Train one.")
    synsets = numpy.random.default_rng(0).permutation(head.arrays["synsets"])[:_DEFINITIONS]
    texts = summarize_texts(encoder, [component.inventory.definition(i) for i in synsets])
    definitions = ridge(with_bias(bridge.standardize(texts)), head.rows(synsets), 30)
    bridge.arrays.update(classes=classes, definitions=definitions.astype("float16"))


def _answers(model: Path, files: Iterable[Path]) -> Iterator[tuple[Array, ...]]:
    """For each passage: its candidates' matches, priors and rightness, and its targets' odds."""
    for path in files:
        component = find_component(load_pipeline(str(model), lang=path.stem))
        inventory = component.inventory
        odds = lexicon_odds(inventory)
        for doc in read_multilingual(path, development=True):
            targets = [t for t in gold_targets(doc) if inventory.candidates(t.lexelt)]
            for scored in component.model.read([bare_copy(doc, component.vocab)], {0: targets}):
                if not scored.places:
                    continue
                choices = scored.choices
                owners = (scored.targets[scored.places[i]] for i in choices.owners)
                offsets = map(offset_of, inventory.ilis[inventory.sense_synsets[choices.senses]])
                gold = [offset in t.senses for offset, t in zip(offsets, owners, strict=True)]
                priors = numpy.log1p(inventory.frequencies[choices.senses])
                each = numpy.full(len(choices.lengths), odds)
                yield choices.notes["matches"], priors, numpy.array(gold), choices.lengths, each


def _calibrate(model: Path, files: Iterable[Path]) -> dict[str, object]:
    columns = zip(*_answers(model, files), strict=True)
    matches, priors, gold, lengths, odds = map(numpy.concatenate, columns)
    features = numpy.column_stack([matches[:, 0], priors]).astype("float64")
    weights = minimize(lambda w: group_loss(features @ w, lengths, gold)[0], [0.5, 0.5]).x
    best = with_bias(matches[group_best(features @ weights, lengths)]).astype("float64")
    signs = numpy.where(group_sums(gold * 1, lengths) > 0, 1, -1)
    fit = minimize(
        lambda w: 1e-4 * w @ w - log_expit(signs * (best @ w + odds)).mean(), numpy.zeros(3)
    ).x
    return {
        "temperature": round(float(1 / weights[0]), 3),
        "prior_weight": round(float(weights[1] / weights[0]), 3),
        "fit": fit.round(3).tolist(),
    }


def bridge(
    exported: Path, corpus: Path, dev: Path, output: Path, cache: Path = Path("cache/features")
) -> None:
    """Make a model with a multilingual encoder work in other languages.

    CORPUS is English, with all words tagged. DEV is a folder of SemEval-2013's files, whose
    development documents set the calibration.
    """
    protect_inputs(output, [exported, corpus, dev])
    require_replaceable(output, DESCRIPTION)
    if not (files := sorted(dev.glob("*.jsonl"))):
        raise WSDError(f"{dev} has no file such as es.jsonl. Put SemEval-2013's files there.")
    nlp = load_pipeline(str(exported))
    bundle, block = find_component(nlp).bundle, build_bridge()
    _fit_maps(nlp, block, corpus, cache)
    bundle.blocks[ROLE], bundle.lang = block, MULTILINGUAL
    with atomic(output) as scratch:
        write_files(scratch, to_files(bundle))
        block.config |= _calibrate(scratch, files)
        write_files(scratch, to_files(bundle))
    print(f"Wrote {output}, with {block.config}")
