"""Intervals for figures taken over draws of the rules, where one draw in a hundred can outweigh all the others."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from sim._model.interval import Interval
from sim._stats.intervals import TAIL, unbounded

# With this many draws, a tail is taken to reach twice as far as it was seen to. The figure is from simulation.
_FEW_DRAWS = 128


def _extremes(values: np.ndarray, possible: float = -math.inf) -> tuple[float, float]:
    """The worst that one more draw is taken to give, on either side."""
    centre, stretch = float(np.median(values)), 1 + _FEW_DRAWS / len(values)
    least, most = float(values.min()), max(float(values.max()), possible)
    return centre + stretch * (least - centre), centre + stretch * (most - centre)


def mean_over_draws(values: np.ndarray, possible: float = -math.inf) -> Interval:
    """`possible` is a value that a draw could give, though none may have."""
    return unbounded(float(values.mean()), float(values.var()) / len(values), len(values), *_extremes(values, possible))


def square_over_draws(squares: np.ndarray, possible: float = -math.inf) -> Interval:
    """For values that only noise makes negative. One huge draw does not put the low end at 0, as Student's would."""
    found, positive = mean_over_draws(squares, possible), np.maximum(squares, 0)
    if not np.ptp(positive):
        return found
    mean, variance = float(positive.mean()), float(positive.var(ddof=1)) / len(squares)
    half_width = mean - float(special.gammaincinv(mean**2 / variance, TAIL)) * variance / mean
    noise = mean_over_draws(squares - positive)
    return found.clipped(found.mean - math.hypot(half_width, noise.mean - noise.low), math.inf)


def part_over_draws(parts: np.ndarray, wholes: np.ndarray, possible: float) -> Interval:
    """The total of `parts` over that of `wholes`, from 0 to 1. The one more draw adds to just one of the two."""
    t = float(-special.stdtrit(len(parts) - 1, TAIL))

    def end(part: float, whole: float, sign: int) -> float:
        top, bottom = np.append(parts, part), np.append(wholes, whole)
        ratio = max(0.0, float(top.sum() / bottom.sum()))
        return ratio + sign * t * math.sqrt(float(np.sum((top - ratio * bottom) ** 2))) / float(bottom.sum())

    mean = min(1.0, max(0.0, float(parts.sum() / wholes.sum())))
    low, high = end(0, max(0.0, _extremes(wholes)[1]), -1), end(max(0.0, _extremes(parts, possible)[1]), 0, 1)
    low = max(low, square_over_draws(parts).low / mean_over_draws(wholes).high)
    return Interval(mean, max(0.0, min(mean, low)), min(1.0, max(mean, high)))
