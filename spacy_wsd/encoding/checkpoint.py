"""The files of a Hugging Face encoder: where they come from and what identifies them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import srsly

from ..cache import cached
from ..errors import WSDError
from ..files import digest, file_digest, user_cache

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
    layers: int | None = None  # Only this many of its first layers run. None is all.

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
        return digest(self._digests, *[self.layers] * bool(self.layers))

    @cached_property
    def config(self) -> Any:
        from transformers import AutoConfig

        config = AutoConfig.from_pretrained(self.folder)
        if self.layers and self.layers > config.num_hidden_layers:
            raise WSDError(
                f"{self.name} has {config.num_hidden_layers} layers, not {self.layers}. Use fewer."
            )
        config.num_hidden_layers = self.layers or config.num_hidden_layers
        return config

    def load_torch(self, **options: Any) -> Any:
        """The float32 model, in evaluation mode."""
        from transformers import AutoModel
        from transformers.utils import logging

        if self.layers:
            options = {"num_hidden_layers": self.layers, **options}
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
        whole = digest(self._digests)
        return {"name": self.name, "revision": self.revision, "digest": whole, "files": files}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Checkpoint":
        """Unpack a saved encoder into the cache, so that its weights need not stay in memory."""
        folder = user_cache("encoders", digest(saved["digest"]))
        for name, content in saved["files"].items():
            write, check = partial(Path.write_bytes, data=content), partial(_require, content)
            cached(folder / Path(name).name, write, check)
        checkpoint = cls(saved["name"], saved["revision"], folder)
        if checkpoint.digest != saved["digest"]:
            raise WSDError(
                f"The saved encoder {saved['name']} is damaged. Install or copy the pipeline again."
            )
        return checkpoint


def _require(content: bytes, path: Path) -> None:
    if path.read_bytes() != content:
        raise OSError(f"{path} does not hold what was written to it.")


def fetch_checkpoint(name: str, revision: str | None = None) -> Checkpoint:
    """Find an encoder in a local folder, or on the Hub. Only the first use needs a network."""
    if Path(name).is_dir():
        return _require_whole(Checkpoint(name, None, Path(name).resolve()))
    if name == DEFAULT_ENCODER:
        revision = revision or DEFAULT_REVISION

    def write_receipt(path: Path) -> None:
        folder = _download(name, revision)
        checkpoint = _require_whole(Checkpoint(name, folder.name, folder))
        srsly.write_json(path, [str(file) for file in checkpoint.files])

    def read_receipt(path: Path) -> Checkpoint:
        files = [Path(file) for file in srsly.read_json(path)]
        for file in files:
            file.stat()  # It raises if the Hub's cache was emptied.
        return Checkpoint(name, files[0].parent.name, files[0].parent)

    # The Hub's cache cannot tell an interrupted snapshot from a whole one. The receipt can.
    receipt = user_cache("downloads", f"{digest(name, revision)}.json")
    return cached(receipt, write_receipt, read_receipt)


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
