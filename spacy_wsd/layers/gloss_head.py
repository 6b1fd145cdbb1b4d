"""The gloss head: equation 7, with each row computed from the dictionary."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy
from thinc.api import Dropout, Gelu, Linear, Model, add, chain, glorot_uniform_init

from ..encoding.encoder import Encoder
from ..files import user_cache
from ..lexicon.inventory import Inventory
from .block import Array, Choices, Head, find_rows
from .prior import INITIAL_PRIOR, prior_features
from .sense_features import SenseFeatures
from .softmax import group_shares, group_sums

_SAMPLE_BATCHES = 40
_BARE_SHARE = 0.1  # How often training hides a synset's links, as a glossary's senses have none.
SENSE_TABLE = ("synsets", "table", "table_scales", "centre", "projection")  # Models can share it.


def quantize_rows(rows: Array) -> tuple[Array, Array]:
    """As int8, and a scale for each."""
    scales = numpy.maximum(numpy.abs(rows).max(axis=1), 1e-6) / 127
    return numpy.rint(rows / scales[:, None]).astype("int8"), scales


class GlossHead(Head):
    """score = context(h) . row(synset) / sqrt(width) + prior(sense)

    `context` is a linear map plus a one-layer GELU network. While training from scratch, a row is
    a linear map of the synset's features. Prediction reads the rows from an int8 table, which is
    all that is saved of them; a head that has only the table trains its context side against it.
    """

    def __init__(self, settings: dict[str, Any], cache: Path):
        width = settings["width"]
        direct, hidden, output = Linear(width), Gelu(settings["hidden_width"]), Linear(width)
        network: Any = chain(hidden, Dropout(), output)
        context: Model = chain(Dropout(), add(direct, network))
        params = {"prior": None, "projection": None}
        refs = {"direct": direct, "hidden": hidden, "output": output}
        super().__init__(
            "GlossHead", settings, _forward, layers=[context], params=params, refs=refs
        )
        self.cache = cache
        self.features: SenseFeatures | None = None

    def _describe(self, inventory: Inventory, synsets: Array) -> SenseFeatures:
        encoder = Encoder(self.config["gloss_encoder"], self.config["gloss_revision"])
        centre = self.arrays.get("centre")
        return SenseFeatures.compute(inventory, synsets, encoder, self.cache, centre)

    def fit(self, inventory: Inventory, batches: Iterable[Choices]) -> None:
        sample = numpy.concatenate([batch.vectors for batch in islice(batches, _SAMPLE_BATCHES)])
        self.learn_scaling(sample)
        self.layers[0].initialize(X=sample[:2])
        self.set_param("prior", self.ops.asarray1f(INITIAL_PRIOR))
        if self.features is not None or "table" not in self.arrays:
            self.arrays.pop("table", None)
            self.arrays["synsets"] = inventory.ambiguous_synsets()
            self.features = self._describe(inventory, self.arrays["synsets"])
            self.arrays["centre"] = self.features.centre
            shape = (self.config["width"], self.features.width)
            self.set_param("projection", glorot_uniform_init(self.ops, shape) * 0.5)

    def share_table(self, other: "GlossHead") -> None:
        """Score against another head's rows, which then stay fixed."""
        state = other.state()
        self.load_state({key: state[key] for key in SENSE_TABLE})
        self.features = None

    def _project(self, features: SenseFeatures) -> tuple[Array, Array]:
        projection: Any = self.get_param("projection")
        parts = numpy.array_split(numpy.arange(len(features.own)), len(features.own) // 4096 + 1)
        inputs: Iterable[Any] = (features.take(p, numpy.zeros(len(p), bool)) for p in parts)
        rows = numpy.concatenate([self.ops.gemm(x, projection, trans2=True) for x in inputs])
        return quantize_rows(rows)

    def rows(self, synsets: Array) -> Array:
        """(synsets, width): the table's rows for synsets that it has."""
        self.compile()
        places = find_rows(self.arrays["synsets"], synsets)
        return self.arrays["table"][places] * self.arrays["table_scales"][places, None]

    def compile(self) -> None:
        """Bring the table up to date with training."""
        if "table" not in self.arrays and self.features is not None:
            self.arrays["table"], self.arrays["table_scales"] = self._project(self.features)

    def state(self) -> dict[str, Array]:
        self.compile()
        return super().state()

    def encode_rows(self, inventory: Inventory, synsets: Array) -> tuple[Array, Array]:
        """The int8 rows of these synsets, and their scales, from the sentence encoder."""
        return self._project(self._describe(inventory, synsets))

    def change_inventory(
        self,
        old: Inventory,
        new: Inventory,
        new_rows: Callable[[Inventory, Array], tuple[Array, Array]] | None = None,
    ) -> None:
        """Give rows to another inventory's synsets. Only unseen ones need `new_rows`."""
        self.compile()
        synsets = new.ambiguous_synsets()
        rows = old.find_synsets(self.arrays["synsets"], new, synsets)
        table, scales = self.arrays["table"][rows], self.arrays["table_scales"][rows]
        if (unseen := rows < 0).any():
            table[unseen], scales[unseen] = (new_rows or self.encode_rows)(new, synsets[unseen])
        self.arrays.update(synsets=synsets, table=table, table_scales=scales)
        self.features = None


def _forward(model: Any, choices: Choices, is_train: bool) -> tuple[Array, Callable]:
    config, gemm, owners = model.config, model.ops.gemm, choices.owners
    rows = find_rows(model.arrays["synsets"], choices.inventory.sense_synsets[choices.senses])
    used, columns = numpy.unique(rows, return_inverse=True)
    learning_rows = is_train and model.features is not None
    if learning_rows:
        features = model.features.take(used, numpy.random.random(len(used)) < _BARE_SHARE)
        if config["sense_dropout"]:
            features *= _dropout_mask(features.shape, config["sense_dropout"])
        table = gemm(features, model.get_param("projection"), trans2=True)
    else:
        model.compile()
        table = model.arrays["table"][used] * model.arrays["table_scales"][used, None]
    contexts, backprop_contexts = model.layers[0](model.standardize(choices.vectors), is_train)
    scale = config["width"] ** -0.5
    priors = prior_features(choices)
    prior_weight = 1.0 if is_train else config["prior_weight"]
    scores = scale * numpy.einsum("cw,cw->c", contexts[owners], table[columns])
    if not is_train:
        norms = (
            numpy.linalg.norm(contexts, axis=1)[owners] * numpy.linalg.norm(table, axis=1)[columns]
        )
        choices.notes["matches"] = numpy.column_stack([scores, scores / (scale * norms + 1e-9)])
    scores += prior_weight * numpy.einsum("cf,f->c", priors, model.get_param("prior"))

    def backprop(d_scores: Array) -> Array:
        model.inc_grad("prior", d_scores @ priors)
        d_pairs = numpy.zeros((len(contexts), len(used)), "float32")
        numpy.add.at(d_pairs, (owners, columns), d_scores)
        if config["contrast"]:
            pairs = scale * gemm(contexts, table, trans2=True)
            d_pairs += config["contrast"] * _contrast_gradient(model, pairs, choices, columns)
        d_pairs *= scale
        if learning_rows:
            d_table = gemm(d_pairs, contexts, trans1=True)
            model.inc_grad("projection", gemm(d_table, features, trans1=True))
            model.arrays.pop("table", None)
        return backprop_contexts(gemm(d_pairs, table)) / model.arrays["spread"]

    return scores, backprop


def _dropout_mask(shape: tuple[int, ...], rate: float) -> Array:
    """From random bytes, which is several times as fast as thinc's on arrays of this size."""
    kept = numpy.random.randint(0, 256, shape, "uint8") >= round(256 * rate)
    return kept * numpy.float32(1 / (1 - rate))


def _contrast_gradient(model: Any, pairs: Array, choices: Choices, columns: Array) -> Array:
    """The gradient of a second loss: tell the gold synset from every synset in the batch."""
    gold, owners = choices.gold, choices.owners
    assert gold is not None
    gradient = model.ops.softmax(pairs)
    shares = group_shares(gold * 1.0, choices.lengths)
    if choices.soft is not None:
        taught = group_sums(choices.soft, choices.lengths)[owners] > 0
        shares = numpy.where(taught, group_shares(choices.soft, choices.lengths), shares)
    numpy.subtract.at(gradient, (owners, columns), shares.astype("float32"))
    return gradient / len(pairs)


def build_gloss_head(
    gloss_encoder: str = "sentence-transformers/all-mpnet-base-v2",
    gloss_revision: str | None = None,
    width: int = 256,
    hidden_width: int = 1024,
    prior_weight: float = 0.5,
    contrast: float = 0.1,
    sense_dropout: float = 0.2,
    cache: str | None = None,
) -> Head:
    """
    gloss_encoder (str): The frozen sentence encoder that reads definitions.
    prior_weight (float): The share of the learned frequency prior that prediction uses.
    contrast (float): The weight of the loss against all of a batch's synsets.
    sense_dropout (float): Dropout on the synsets' features.
    cache (str | None): A folder for the definitions' vectors. It is not saved.
    """
    settings = {
        "gloss_encoder": gloss_encoder,
        "gloss_revision": gloss_revision,
        "width": width,
        "hidden_width": hidden_width,
        "prior_weight": prior_weight,
        "contrast": contrast,
        "sense_dropout": sense_dropout,
    }
    return GlossHead(settings, Path(cache) if cache else user_cache("definitions"))
