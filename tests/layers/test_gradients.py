"""Each layer against the same formula in torch, whose autograd is the oracle."""

import numpy
import pytest
import spacy
import torch
from numpy.testing import assert_allclose
from thinc.api import Adam, fix_random_seed

from spacy_wsd.layers.block import Choices
from spacy_wsd.layers.gates import build_glu
from spacy_wsd.layers.gloss_head import build_gloss_head
from spacy_wsd.layers.lexelt_softmax import build_lexelt_softmax
from spacy_wsd.layers.mixes import build_layer_means, build_layer_weighting
from spacy_wsd.layers.nearest import build_nearest_neighbour
from spacy_wsd.layers.prior import prior_features
from spacy_wsd.layers.softmax import group_loss
from spacy_wsd.targets.features import CROSSED, HASHED, OptionFinder
from spacy_wsd.targets.reading import Reading
from spacy_wsd.targets.suggester import Options, build_suggester_v2

WIDTH = 6


@pytest.fixture(autouse=True)
def seed():
    fix_random_seed(0)


def normal(*shape):
    return numpy.random.normal(size=shape).astype("float32")


def leaf(array):
    return torch.tensor(array, requires_grad=True)


def randomize(model):
    """Give every parameter random values, and return its torch twin by (node, name)."""
    twins = {}
    for node in model.walk():
        for name in node.param_names:
            node.set_param(name, normal(*node.get_param(name).shape) / 2)
            twins[node, name] = leaf(node.get_param(name))
    return twins


def affine(twins, node, x):
    return x @ twins[node, "W"].T + twins[node, "b"]


def assert_same(actual, expected):
    assert_allclose(actual, expected.detach().numpy(), rtol=2e-3, atol=2e-4)


def compare(output, backprop, expected, twins, extra_loss=0):
    assert_same(output, expected)
    d_output = normal(*output.shape)
    d_input = backprop(d_output)
    ((expected * torch.tensor(d_output)).sum() + extra_loss).backward()
    for (node, name), twin in twins.items():
        assert_same(node.get_grad(name), twin.grad)
    return d_input


def choices_of(inventory, lexelts, gold):
    ranges = [inventory.candidates(lexelt) for lexelt in lexelts]
    senses, lengths = numpy.concatenate(ranges).astype("int32"), numpy.array([*map(len, ranges)])
    return Choices(inventory, normal(len(lexelts), WIDTH), senses, lengths, numpy.array(gold, bool))


@pytest.fixture
def choices(inventory):
    return choices_of(inventory, ["bank.n", "close.v", "bank.n"], [1, 0, 1, 1, 1, 0, 1, 0])


def test_layer_means():
    layers = normal(2, 4, WIDTH)
    expected = numpy.hstack([(layers[:, 0] + layers[:, 1]) / 2, layers[:, 3]])
    assert_allclose(build_layer_means([[1, 2], [-1]]).predict(layers), expected, rtol=1e-5)


def test_layer_weighting():
    layers = normal(5, 4, WIDTH)
    model = build_layer_weighting().initialize(X=layers)
    model.input_learns = True
    twins, h = randomize(model), leaf(layers)
    weights = torch.softmax(h @ twins[model, "W_s"].T @ twins[model, "m"], dim=1)
    d_layers = compare(*model.begin_update(layers), (weights[..., None] * h).sum(1), twins)
    assert_same(d_layers, h.grad)


def test_glu():
    vectors = normal(5, WIDTH)
    model = build_glu(dropout=0.0).initialize(X=vectors)
    twins, h = randomize(model), leaf(vectors)
    shift, gate = (affine(twins, node, h) for node in model.layers)
    d_vectors = compare(*model.begin_update(vectors), (h + shift) * gate.sigmoid(), twins)
    assert_same(d_vectors, h.grad)


def test_lexelt_softmax_and_its_sparse_adam(inventory, choices):
    model = build_lexelt_softmax()
    model.fit(inventory, [choices, choices_of(inventory, ["mouse.n"], [1, 1])])
    before = normal(7, WIDTH + 1)
    model.arrays["rows"] = before.copy()
    weights, h = leaf(before), leaf(choices.vectors)
    own = weights[model.arrays["senses"].searchsorted(choices.senses)]
    expected = (own[:, :-1] * h[choices.owners]).sum(1) + own[:, -1]
    assert_same(compare(*model.begin_update(choices), expected, {}), h.grad)
    model.finish_update(Adam(0.1))
    torch.optim.Adam([weights], 0.1).step()
    assert_same(model.arrays["rows"], weights)
    # Rows of other lexelts stay put, even with momentum behind them.
    after = model.arrays["rows"].copy()
    model.begin_update(choices_of(inventory, ["mouse.n"], [1, 0]))[1](normal(2))
    model.finish_update(Adam(0.1))
    assert (model.arrays["rows"] != after).any(axis=1).tolist() == [False] * 5 + [True] * 2


