PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

# Compiling all that pip installs takes minutes, so Python does it as it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint

demo: .venv/installed
	$(BIN)/spacy-wsd annotate docs/examples/sample.txt

test quick: export SPACY_WSD_CACHE = $(CURDIR)/.venv/cache
# With two test processes, idle threads must not spin.
test quick: export OPENBLAS_NUM_THREADS = 1
test quick: export OMP_WAIT_POLICY = PASSIVE

test: .venv/installed
	$(PYTEST)

quick: .venv/installed
	$(PYTEST) -m "not slow"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: requirements.txt setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --no-compile -r requirements.txt -e .
	touch $@
