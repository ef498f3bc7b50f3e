"""The goals, and how far a set of rules is from them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from sim._formatting import format_rules
from sim._model.interval import Interval
from sim._model.measure import Measure
from sim._report.document import Data
from sim._report.figures import amount, read_interval
from sim._report.measures import describe, unit_of_change
from sim._stats.skill import among_equals

_SIGNS = {"=": "", "<=": "at most ", ">=": "at least "}


@dataclass(frozen=True)
class Goal:
    measure: Measure
    suffix: str  # follows a value in a sentence
    sign: str
    target: float
    weight: float
    unit: float  # one step of the scale that all goals share
    asked: bool
    seats_are_dealt: bool

    @property
    def wish(self) -> str:
        return f"{_SIGNS[self.sign]}{self.target * self.measure.scale:,.6g}{self.suffix}"

    @property
    def slack(self) -> float:
        """An exact value is never hit, so one step from it will do."""
        return self.unit if self.sign == "=" else 0

    def figure(self, entry: Data) -> Interval | None:
        stored = entry["measures"].get(self.measure.name)
        return read_interval(stored) if stored else None

    def shown(self, entry: Data) -> Interval | None:
        figure = self.figure(entry)
        return figure and figure.times(self.measure.scale)

    def told(self, entry: Data) -> str:
        figure = self.shown(entry)
        return amount(figure, self.suffix) if figure else "not measured"

    def distance(self, entry: Data) -> Interval:
        """From the target, with the least and the most that the measure's interval allows."""
        figure = self.figure(entry)
        if not figure:
            return Interval(math.inf, math.inf, math.inf)
        mean, *ends = (self._off(value) for value in figure)
        least = 0 if figure.low <= self.target <= figure.high else min(ends)
        if hidden := self.hidden_range(entry):
            worst = max(*ends, *map(self._off, hidden))
            return Interval(worst, least, worst)
        return Interval(mean, least, max(ends))

    def hidden_range(self, entry: Data) -> tuple[float, float] | None:
        """What the figure may stand for, if unequal policies hide it."""
        figure = self.figure(entry)
        if not figure or not self.seats_are_dealt:
            return None
        return among_equals(self.measure.name, figure.low, figure.high, means_of(entry))

    def is_met(self, entry: Data) -> bool:
        return self.distance(entry).high <= self.slack and not self.hidden_range(entry)

    def is_missed(self, entry: Data) -> bool:
        return self.distance(entry).low > self.slack

    def _off(self, value: float) -> float:
        above = value - self.target
        return abs(above) if self.sign == "=" else max(0, above if self.sign == "<=" else -above)


def means_of(entry: Data) -> dict[str, float]:
    return {name: figure["mean"] for name, figure in entry["measures"].items()}


def goals_of(data: Data) -> list[Goal]:
    measures, dealt = describe(data, data["goals"]), not data.get("fixed_seats")
    return [
        Goal(
            measures[name], measures[name].sign or unit_of_change(data, measures[name]), **stored, seats_are_dealt=dealt
        )
        for name, stored in data["goals"].items()
    ]


def asked_goals(data: Data) -> list[Goal]:
    return [goal for goal in goals_of(data) if goal.asked]


def miss(data: Data, entry: Data) -> Interval | None:
    """All goals' distances in one. Its ends take every goal at its best or its worst, which is cautious."""
    steps = [goal.distance(entry).times(math.sqrt(goal.weight) / goal.unit) for goal in goals_of(data)]
    total = Interval(*(math.hypot(*ends) for ends in zip(*steps, strict=True)))
    return total if math.isfinite(total.mean) else None


def rules_of(entry: Data) -> str:
    return format_rules(entry["changes"]) or "the rules as they stand"


def contenders(data: Data) -> dict[str, Data]:
    """The best, the runners-up and the base, each once and by a short name."""
    ranked = [data, *data["runners_up"]]
    named = {f"No. {rank}" if rank > 1 else "Best": entry for rank, entry in enumerate(ranked, 1)}
    named = {name if entry["changes"] else f"{name} (base)": entry for name, entry in named.items()}
    return named | ({"Base": data["base"]} if data["base"] and all(entry["changes"] for entry in ranked) else {})
