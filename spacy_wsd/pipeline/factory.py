"""The components' factories. Every spaCy pipeline imports this module, so it imports little."""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Model

from ..targets.target import SENSES_KEY, TARGETS_KEY


@Language.factory(
    "bert_wsd",
    assigns=["doc.spans", "token._.sense"],
    default_config={
        "pretrained": "auto",
        "model": {
            "@architectures": "spacy-wsd.SenseClassifier.v1",
            "encoder": {"@architectures": "spacy-wsd.Encoder.v1"},
        },
        "suggester": None,
        "spans_key": SENSES_KEY,
        "targets_key": TARGETS_KEY,
        "pos": ["n", "v", "a", "r"],
        "threshold": 0.0,
        "min_confidence": 0.0,
        "frozen": [],
        "senses": "wordnet",
        "scorer": {"@scorers": "spacy-wsd.Scorer.v1"},
    },
    default_score_weights={"wsd_f": 1.0, "wsd_p": 0.0, "wsd_r": 0.0},
)
def make_bert_wsd(
    nlp: Language,
    name: str,
    pretrained: str | None,
    model: Model,
    suggester: Model | None,
    spans_key: str,
    targets_key: str,
    pos: list[str],
    threshold: float,
    scorer: Callable | None,
    frozen: list[str],
    senses: str,
    min_confidence: float,
) -> TrainablePipe:
    from .component import BertWSD

    return BertWSD(
        nlp.vocab,
        model,
        name,
        pretrained=pretrained,
        suggester=suggester,
        spans_key=spans_key,
        targets_key=targets_key,
        pos=pos,
        threshold=threshold,
        scorer=scorer,
        frozen=frozen,
        senses=senses,
        min_confidence=min_confidence,
    )


@Language.factory(
    "sew_embed",
    requires=["token._.sense"],
    assigns=["doc.spans", "token._.concept", "token._.concept_vector"],
    default_config={"concepts": None, "method": "blended"},
)
def make_sew_embed(
    nlp: Language, name: str, concepts: str | None, method: str
) -> Callable[[Doc], Doc]:
    from ..concepts.component import SewEmbed

    return SewEmbed(concepts, method)
