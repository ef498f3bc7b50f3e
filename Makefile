PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench reference error-rates reports audits docs clean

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
	$(BIN)/python benchmarks/audit.py --effort 20 --sound-seeds 7

SWEEPS := stack-limits bribe-rules lockpick-timing melee self-arrest

reports: .venv/has-core
	for name in $(SWEEPS); do $(BIN)/sim sweep scenarios/$$name.toml --out reports/$$name || exit; done
	$(BIN)/sim sweep scenarios/stack-limits.toml --across all --games 60000 --out reports/stack-limits-across
	for name in bribe-rules lockpick-timing; do \
		$(BIN)/sim sweep scenarios/$$name.toml --across all --games 4000 --out reports/$$name-across || exit; done
	$(BIN)/sim sweep scenarios/bribe-rules.toml --policy miser --policy learned --games 20000 --out reports/bribe-rules-learned
	$(BIN)/sim sensitivity scenarios/lockpick-timing.toml --assumed --games 2000 --out reports/lockpick-assumed
	$(BIN)/sim tune scenarios/fairest-vendetta.toml --max-changes 1 --out reports/fairest-vendetta

audits: .venv/has-core
	for name in vendetta train comploty; do $(BIN)/sim audit $$name --out reports/audit-$$name || exit; done
	$(BIN)/sim audit examples/harbour.py --out reports/audit-harbour

docs: .venv/has-core
	$(BIN)/python docs/refresh.py

clean:
	rm -rf .venv .venvs .wine .hypothesis .*_cache

.venv/has-%: pyproject.toml
	@$(PYTHON) tasks.py install $*
