"""`spacy-wsd predict` and `spacy-wsd convert`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.docbin import write_docs
from ..corpora.documents import blank
from ..corpora.formats import corpus_files, read_corpus
from ..corpora.keys import write_key
from ..corpora.lexical_sample import is_later_head, read_lexical_sample
from ..corpora.raganato import read_raganato
from ..corpora.senseval import is_lexical_sample, read_instances
from ..errors import WSDError
from ..evaluation.outcomes import run_pipeline
from ..files import protect_inputs
from ..pipeline.loading import find_component, load_pipeline, shipped_for
from ..targets.target import tagged_targets
from .common import GpuOption, KeyOption, LangOption, MinConfidenceOption, ModelOption

OutputOption = Annotated[Path, Option("--output", "-o", dir_okay=False, help="The file to write.")]


def predict(
    data: Annotated[Path, Argument(help="An all-words X.data.xml, or a lexical sample.")],
    output: OutputOption,
    min_confidence: MinConfidenceOption = None,
    model: ModelOption = None,
    lang: LangOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Answer a benchmark's marked targets, in the official key format."""
    model = model or shipped_for(lang)
    protect_inputs(output, [*corpus_files(data), model])
    nlp = load_pipeline(model, gpu_id, min_confidence=min_confidence, lang=lang)
    component = find_component(nlp)
    if lexical_sample := is_lexical_sample(data):
        references = list(read_lexical_sample(data, None, gold=False))
    else:
        references = list(read_raganato(data, component.inventory, None))
    docs = run_pipeline(nlp, references)
    targets = (t for doc in docs for t in tagged_targets(doc.spans[component.cfg["spans_key"]]))
    answers = {t.id: t.senses for t in targets if not (lexical_sample and is_later_head(t.id))}
    if lexical_sample and not (answers or min_confidence):
        raise WSDError(
            f"The model {model!r} knows no lexelt of {data}. Name another, with --model."
        )
    items = {found.id: found.item for found in read_instances(data)} if lexical_sample else None
    write_key(output, answers, lexical_sample, items)
    print(f"Wrote {len(answers):,} answers to {output}.", file=sys.stderr)


def convert(
    corpus: Annotated[Path, Argument(help="A tagged corpus: its file, or its folder.")],
    output: OutputOption,
    key: KeyOption = None,
    lang: Annotated[str, Option(help="The language of a CSV or JSON Lines file.")] = "en",
    model: ModelOption = "en",
) -> None:
    """Write a corpus as Docs with gold doc.spans["senses"]. Sense keys must be the model's."""
    protect_inputs(output, [*corpus_files(corpus), key, model])
    inventory = find_component(load_pipeline(model)).inventory
    count = write_docs(output, read_corpus(corpus, inventory, key, blank(lang)))
    print(f"Wrote {count:,} documents to {output}.", file=sys.stderr)