def test_nearest_neighbour(inventory, choices):
    model = build_nearest_neighbour(scale=1.0)
    training = choices_of(inventory, ["bank.n", "close.v", "bank.n"], [1] * 8)
    model.fit(inventory, [training])
    h, stored = leaf(choices.vectors), torch.tensor(model.arrays["instances"]).float()
    cosines = torch.nn.functional.normalize(h)[choices.owners] @ stored.T
    own = torch.tensor(choices.senses[:, None] == model.arrays["senses"])
    expected = cosines.masked_fill(~own, -2).max(1).values
    assert_same(compare(*model.begin_update(choices), expected, {}), h.grad)


@pytest.mark.parametrize("contrast", [0.0, 0.7])
def test_gloss_head(inventory, choices, tiny_bert, monkeypatch, contrast):
    monkeypatch.setattr("spacy_wsd.layers.gloss_head._BARE_SHARE", 0)
    model = build_gloss_head(tiny_bert, width=4, hidden_width=5, contrast=contrast, sense_dropout=0)
    model.fit(inventory, [choices])
    twins, h = randomize(model), leaf(choices.vectors)
    direct, network = model.layers[0].layers[1].layers
    x = (h - torch.tensor(model.arrays["mean"])) / torch.tensor(model.arrays["spread"])
    hidden = torch.nn.functional.gelu(affine(twins, network.layers[0], x))
    contexts = affine(twins, direct, x) + affine(twins, network.layers[-1], hidden)
    rows = model.arrays["synsets"].searchsorted(inventory.sense_synsets[choices.senses])
    used, columns = numpy.unique(rows, return_inverse=True)
    features = torch.tensor(model.features.take(used, numpy.zeros(len(used), bool)))
    pairs = contexts @ (features @ twins[model, "projection"].T).T / 2
    priors = torch.tensor(prior_features(choices))
    expected = pairs[choices.owners, columns] + priors @ twins[model, "prior"]
    shares = torch.tensor([0.5, 0, 0.5, 0.5, 0.5, 0, 1, 0])
    second = -(pairs.log_softmax(1)[choices.owners, columns] * shares).sum() / 3
    d_vectors = compare(*model.begin_update(choices), expected, twins, contrast * second)
    assert_same(d_vectors, h.grad)


def test_suggester(inventory):
    finder = OptionFinder(inventory)
    words = finder.words(Reading(spacy.blank("en")("gave the hot dog up")), 0, 5)
    rows, firsts, lasts, _ = finder.table(words, finder.questions(words), crossed=True)
    vectors, model = normal(5, WIDTH), build_suggester_v2(hidden_width=4)
    model.fit(vectors)
    twins = randomize(model)
    _, hidden, last = model.layers[0].layers
    x = torch.tensor(model.standardize(vectors))
    outputs = affine(twins, last, affine(twins, hidden, x).relu())
    expected = outputs[firsts, rows[:, 0]] + outputs[lasts, rows[:, 1]]
    expected = expected + 8 * twins[model, "hashed"][rows[:, HASHED:CROSSED]].sum(1)
    expected = expected + 4 * twins[model, "crossed"][rows[:, CROSSED:]].sum(1)
    compare(*model.begin_update(Options(vectors, rows, firsts, lasts)), expected, twins)


def test_the_loss_accepts_any_gold_sense(choices):
    scores = normal(8)
    twin = leaf(scores)
    groups = zip(twin.split([3, 2, 3]), torch.tensor(choices.gold).split([3, 2, 3]), strict=True)
    expected = -torch.stack([part.softmax(0)[gold].sum().log() for part, gold in groups]).mean()
    expected.backward()
    loss, gradient = group_loss(scores, choices.lengths, choices.gold)
    assert_same(loss, expected)
    assert_same(gradient, twin.grad)


def test_soft_targets_take_the_place_of_gold_senses_where_there_are_any(choices):
    scores, soft = normal(8), numpy.array([0.2, 0.3, 0.5, 0, 0, 0, 0.1, 0.3], "float32")
    twin = leaf(scores)
    first, second, third = (part.log_softmax(0) for part in twin.split([3, 2, 3]))
    shares = torch.tensor([0.2, 0.3, 0.5]), torch.tensor([0, 0.25, 0.75])
    expected = -(first @ shares[0] + second.exp().sum().log() + third @ shares[1]) / 3
    expected.backward()
    loss, gradient = group_loss(scores, choices.lengths, choices.gold, soft)
    assert_same(loss, expected)
    assert_same(gradient, twin.grad)


def test_a_gold_sense_that_cannot_be_scored_teaches_nothing():
    scores = numpy.array([1, -numpy.inf, -numpy.inf, -numpy.inf], "float32")
    loss, gradient = group_loss(scores, numpy.array([2, 2]), numpy.array([0, 1, 1, 0], bool))
    assert loss == 0
    assert not gradient.any()
