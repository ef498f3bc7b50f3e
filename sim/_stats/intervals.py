"""Intervals for a mean, from its exact sums.

Each end is worked out as if one more game had been played, with the worst result for that end. That is what keeps an
interval honest for few games and rare events; with many games it makes no difference.
"""

from __future__ import annotations

import math

from scipy import special

from sim._model.interval import Interval

TAIL = 0.025
_NORMAL_ENOUGH = 1e5  # a beta with both shapes above this is normal to a few thousandths of its spread


def z_for(tail: float) -> float:
    return float(-special.ndtri(tail))


def _with_one_more(mean: float, variance: float, games: float, extra: float) -> tuple[float, float]:
    """The mean and one game's variance, after one more game whose value is `extra`. `variance` is the mean's."""
    share = games / (games + 1)
    return mean + (extra - mean) / (games + 1), share * (variance * games + (extra - mean) ** 2 / (games + 1))


def bounded(mean: float, variance: float, games: float, least: float, most: float, tail: float = TAIL) -> Interval:
    """For values known to lie from `least` to `most`. For wins and losses alone this is Clopper and Pearson's."""
    span = most - least

    def end(extra: int, level: float) -> float:
        centre, spread = _with_one_more((mean - least) / span, variance / span**2, games, extra)
        if spread <= 0:
            return mean
        weight = centre * (1 - centre) * (games + 2) / spread - 1
        if min(centre, 1 - centre) * weight > _NORMAL_ENOUGH:
            return least + span * (centre + float(special.ndtri(level)) * math.sqrt(spread / (games + 2)))
        if min(centre, 1 - centre) * weight <= 0:
            return mean
        if centre > 0.5:  # the quantile is precise near 0, not near 1
            return most - span * float(special.betaincinv((1 - centre) * weight, centre * weight, 1 - level))
        return least + span * float(special.betaincinv(centre * weight, (1 - centre) * weight, level))

    low, high = max(least, end(0, tail)), min(most, end(1, 1 - tail))
    return Interval(mean, float(min(mean, low)), float(max(mean, high)))


def unbounded(mean: float, variance: float, games: int, below: float, above: float, tail: float = TAIL) -> Interval:
    """Student's interval, with the one more game taken to be `below` for the low end and `above` for the high."""
    t = float(-special.stdtrit(max(1, games - 1), tail))

    def end(extra: float, sign: int) -> float:
        centre, spread = _with_one_more(mean, variance, games, extra)
        return centre + sign * t * math.sqrt(spread / games)

    return Interval(mean, min(mean, end(below, -1)), max(mean, end(above, 1)))


def jointly(figure: Interval, comparisons: int) -> Interval:
    """A 95% interval, stretched to hold for so many comparisons at once (Bonferroni)."""
    mean, stretch = figure.mean, z_for(TAIL / comparisons) / z_for(TAIL)
    return Interval(mean, mean - stretch * (mean - figure.low), mean + stretch * (figure.high - mean))


def independent_difference(one: Interval, other: Interval) -> Interval:
    """Of figures from different games."""
    mean = one.mean - other.mean
    below = math.hypot(one.mean - one.low, other.high - other.mean)
    return Interval(mean, mean - below, mean + math.hypot(one.high - one.mean, other.mean - other.low))
