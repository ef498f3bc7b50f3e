"""All the findings of a sweep."""

from __future__ import annotations

from sim._model.measure import (
    LENGTH,
    seat_measure,
)
from sim._model.studies.sweep import RunResult
from sim._report.document import Finding, Kind
from sim._report.figures import amount, percent
from sim._report.sweep import effects, fairness, pace
from sim._report.sweep.grid import VariantGrid


def findings(result: RunResult) -> list[Finding]:
    grid = VariantGrid(result)
    return [*fairness.findings(grid), *pace.findings(grid), *effects.findings(grid)] or [_plain_facts(grid)]


def _plain_facts(grid: VariantGrid) -> Finding:
    """A game for one has nothing to be fair about."""
    wins, length = grid.base.measures[seat_measure(0)], grid.base.measures[LENGTH]
    text = f"the player wins {percent(wins)} of games, which last {amount(length, f' {grid.rounds}')}."
    return Finding(grid.of_base(text), Kind.CLEAR)
