PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench reference error-rates reports docs clean

demo test:
	@$(PYTHON) tasks.py $@

.PHONY: test-lowest test-newest
test-lowest test-newest:
	@$(PYTHON) tasks.py $@ $(ARGS)

.PHONY: test-wine
test-wine:
	@tests/wine/run.sh -q -rs $(ARGS)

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
	rm -rf .venv .venvs .wine .hypothesis .*_cache

.venv/has-%: pyproject.toml
	@$(PYTHON) tasks.py install $*
