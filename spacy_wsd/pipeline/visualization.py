"""A text with its senses, as self-contained HTML.

displaCy draws one label per span, and has no place for a gloss or for runners-up.
"""

from collections.abc import Iterable
from html import escape

from spacy.tokens import Doc

from ..lexicon.lexelts import split_lexelt
from .annotations import viewed_readings
from .readings import Reading, SenseView

_SHOWN_CANDIDATES = 4
_STYLE = """<style>
.wsd { font: 18px/2.9 system-ui, sans-serif; white-space: pre-wrap; overflow-wrap: anywhere;
  color: #1b1b1b; background: #fff; max-width: 52em; margin: 0 auto; padding: 1em 1em 11em; }
.wsd:has(+ .wsd) { padding-bottom: 1em; border-bottom: 1px solid #ddd; }
.wsd h2 { font-size: 14px; line-height: 1.5; color: #555; margin: 0; }
.wsd .target { position: relative; display: inline-flex; flex-direction: column; line-height: 1.3;
  text-align: center; padding: 2px 6px; border-radius: 5px; background: #eee; cursor: help; }
.wsd .n { background: #d6e9fb; } .wsd .v { background: #d9f2d9; }
.wsd .a { background: #fde8c8; } .wsd .r { background: #ecdff7; }
.wsd .unsure { background: none; outline: 1px dashed #888; }
.wsd .label { display: block; font-size: 11px; color: #444; }
.wsd .card { display: none; position: absolute; z-index: 1; top: 100%; left: 50%;
  transform: translateX(-50%); width: min(26em, 90vw); padding: 4px 12px; font-size: 14px;
  text-align: left; white-space: normal; background: #fff; border: 1px solid #bbb;
  border-radius: 6px; box-shadow: 0 3px 10px #0003; }
.wsd .target:is(:hover, :focus) .card { display: block; }
.wsd .candidate { display: block; margin: 6px 0; }
.wsd .confidence { display: block; margin: 6px 0; font-size: 12px; color: #555; }
.wsd .candidate + .candidate { color: #555; }
@supports (anchor-scope: all) {
  .wsd .target { anchor-name: --target; anchor-scope: --target; }
  .wsd .card { position: fixed; inset: auto; transform: none; position-anchor: --target;
    position-area: bottom; position-try-fallbacks: flip-block; }
}
</style>"""
PAGE_START = (
    '<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>Word senses</title>'
    f'<meta name="viewport" content="width=device-width">{_STYLE}</head><body>\n'
)
PAGE_END = "</body></html>\n"


class Html(str):
    """A string that notebooks display as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def _describe(view: SenseView, reading: Reading) -> list[tuple[str, str]]:
    """A heading and a gloss for the answer, if there is one, and for the runners-up."""
    shares = {sense: f" · {share:.0%}" for sense, share in reading.candidates[:_SHOWN_CANDIDATES]}
    if reading.sense and reading.score is None:
        shares.pop(reading.sense, None)
        shares = {reading.sense: " · first sense" if reading.predicted else "", **shares}
    found = [(sense, view.meaning(sense), share) for sense, share in shares.items()]
    return [(escape((m.synset or sense) + share), escape(m.gloss)) for sense, m, share in found]


def _target(view: SenseView, text: str, reading: Reading) -> str:
    described = _describe(view, reading)
    card = "".join(f'<span class="candidate"><b>{a}</b> {b}</span>' for a, b in described)
    if reading.confidence is not None:
        card += f'<span class="confidence">Confidence: {reading.confidence:.0%}</span>'
    _, pos = split_lexelt(reading.lexelt)
    style, label = (pos, described[0][0]) if reading.sense else ("unsure", "?")
    return (
        f'<span class="target {escape(style)}" tabindex="0">{escape(text)}'
        f'<span class="label">{label}</span><span class="card">{card}</span></span>'
    )


def render_doc(doc: Doc, title: str = "", spans_key: str | None = None) -> str:
    text = doc.text
    parts = [
        (start, end, view, reading)
        for view, reading in viewed_readings(doc, spans_key)
        for start, end in reading.parts
    ]
    html = [f"<h2>{escape(title)}</h2>"] if title else []
    done = 0
    for start, end, view, reading in sorted(parts, key=lambda part: part[:2]):
        if start >= done:  # Marked targets can overlap.
            html += [escape(text[done:start]), _target(view, text[start:end], reading)]
            done = end
    return f'<div class="wsd">{"".join(html)}{escape(text[done:].rstrip())}</div>\n'


def render(docs: Doc | Iterable[Doc], *, page: bool = False, spans_key: str | None = None) -> Html:
    """Show each target's synset and probability, and on hover its gloss, runners-up and confidence.

    page (bool): A whole page, to save as a file. The default suits a notebook.
    spans_key (str | None): One component's group. The default is what the tokens show.
    """
    docs = [docs] if isinstance(docs, Doc) else docs
    body = "".join(render_doc(doc, spans_key=spans_key) for doc in docs)
    return Html(PAGE_START + body + PAGE_END if page else _STYLE + body)
