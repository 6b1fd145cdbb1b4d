"""The files of a Hugging Face encoder: where they come from and what identifies them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import srsly

from ..errors import WSDError
from ..files import atomic, digest, file_digest, user_cache

DEFAULT_ENCODER = "google-bert/bert-base-cased"
DEFAULT_REVISION = "cd5ef92a9fb2f889e972770a36d4ed042daf221e"

# No pattern matches pytorch_model.bin, which is a pickle.
_PATTERNS = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "s*.model",
]


@dataclass
class Checkpoint:
    """An encoder on the local disk."""

    name: str
    revision: str | None
    folder: Path

    @property
    def files(self) -> list[Path]:
        return sorted({path for pattern in _PATTERNS for path in self.folder.glob(pattern)})

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {path.name: file_digest(path) for path in self.files}

    @property
    def weights_digest(self) -> str:
        """Identifies the vectors that a head was trained on."""
        return digest([value for name, value in self._digests.items() if "safetensors" in name])

    @property
    def digest(self) -> str:
        """Identifies the weights, the configuration and the tokenizer."""
        return digest(self._digests)

    @cached_property
    def config(self) -> Any:
        from transformers import AutoConfig

        return AutoConfig.from_pretrained(self.folder)

    def load_torch(self, **options: Any) -> Any:
        """The float32 model, in evaluation mode."""
        from transformers import AutoModel
        from transformers.utils import logging

        # Leaving out the checkpoint's pretraining head is intended, so its report is noise.
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        try:
            model = AutoModel.from_pretrained(self.folder, use_safetensors=True, **options)
        finally:
            logging.set_verbosity(verbosity)
        return model.float().eval()

    def to_dict(self) -> dict[str, Any]:
        files = {path.name: path.read_bytes() for path in self.files}
        return {"name": self.name, "revision": self.revision, "digest": self.digest, "files": files}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Checkpoint":
        """Unpack a saved encoder into the cache, so that its weights need not stay in memory."""
        folder = user_cache("encoders", digest(saved["digest"]))
        for name, content in saved["files"].items():
            path = folder / Path(name).name
            if not path.exists():
                with atomic(path) as scratch:
                    scratch.write_bytes(content)
        checkpoint = cls(saved["name"], saved["revision"], folder)
        if checkpoint.digest != saved["digest"]:
            raise WSDError(
                f"The saved encoder {saved['name']} is damaged. "
                f"Delete {folder}, and install or copy the pipeline again."
            )
        return checkpoint


def fetch_checkpoint(name: str, revision: str | None = None) -> Checkpoint:
    """Find an encoder in a local folder, or on the Hub. Only the first use needs a network."""
    if Path(name).is_dir():
        return _require_whole(Checkpoint(name, None, Path(name).resolve()))
    if name == DEFAULT_ENCODER:
        revision = revision or DEFAULT_REVISION
    # The Hub's cache cannot tell an interrupted snapshot from a whole one. The receipt can.
    receipt = user_cache("downloads", f"{digest(name, revision)}.json")
    if receipt.exists():
        files = [Path(path) for path in srsly.read_json(receipt)]
        if all(path.exists() for path in files):
            return Checkpoint(name, files[0].parent.name, files[0].parent)
    folder = _download(name, revision)
    checkpoint = _require_whole(Checkpoint(name, folder.name, folder))
    with atomic(receipt) as scratch:
        srsly.write_json(scratch, [str(path) for path in checkpoint.files])
    return checkpoint


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=_PATTERNS))
    except Exception as error:  # The Hub's client raises from several unrelated hierarchies.
        raise WSDError(
            f"Cannot download the encoder {name!r} ({type(error).__name__}). Its first use needs a "
            "network connection to huggingface.co: check the name and the connection and try "
            "again, or name a local folder that holds the encoder."
        ) from error


def _require_whole(checkpoint: Checkpoint) -> Checkpoint:
    names = [path.name for path in checkpoint.files]
    needed = {
        "config.json": ("config.json",),
        "safetensors weights": (".safetensors",),
        "tokenizer": ("tokenizer.json", "vocab.txt", "vocab.json", ".model"),
    }
    for what, endings in needed.items():
        if not any(name.endswith(endings) for name in names):
            raise WSDError(
                f"The encoder {checkpoint.name!r} has no {what} in {checkpoint.folder}. Finish its "
                "download with a network connection, or save it with save_pretrained()."
            )
    return checkpoint
