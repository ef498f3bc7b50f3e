"""How figures are put in words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

from sim._formatting import plural
from sim._model.interval import Interval

T = TypeVar("T")


def decimals(*figures: Interval) -> int:
    """As many as the widest interval bears out."""
    half_width = max(figure.half_width for figure in figures)
    if half_width == 0:
        return 0 if all(figure.mean == round(figure.mean) for figure in figures) else 1
    return 0 if half_width >= 3 else min(4, max(1, math.ceil(-math.log10(half_width / 0.8))))


def number(value: float, places: int = 0, *, signed: bool = False) -> str:
    rounded = round(value, places) + 0.0  # no negative zero
    return f"{rounded:{'+' if signed and rounded else ''},.{places}f}"


def span(figure: Interval, places: int | None = None, *, signed: bool = False) -> str:
    places = decimals(figure) if places is None else places
    return f"{number(figure.low, places, signed=signed)} to {number(figure.high, places, signed=signed)}"


def amount(figure: Interval, unit: str = "") -> str:
    """As in "2.1 points (1.9 to 2.3)", where the unit is " points"."""
    return number(figure.mean, decimals(figure)) + unit + (f" ({span(figure)})" if figure.half_width else "")


def percent(share: Interval) -> str:
    return amount(share.times(100), "%")


def points(difference: Interval) -> str:
    return amount(difference.times(100), " percentage points")


def rough_percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"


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
