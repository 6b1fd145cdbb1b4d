import subprocess
import sys

import pytest

EXTRAS = ("duckdb", "faiss", "gensim", "matplotlib", "pyarrow", "ray", "wn")


@pytest.mark.slow
def test_prediction_imports_little_and_the_commands_need_no_extra(tiny_model):
    script = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS!r}))  # Importing one of these now fails.
import spacy
assert spacy.load({tiny_model!r})("by the river")[2]._.sense
print(*(name for name in sys.modules if name.startswith("spacy_wsd.")))
import spacy_wsd.cli.research
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.split(".")[1] for name in modules}
    assert "pipeline" in packages
    assert not packages & {"training", "concepts", "jobs", "cli"}
