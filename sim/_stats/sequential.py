"""The gate's decisions, taken again at each look. `docs/gate.md` derives the constants and gives the error rates."""

from __future__ import annotations

import math
from dataclasses import dataclass

from sim._model.gate import FAIL, OPEN, PASS
from sim._model.interval import Interval
from sim._stats.intervals import z_for

FIRST_LOOK, GROWTH = 2000, 1.3
CAP_OVER_BASELINE = 6
# An estimate must be this many standard errors from a limit: about 5% over all looks, for a truth right on it.
CLEAR_Z = 2.3
CLEAR_TAIL = 0.0107
# Half of a scenario's 1% of false alarms goes to wrong failures, and half to answers that stay open.
_ALARMS = 0.005


def looks(cap: int) -> list[int]:
    """The numbers of games after which the gate decides."""
    count = max(0, math.ceil(math.log(cap / FIRST_LOOK, GROWTH)))
    return sorted({min(cap, round(FIRST_LOOK * GROWTH**look)) for look in range(count)} | {cap})


def failing_tail(questions: int, look_count: int) -> float:
    return _ALARMS / (2 * questions * look_count)


def resolution(questions: int) -> float:
    """How many of a baseline's standard errors a tolerance must span, for an unchanged game to pass by the cap."""
    return (CLEAR_Z + z_for(_ALARMS / (2 * questions))) * math.sqrt(1 + 1 / CAP_OVER_BASELINE)


@dataclass(frozen=True)
class Reading:
    mean: float
    error: float
    games: int


def drift_error(old: Reading, new: Reading) -> float:
    # Few games may not have met a rare event yet, so they get at least the spread that the baseline saw.
    return math.hypot(old.error, max(new.error, old.error * math.sqrt(old.games / new.games)))


def drift_verdict(old: Reading, new: Reading, allowed: float, tail: float) -> str:
    moved, error = abs(new.mean - old.mean), drift_error(old, new)
    if moved + CLEAR_Z * error <= allowed:
        return PASS
    return FAIL if moved - CLEAR_Z * error > allowed and moved > z_for(tail) * error else OPEN


def games_to_settle_drift(old: Reading, new: Reading, allowed: float, tail: float) -> tuple[float, bool]:
    """If the estimate holds; and whether the baseline needs that many too."""
    moved = abs(new.mean - old.mean)
    if moved < 2 * drift_error(old, new):  # no sign of a drift yet: plan for none, with room for bad luck
        wanted = allowed / (CLEAR_Z + 2)
    else:
        wanted = min(abs(moved - allowed) / CLEAR_Z, moved / z_for(tail) if moved > allowed else math.inf)
    per_game = (drift_error(old, new) ** 2 - old.error**2) * new.games
    if wanted > 1.05 * old.error:
        return per_game / (wanted**2 - old.error**2), False
    return (2 * per_game / wanted**2 if wanted else math.inf), True


def limit_verdict(clear: Interval, sure: Interval, least: float, most: float) -> str:
    """`clear` is the interval at `CLEAR_TAIL`, and `sure` the wider one at the failing tail."""
    if least <= clear.low and clear.high <= most:
        return PASS
    return FAIL if sure.high < least or sure.low > most else OPEN


def games_to_settle_limit(clear: Interval, sure: Interval, least: float, most: float, games: int) -> float:
    margin = min(abs(clear.mean - least), abs(clear.mean - most))
    half_width = (clear if least <= clear.mean <= most else sure).half_width
    return games * (half_width / margin) ** 2 if margin else math.inf
