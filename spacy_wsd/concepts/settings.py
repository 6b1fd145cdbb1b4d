"""The choices that decide a store's content."""

from dataclasses import dataclass

from ..errors import WSDError, require_choice

SENTENCE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCE_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

# In order of precedence. The editors' links come before them all.
INTRA_PAGE = ("surface", "lemma", "person")
INTER_PAGE = ("inlink", "network", "category", "monosemous")
SOURCES = ("link", *INTRA_PAGE, *INTER_PAGE)
SWITCHES = (*INTRA_PAGE, *INTER_PAGE, "overlap")


@dataclass(frozen=True)
class Settings:
    without: tuple[str, ...] = ()  # Of SWITCHES.
    min_category_links: int = 2
    max_category_entropy: float = 9.0  # Bits.
    min_specificity: float = 2.0

    def __post_init__(self) -> None:
        for name in self.without:
            require_choice("heuristic", name, SWITCHES)
        if min(self.min_category_links - 1, self.max_category_entropy, self.min_specificity) < 0:
            raise WSDError(
                f"A limit in {self} is too low. Use 1 link or more, and nothing negative."
            )
