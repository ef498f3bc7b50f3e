"""The results of a sensitivity analysis."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import msgspec

from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._model.results import Positive, StudyResult


class RuleEffect(msgspec.Struct):
    swing: Interval  # the typical change when this rule alone is drawn anew
    share: Interval | None  # the total Sobol index
    clear: bool
    inert: bool


class MeasureEffects(msgspec.Struct):
    is_share: bool
    mean: float
    spread: float
    noise: float
    rules: dict[str, RuleEffect]


class OverDraws(msgspec.Struct, kw_only=True):
    """One measure's difference from the base: as the rules stand, and under each draw."""

    difference: Interval
    keeps_sign: Interval
    clearly_same: int
    clearly_opposite: int
    average: Interval
    draws: list[float]
    margins: list[float]


class VariantComparison(msgspec.Struct, kw_only=True):
    varied: dict[str, Any]
    base: dict[str, Any]
    games: Positive
    standing_games: Positive
    measures: dict[str, OverDraws]


class SensitivityResult(StudyResult, kw_only=True):
    rules: dict[str, Any]  # those that were held fixed
    seats: Positive
    assumed: bool
    factors: dict[str, str]
    samples: Positive
    games: Positive
    effects: dict[str, MeasureEffects]
    comparisons: list[VariantComparison]
    score_spread: float = 0  # the standard deviation of a player's score, where players are after it

    @property
    def aim(self) -> Aim:
        return Aim(self.about, self.seats, self.score_spread)

    def telling(self, names: Iterable[str]) -> dict[str, Measure]:
        """Those of these measures that a report speaks of."""
        return {name: each for name, each in self.describe(names).items() if not self.aim.is_beside_the_point(each)}

    def matters(self, measure: Measure) -> float:
        usual = self.effects[measure.name].mean if measure.name in self.effects else 0
        return measure.matters(self.seats, usual, self.score_spread)
