"""Curves and match-ups: means over some seats of each game, whose errors go by game and not by seat."""

from __future__ import annotations

import math

from sim._model.interval import Interval
from sim._model.studies.sweep import CurvePoint
from sim._model.tally import Cell
from sim._stats.intervals import bounded, unbounded

_FEW_GAMES = 100  # with this many, one more game is taken to lie twice as far out as with very many


def _variance(cell: Cell) -> float:
    """Of the ratio of `total` to `seats`, by the delta method."""
    total, seats = cell.total, cell.seats
    return (
        seats**2 * cell.total_squared - 2 * total * seats * cell.total_by_seats + total**2 * cell.seats_squared
    ) / seats**4


def win_rate(cell: Cell, win_unit: int) -> Interval:
    games = cell.seats**2 / cell.seats_squared
    return bounded(cell.total / cell.seats / win_unit, _variance(cell) / win_unit**2, games, 0, 1)


def curve_point(cell: Cell, unit: int, is_fixed: bool) -> CurvePoint:
    """With `is_fixed`, equal values in all games are no accident, as at the start."""
    mean = cell.total / cell.seats / unit
    spread = math.sqrt(cell.squares * cell.seats - cell.total**2) / cell.seats / unit
    reach = (3 * spread or max(1, abs(mean))) * (1 + _FEW_GAMES / cell.games)
    interval = unbounded(mean, _variance(cell) / unit**2, cell.games, mean - reach, mean + reach)
    low, high = (mean, mean) if is_fixed and not spread else (interval.low, interval.high)
    return CurvePoint(mean, low, high, spread)
