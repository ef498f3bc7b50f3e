"""All the findings of a sweep."""

from __future__ import annotations

from sim._model.measure import LENGTH
from sim._report.document import Finding, Kind
from sim._report.figures import amount
from sim._report.sweep import difficulty, effects, fairness, pace, scores
from sim._report.sweep.grid import VariantGrid


def findings(grid: VariantGrid) -> list[Finding]:
    found = [each for topic in (difficulty, scores, fairness, pace, effects) for each in topic.findings(grid)]
    length = amount(grid.base.measures[LENGTH], f" {grid.rounds}")
    return found or [Finding(grid.of_base(f"a game lasts {length} on average."), Kind.CLEAR)]
