"""The results of a run and of a sweep."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec

from sim._model.interval import Interval
from sim._model.measure import LENGTH, UNFINISHED, seat_measure
from sim._model.results import Positive, StudyResult


class Percentile(msgspec.Struct):
    """A whole number with its 95% interval."""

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


class Distribution(msgspec.Struct, kw_only=True):
    """The bars reach from the 0.5th percentile to the 99.5th, or a little further."""

    count: Positive
    spread: float  # the standard deviation
    least: int
    most: int
    percentiles: Percentiles
    bar_start: int
    bar_width: Positive
    bars: list[int]


class Scores(msgspec.Struct):
    all: Distribution  # of every player's score
    winning: Distribution | None
    margin: Distribution | None


class CurvePoint(msgspec.Struct):
    mean: float
    low: float
    high: float
    spread: float  # the standard deviation


class Curve(msgspec.Struct, kw_only=True):
    """The lists go together. A point is None where no game that was still running had such a player."""

    rounds: list[int]  # played so far; 0 is the start
    running: list[int]  # the games that lasted so long, of those that were followed
    winners: list[CurvePoint | None]
    others: list[CurvePoint | None]


class GroupMatchUp(msgspec.Struct):
    """The win rate of a player of one group, in the games where another player is of the group `against`."""

    group: str
    against: str
    games: int
    win: Interval


class Teams(msgspec.Struct, kw_only=True):
    sizes: dict[str, float]  # the mean number of players in each
    of_seat: list[str | None]  # None for a seat whose team differed between games
    alike: list[list[int]]  # the seats, from 1, that can be compared with each other


class VariantResult(msgspec.Struct, kw_only=True, omit_defaults=True):
    varied: dict[str, Any]
    rules: dict[str, Any]
    games: Positive
    measures: dict[str, Interval]
    versus_base: dict[str, Interval] = {}
    lengths: Lengths
    teams: Teams | None = None
    scores: Scores | None = None
    curves: dict[str, Curve] = {}
    match_ups: dict[str, list[GroupMatchUp]] = {}
    replay: str = ""  # where a policy's parameter is varied, which `--set` cannot give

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


class OfPolicy(msgspec.Struct):
    """The sweep with this policy in every seat."""

    policy: str
    variants: Annotated[list[VariantResult], msgspec.Meta(min_length=1)]
    base: VariantResult | None


class SweepResult(RunResult, kw_only=True):
    vary: list[str]
    base: VariantResult | None  # an interrupted sweep may not have come to it
    across: list[OfPolicy] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        others = (each for kind in self.across for each in (*kind.variants, kind.base))
        if any(set(self.vary) - set(each.varied) for each in (*self.variants, self.base, *others) if each):
            raise ValueError("a variant's `varied` lacks a rule of `vary`")

    @property
    def kinds(self) -> list[SweepResult]:
        """A sweep for each kind of player, this one's first."""
        others = (kind for kind in self.across if [kind.policy] != self.policies)
        return [
            self,
            *(msgspec.structs.replace(self, policies=[k.policy], variants=k.variants, base=k.base) for k in others),
        ]
