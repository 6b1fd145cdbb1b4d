"""What carries a model that learned from English over to other languages."""

from collections.abc import Callable, Sequence

from scipy.special import softmax

from .block import Array, Block

ROLE = "bridge"  # Among a model's blocks.
CLASSES = ("other", "name", "n", "v", "a", "r")


class Bridge(Block):
    """Model[Floats2d, Floats2d]: from tokens' vectors to the probabilities of their `CLASSES`.

    Its arrays are linear maps, each with a bias as its last row, that are fitted after training:
    `classes`, and `definitions`, from a text's mean vector to a row of the sense table.
    """

    def __init__(self, settings: dict[str, object]):
        super().__init__("Bridge", settings, _forward)

    def apply(self, name: str, vectors: Array) -> Array:
        weights, standard = self.arrays[name], self.standardize(vectors).astype("float32")
        gemm: Callable = self.ops.gemm
        return gemm(standard, weights[:-1].astype("float32")) + weights[-1]


def _forward(model: Bridge, vectors: Array, is_train: bool) -> tuple[Array, Callable]:
    return softmax(model.apply("classes", vectors), axis=1), lambda d_probabilities: None


def build_bridge(
    temperature: float = 1.0,
    prior_weight: float = 1.0,
    fit: Sequence[float] = (0.0, 0.0, 0.0),
    min_word: float = 0.15,
) -> Bridge:
    """Its settings hold outside English.

    temperature, prior_weight (float): In place of the model's and the head's.
    fit (Sequence[float]): The weights of SenseFit. The odds that the lexicon has a word for a
        tagged concept are added to its bias.
    min_word (float): How likely a word must be to have a lexelt's part of speech.
    """
    return Bridge(
        {
            "temperature": temperature,
            "prior_weight": prior_weight,
            "fit": list(fit),
            "min_word": min_word,
        }
    )
