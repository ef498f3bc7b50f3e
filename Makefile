PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench reference error-rates reports docs clean

demo: .venv/has-core
	$(BIN)/sim sweep vendetta --vary stack_limit=1..4 --games 250000

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --maxprocesses 4

bench: .venv/has-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/cluster.py
	$(BIN)/python benchmarks/players.py

reference: .venv/has-core
	$(BIN)/python benchmarks/reference.py

error-rates: .venv/has-core
	$(BIN)/python benchmarks/intervals.py
	$(BIN)/python benchmarks/searches.py
	$(BIN)/python benchmarks/gate.py

SWEEPS := stack-limits bribe-rules lockpick-timing melee self-arrest

reports: .venv/has-core
	for name in $(SWEEPS); do $(BIN)/sim sweep scenarios/$$name.toml --out reports/$$name || exit; done
	$(BIN)/sim sensitivity scenarios/lockpick-timing.toml --assumed --games 2000 --out reports/lockpick-assumed
	$(BIN)/sim tune scenarios/fairest-vendetta.toml --max-changes 1 --out reports/fairest-vendetta

docs: .venv/has-core
	$(BIN)/python docs/refresh.py

clean:
	rm -rf .venv .hypothesis .*_cache

# A venv that was left half made has no pip, and is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv; the first time takes a minute."
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.$(if $(filter core,$*),,[$*])'
	@touch $@
