"""A figure with its interval, and how figures are put in words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_FRACTIONS = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth"}


class Figure(NamedTuple):
    """An estimate and the ends of its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def read(cls, stored: Mapping[str, float]) -> Figure:
        return cls(stored["mean"], stored["low"], stored["high"])

    @property
    def half_width(self) -> float:
        """The longer of the two."""
        return max(self.high - self.mean, self.mean - self.low)

    def less(self, amount: float) -> Figure:
        return Figure(self.mean - amount, self.low - amount, self.high - amount)

    def times(self, factor: float) -> Figure:
        low, high = sorted((self.low * factor, self.high * factor))
        return Figure(self.mean * factor, low, high)

    def unsigned(self) -> Figure:
        """For a sentence whose verb gives the direction."""
        return self.times(-1) if self.mean < 0 else self

    def apart_from(self, other: Figure) -> Figure:
        """The difference. Adding the arms is safe however the two are correlated."""
        return Figure(self.mean - other.mean, self.low - other.high, self.high - other.low)


def decimals(*figures: Figure) -> int:
    """As many as the widest interval bears out."""
    half_width = max(figure.half_width for figure in figures)
    if half_width == 0:
        return 0 if all(figure.mean == round(figure.mean) for figure in figures) else 1
    return 0 if half_width >= 3 else min(4, max(1, math.ceil(-math.log10(half_width / 0.8))))


def number(value: float, places: int = 0, *, signed: bool = False) -> str:
    rounded = round(value, places) + 0.0  # no negative zero
    return f"{rounded:{'+' if signed and rounded else ''},.{places}f}"


def span(figure: Figure, places: int | None = None, *, signed: bool = False) -> str:
    places = decimals(figure) if places is None else places
    return f"{number(figure.low, places, signed=signed)} to {number(figure.high, places, signed=signed)}"


def amount(figure: Figure, unit: str = "") -> str:
    """As in "2.1 points (1.9 to 2.3)", where the unit is " points"."""
    return number(figure.mean, decimals(figure)) + unit + (f" ({span(figure)})" if figure.half_width else "")


def percent(share: Figure) -> str:
    return amount(share.times(100), "%")


def points(difference: Figure) -> str:
    return amount(difference.times(100), " points")


def rough_percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"


def proportion(part: float) -> str:
    """As people say it, where a simple fraction is within half a point."""
    return next((words for n, words in _FRACTIONS.items() if abs(part - 1 / n) < 0.005), f"{part:,.0%}")


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def some(items: Sequence[str], most: int = 4) -> str:
    """A list that may be too long for a sentence."""
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])


def are_numbers(values: Iterable[object]) -> bool:
    return all(type(value) in (int, float) for value in values)


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many, evenly spaced, with both ends."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / max(1, most - 1))] for step in range(most)]
