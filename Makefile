PYTHON ?= python3
BIN := .venv/bin
# The package is installed as a tree of links, which is made again when a folder gains or loses a file.
FOLDERS := $(shell find api threads detectors storage -type d -not -name __pycache__)

.PHONY: install demo test lint bench bench-postgres bench-long quality trials screenshot train lock

install: .venv/.linked

.venv/.installed: requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.lock
	@touch $@

.venv/.linked: .venv/.installed pyproject.toml $(FOLDERS)
	@rm -rf build
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --reinstall -e . -C editable_mode=strict
	@touch $@

demo: export WHYTHREAD_HOME := $(CURDIR)/.demo
demo: export WHYTHREAD_DATABASE_URL :=
demo: export WHYTHREAD_DETECTOR := local
demo: install
	$(BIN)/whythread import examples/team.txt
	$(BIN)/whythread import --space personal examples/person.jsonl
	$(BIN)/whythread dream
	$(BIN)/whythread dream --space personal
	$(BIN)/whythread threads
	$(BIN)/whythread show hosting
	$(BIN)/whythread why "Why don't we use MongoDB?"
	$(BIN)/whythread serve

test: install
	$(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p whythread
	$(BIN)/lint-imports

# mem0 wants spaCy's English model, which is not on PyPI.
.venv-peer/model: | .venv/.installed
	$(PYTHON) -m venv .venv-peer
	$(BIN)/uv pip install --quiet --python .venv-peer/bin/python --group peer
	micromamba create --quiet --yes --no-deps --prefix $(CURDIR)/$@ --channel conda-forge spacy-model-en_core_web_sm

bench: install .venv-peer/model
	PYTHONPATH=$$(dirname $$(find .venv-peer/model -name 'en_core_web_sm*.dist-info')) \
		$(BIN)/python benchmarks/beside_mem0.py .venv-peer/bin/python $(CASES)
	$(BIN)/python benchmarks/under_load.py

bench-postgres: install
	$(BIN)/python benchmarks/many_spaces.py

bench-long: install
	$(BIN)/python benchmarks/long_work.py

quality: install
	for cases in lone plain hard coding; do echo "$$cases"; \
		$(BIN)/python benchmarks/score.py benchmarks/cases/$$cases --command $(BIN)/whythread $(FLAGS) || exit; done

trials: install
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group trials
	$(BIN)/python benchmarks/crashes.py
	$(BIN)/python benchmarks/fuzz_api.py
	$(BIN)/python benchmarks/fuzz_parsers.py
	$(BIN)/python benchmarks/scaling.py

screenshot: install
	$(BIN)/python benchmarks/screenshots.py

train:
	$(PYTHON) -m venv .venv-train
	.venv-train/bin/pip install --quiet uv
	.venv-train/bin/uv pip install --quiet --python .venv-train/bin/python --group train -e .
	OMP_NUM_THREADS=1 .venv-train/bin/python -m training.train

lock: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		--group dev pyproject.toml -o requirements.lock
