"""The results of a run and of a sweep."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from sim._model.interval import Interval
from sim._model.measure import LENGTH, UNFINISHED, seat_measure
from sim._model.results import Positive, StudyResult


class Percentile(msgspec.Struct):
    """A length with its 95% interval, in whole rounds."""

    mean: int
    low: int
    high: int

    @property
    def interval(self) -> Interval:
        return Interval(self.mean, self.low, self.high)


class Percentiles(msgspec.Struct, rename=lambda name: name.removeprefix("p")):
    p5: Percentile
    p25: Percentile
    p50: Percentile
    p75: Percentile
    p95: Percentile
    p99: Percentile


class OneGame(msgspec.Struct):
    length: int
    index: int


class Lengths(msgspec.Struct, kw_only=True):
    percentiles: Percentiles
    bar_width: Positive
    bars: list[int]
    beyond_bars: int
    shortest: OneGame
    longest: OneGame


class VariantResult(msgspec.Struct, kw_only=True, omit_defaults=True):
    varied: dict[str, Any]
    rules: dict[str, Any]
    games: Positive
    measures: dict[str, Interval]
    versus_base: dict[str, Interval] = {}
    lengths: Lengths

    def __post_init__(self) -> None:
        if type(self.rules.get("players")) is not int or self.players < 1:
            raise ValueError("`rules` lacks the number of players")
        for name in (LENGTH, UNFINISHED, *map(seat_measure, range(self.players))):
            if name not in self.measures:
                raise ValueError(f"`measures` lacks `{name}`")

    @property
    def players(self) -> int:
        return int(self.rules["players"])


class Precision(msgspec.Struct):
    asked: float
    widest: float
    reached: bool


class RunResult(StudyResult, kw_only=True):
    precision: Precision | None = None
    variants: Annotated[list[VariantResult], msgspec.Meta(min_length=1)]


class SweepResult(RunResult, kw_only=True):
    vary: list[str]
    base: VariantResult | None  # an interrupted sweep may not have come to it

    def __post_init__(self) -> None:
        if any(set(self.vary) - set(each.varied) for each in (*self.variants, self.base) if each):
            raise ValueError("a variant's `varied` lacks a rule of `vary`")
