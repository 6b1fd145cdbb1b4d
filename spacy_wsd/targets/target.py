"""Targets, and how span groups spell them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Span

from ..errors import WSDError
from ..lexicon.lexelts import parse_lexelt, split_lexelt

SENSES_KEY = "senses"
CONCEPTS_KEY = "concepts"
TARGETS_KEY = "wsd_targets"
NON_TARGETS_KEY = "wsd_non_targets"  # In a reference Doc: words that are known to have no sense.
NAME_LABEL = "name"
OWN_LABELS = "own labels"  # The inventory of a corpus whose senses are in no lexicon.
SPANS_VERSION = 1


@dataclass(frozen=True, slots=True)
class Target:
    tokens: tuple[int, ...]  # In order, with a gap if the target is split.
    lexelt: str
    id: str = ""
    senses: tuple[str, ...] = ()  # Gold or predicted.
    # The suggester's probability that exactly these tokens are a target, and of this lexelt.
    probability: float = field(default=1.0, compare=False)
    hints: tuple[float, ...] = field(default=(), compare=False)  # Its score for each sense, if any.

    @property
    def parts(self) -> list[tuple[int, int]]:
        """The start and end of each unbroken run of tokens."""
        starts = [i for i in self.tokens if i - 1 not in self.tokens]
        ends = [i + 1 for i in self.tokens if i + 1 not in self.tokens]
        return list(zip(starts, ends, strict=True))


def group_spans(spans: Iterable[Span]) -> list[list[Span]]:
    """The spans of each target, in the order of the text: those of one id, or of one extent."""
    groups: dict[object, list[Span]] = {}
    for span in spans:
        if len(span):
            groups.setdefault(span.id or (span.start, span.end), []).append(span)
    return sorted(groups.values(), key=lambda group: min(span.start for span in group))


def _tokens(group: list[Span]) -> tuple[int, ...]:
    return tuple(sorted({i for span in group for i in range(span.start, span.end)}))


def marked_targets(spans: Iterable[Span], need_pos: bool = False) -> list[Target]:
    """Targets from spans that are labelled `lemma.pos`, with a lemma alone, or not at all."""
    targets = []
    for group in group_spans(spans):
        label = group[0].label_.strip()
        lexelt = label and parse_lexelt(label)
        if label and (not lexelt or (need_pos and not split_lexelt(lexelt)[1])):
            raise WSDError(
                f"The target {group[0].text!r} at token {group[0].start} is labelled "
                f"{group[0].label_!r}. Label it lemma.pos, as in 'bank.n' (n, v, a or r), "
                "or give it no label."
            )
        targets.append(Target(_tokens(group), lexelt, group[0].id_))
    return targets


def tagged_targets(spans: Iterable[Span]) -> list[Target]:
    """Targets from spans that are labelled with senses. `kb_id_` holds the lexelt, if known."""
    return [
        Target(
            _tokens(group),
            group[0].kb_id_,
            group[0].id_,
            tuple(dict.fromkeys(span.label_ for span in group)),
        )
        for group in group_spans(spans)
    ]
