"""The paper's variants as configs, for `spacy-wsd train` and for the paper's tables."""

from pathlib import Path
from typing import Any

from spacy.util import load_model_from_config
from thinc.api import Config

from ..encoding.checkpoint import DEFAULT_ENCODER
from ..errors import require_choice

BATCH_SENTENCES = 16

_ENCODERS = {"en": DEFAULT_ENCODER, "zh": "google-bert/bert-base-chinese"}
_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"

_LW = {"mix": {"@layers": "spacy-wsd.LayerWeighting.v1"}}
_GLU = {"gate": {"@layers": "spacy-wsd.GLU.v1"}}
_SIMPLE: dict[str, Any] = {
    "mix": {"@layers": "spacy-wsd.LayerMeans.v1", "groups": [[-1]]},
    "gate": {"@layers": "spacy-wsd.NoGate.v1"},
    "head": {"@layers": "spacy-wsd.LexeltSoftmax.v1"},
}
VARIANTS = {
    "1nn": _SIMPLE | {"head": {"@layers": "spacy-wsd.NearestNeighbour.v1"}},
    "simple": _SIMPLE,
    "lw": _SIMPLE | _LW,
    "glu": _SIMPLE | _GLU,
    "glu-lw": _SIMPLE | _LW | _GLU,
}


def _config(lang: str, seed: int, component: dict[str, Any], **sections: dict[str, Any]) -> Config:
    """With the paper's batches and optimizer."""
    config = {
        "system": {"seed": seed},
        "nlp": {"lang": lang, "pipeline": ["bert_wsd"], "batch_size": 16},
        "components": {"bert_wsd": {"factory": "bert_wsd", "pretrained": None, **component}},
        "training": {
            "patience": 0,
            "batcher": {
                "@batchers": "spacy.batch_by_sequence.v1",
                "size": BATCH_SENTENCES,
                "get_length": None,
            },
            "optimizer": {
                "@optimizers": "Adam.v1",
                "learn_rate": 0.001,
                "L2": 0.0,
                "use_averages": False,
            },
        },
    }
    return load_model_from_config(Config(config).merge(sections), auto_fill=True).config


def own_data_config(
    lang: str, encoder: str | None, context: str, variant: str, seed: int, folder: Path
) -> Config:
    """It trains on `folder`/train.spacy, and scores `folder`/dev.spacy."""
    require_choice("--variant", variant, tuple(VARIANTS))
    name = encoder or _ENCODERS.get(lang, _MULTILINGUAL)
    layer = {"@architectures": "spacy-wsd.Encoder.v1", "name": name, "context": context}
    reader = {"@readers": "spacy-wsd.Corpus.v1", "cache": str(folder / "cache")}
    corpora = {
        "train": reader | {"paths": [str(folder / "train.spacy")], "by_sentence": True},
        "dev": reader | {"paths": [str(folder / "dev.spacy")]},
    }
    return _config(lang, seed, {"model": {"encoder": layer, **VARIANTS[variant]}}, corpora=corpora)


def paper_config(encoder: dict[str, str | None], inventory: Path) -> Config:
    """The paper's targets are marked, so there is no suggester. It neither drops nor clips."""
    layer = {"@architectures": "spacy-wsd.Encoder.v1", **encoder}
    return _config(
        "xx",
        0,
        {"model": {"encoder": layer}, "frozen": ["suggester"]},
        training={"dropout": 0.0, "optimizer": {"grad_clip": 0.0}},
        initialize={"components": {"bert_wsd": {"inventory": str(inventory)}}},
    )
