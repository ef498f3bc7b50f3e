"""The results of a search for the rules that come closest to the goals."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from sim._model.interval import Interval
from sim._model.results import OneTableResult, Positive


class Goal(msgspec.Struct):
    sign: str
    target: float
    weight: float

    def __str__(self) -> str:
        return f"{self.sign}{self.target:.12g}" + (f":{self.weight:.12g}" if self.weight != 1 else "")

    def distance(self, value: float) -> float:
        above = value - self.target
        return abs(above) if self.sign == "=" else max(0.0, above if self.sign == "<=" else -above)


class ScaledGoal(Goal):
    unit: float  # one step of the scale that all goals share
    asked: bool


class RulesTrial(msgspec.Struct):
    varied: dict[str, Any]
    miss: float
    measures: dict[str, Interval]


class Contender(RulesTrial):
    """Rules that were played again on new games."""

    changes: dict[str, Any]


class TuneResult(OneTableResult, kw_only=True):
    varied: dict[str, Any]
    changes: dict[str, Any]
    miss: float
    measures: dict[str, Interval]
    goals: dict[str, ScaledGoal]
    runners_up: list[Contender]
    best_for: dict[str, Contender]
    base: Contender | None
    searched: dict[str, str]
    at_edge: list[str]
    run_command: str
    max_changes: int | None
    whole_grid: bool
    forbidden: int
    trial_games: Positive
    trials: Annotated[list[RulesTrial], msgspec.Meta(min_length=1)]

    @property
    def best(self) -> Contender:
        return Contender(self.varied, self.miss, self.measures, self.changes)
