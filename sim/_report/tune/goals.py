"""The goals, and how far a set of rules is from them."""

from __future__ import annotations

import math

from msgspec.structs import asdict

from sim._formatting import format_rules
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._model.studies.tune import Contender, RulesTrial, ScaledGoal, TuneResult
from sim._report.figures import amount
from sim._stats.skill import among_equals

_SIGNS = {"=": "", "<=": "at most ", ">=": "at least "}


class GoalCheck(ScaledGoal, kw_only=True):
    measure: Measure
    suffix: str  # follows a value in a sentence
    seats_are_dealt: bool

    @property
    def wish(self) -> str:
        return f"{_SIGNS[self.sign]}{self.target * self.measure.scale:,.6g}{self.suffix}"

    @property
    def slack(self) -> float:
        """An exact value is never hit, so one step from it will do."""
        return self.unit if self.sign == "=" else 0

    def figure(self, entry: RulesTrial) -> Interval | None:
        return entry.measures.get(self.measure.name)

    def shown(self, entry: RulesTrial) -> Interval | None:
        figure = self.figure(entry)
        return figure and figure.times(self.measure.scale)

    def told(self, entry: RulesTrial) -> str:
        figure = self.shown(entry)
        return amount(figure, self.suffix) if figure else "not measured"

    def gap(self, entry: RulesTrial) -> Interval:
        """From the target, with the least and the most that the measure's interval allows."""
        figure = self.figure(entry)
        if not figure:
            return Interval(math.inf, math.inf, math.inf)
        mean, *ends = (self.distance(value) for value in figure)
        least = 0 if figure.low <= self.target <= figure.high else min(ends)
        if hidden := self.hidden_range(entry):
            worst = max(*ends, *map(self.distance, hidden))
            return Interval(worst, least, worst)
        return Interval(mean, least, max(ends))

    def hidden_range(self, entry: RulesTrial) -> tuple[float, float] | None:
        """What the figure may stand for, if unequal policies hide it."""
        figure = self.figure(entry)
        if not figure or not self.seats_are_dealt:
            return None
        return among_equals(self.measure.name, figure.low, figure.high, means_of(entry))

    def is_met(self, entry: RulesTrial) -> bool:
        return self.gap(entry).high <= self.slack and not self.hidden_range(entry)

    def is_missed(self, entry: RulesTrial) -> bool:
        return self.gap(entry).low > self.slack


def means_of(entry: RulesTrial) -> dict[str, float]:
    return {name: figure.mean for name, figure in entry.measures.items()}


def goals_of(result: TuneResult) -> list[GoalCheck]:
    measures, dealt = result.describe(result.goals), not result.fixed_seats
    return [
        GoalCheck(
            measure=measures[name],
            suffix=measures[name].sign or measures[name].unit_of_change(result.about),
            **asdict(stored),
            seats_are_dealt=dealt,
        )
        for name, stored in result.goals.items()
    ]


def asked_goals(result: TuneResult) -> list[GoalCheck]:
    return [goal for goal in goals_of(result) if goal.asked]


def miss(result: TuneResult, entry: RulesTrial) -> Interval | None:
    """All goals' distances in one. Its ends take every goal at its best or its worst, which is cautious."""
    steps = [goal.gap(entry).times(math.sqrt(goal.weight) / goal.unit) for goal in goals_of(result)]
    total = Interval(*(math.hypot(*ends) for ends in zip(*steps, strict=True)))
    return total if math.isfinite(total.mean) else None


def rules_of(entry: Contender) -> str:
    return format_rules(entry.changes) or "the current rules"


def contenders(result: TuneResult) -> dict[str, Contender]:
    """The best, the runners-up and the base, each once and by a short name."""
    ranked = [result.best, *result.runners_up]
    named = {f"No. {rank}" if rank > 1 else "Best": entry for rank, entry in enumerate(ranked, 1)}
    named = {name if entry.changes else f"{name} (base)": entry for name, entry in named.items()}
    return named | ({"Base": result.base} if result.base and all(entry.changes for entry in ranked) else {})
