"""What is fitted after training, on text that the model has not seen."""

from collections.abc import Iterator, Sequence

import numpy
from spacy.tokens import Doc
from tqdm import tqdm

from ..corpora.marking import bare_copy, gold_targets
from ..errors import WSDError
from ..evaluation.calibration import fit_temperature
from ..layers.block import Array
from ..layers.classifier import Scored
from ..layers.fit import learn_fit
from ..layers.softmax import group_best, group_sums
from ..pipeline.component import BertWSD


def _scored(component: BertWSD, references: Sequence[Doc]) -> Iterator[tuple[Scored, Array]]:
    """Each passage that has a polysemous gold target, and whether each candidate is right."""
    inventory = component.inventory
    for reference in tqdm(references, desc="Calibrating", unit="doc", delay=2):
        targets = gold_targets(reference, component.cfg["spans_key"])
        for scored in component.model.read([bare_copy(reference, component.vocab)], {0: targets}):
            if scored.places:
                owners = (scored.targets[scored.places[i]] for i in scored.choices.owners)
                senses = (inventory.sense_ids[i] for i in scored.choices.senses)
                gold = [sense in owner.senses for sense, owner in zip(senses, owners, strict=True)]
                yield scored, numpy.array(gold)


def calibrate_temperature(component: BertWSD, references: Sequence[Doc]) -> None:
    parts = [(s.scores, s.choices.lengths, gold) for s, gold in _scored(component, references)]
    if parts:
        columns = map(numpy.concatenate, zip(*parts, strict=True))
        component.bundle.temperature = fit_temperature(*columns)


def calibrate_fit(component: BertWSD, references: Sequence[Doc]) -> None:
    """Learn "none fits" by hiding each target's right senses.

    Their whole supersense goes, since a sense that a dictionary lacks is seldom a close neighbour
    of one that it has.
    """
    inventory, fitting, unfitting = component.inventory, [], []
    for scored, gold in _scored(component, references):
        choices, scores = scored.choices, scored.scores
        if "matches" not in choices.notes:
            return  # Only the gloss head says how well a sense matches.
        synsets = inventory.sense_synsets[choices.senses]
        kinds = list(zip(choices.owners, (inventory.supersenses[i] for i in synsets), strict=True))
        right = {kind for kind, is_gold in zip(kinds, gold, strict=True) if is_gold}
        left = numpy.array([kind not in right for kind in kinds])
        best_left = group_best(numpy.where(left, scores, -numpy.inf), choices.lengths)
        has_rival = group_sums(left * 1, choices.lengths) > 0
        fitting += list(choices.notes["matches"][group_best(scores, choices.lengths)])
        unfitting += list(choices.notes["matches"][best_left[has_rival]])
    if not unfitting:
        raise WSDError(
            "No target has senses of two supersenses to learn from. Give a larger corpus."
        )
    bundle = component.bundle
    bundle.blocks["fit"] = learn_fit(numpy.array(fitting), numpy.array(unfitting))
    component.bundle = bundle
