"""Word pieces for spaCy tokens. Each token is split alone, so no piece belongs to two tokens."""

from functools import lru_cache

from spacy.tokens import Span

from ..lexicon.spelling import plain
from .checkpoint import Checkpoint

MAX_TOKEN_PIECES = 32


class PieceTokenizer:
    def __init__(self, checkpoint: Checkpoint):
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # A typed "[SEP]" is text.
        sample = self._backend.encode("a")
        inner = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
        self.opening: list[int] = sample.ids[: inner[0]]
        self.closing: list[int] = sample.ids[inner[-1] + 1 :]
        # Models of RoBERTa's family reserve two positions.
        positions = getattr(checkpoint.config, "max_position_embeddings", 512) - 2
        self.max_length: int = min(tokenizer.model_max_length, positions)
        self._word = lru_cache(maxsize=50_000)(self._split_word)

    def text(self, text: str) -> list[int]:
        return self._backend.encode(text, add_special_tokens=False).ids

    def strings(self, ids: list[int]) -> list[str]:
        return [self._backend.id_to_token(i) for i in ids]

    def _split_word(self, word: str, after_space: bool) -> tuple[int, ...]:
        word = plain(word).strip()
        return tuple(self.text(" " * after_space + word)[:MAX_TOKEN_PIECES]) if word else ()

    def sentence(self, sentence: Span) -> list[tuple[int, ...]]:
        """The pieces of each token. Whitespace and invisible characters have none."""
        tokens = [(token.text, bool(token.whitespace_)) for token in sentence]
        # A cased vocabulary shreds capitals into letters, so a shouted sentence is lowered.
        shouted = len(tokens) > 2 and "".join(word for word, _ in tokens).isupper()
        pieces, after_space = [], True
        for word, space in tokens:
            pieces.append(self._word(word.lower() if shouted else word, after_space))
            after_space = space or word.isspace()
        return pieces
