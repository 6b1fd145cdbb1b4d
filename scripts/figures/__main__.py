"""Make the manual's tables and plots from results/: `python scripts/figures`.

A table replaces whatever stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

import concepts
import models
import multilingual
import paper
import senses

from spacy_wsd.files import atomic

made = (
    models.tables() | multilingual.tables() | paper.tables() | concepts.tables() | senses.tables()
)
for page in Path("README.md"), *Path("docs").glob("*.md"):
    text = re.sub(
        r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}\n{made[match[2]]}\n{match[3]}",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    with atomic(page) as scratch:
        scratch.write_text(text, encoding="utf-8")
models.plot_coverage()
models.plot_speed()
paper.plot_layer_weights()
