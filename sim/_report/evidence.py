"""When a difference is a finding. `docs/report.md` states the method."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from enum import Enum

from scipy import special

from sim._formatting import round_up
from sim._model.interval import Z95, Interval
from sim._stats.intervals import z_for

FALSE_ALARMS = 0.05


class Conclusion(Enum):
    REAL = "beyond noise, and large enough to matter"
    NEGLIGIBLE = "the interval excludes all that matters"
    OPEN = "more games would tell"


@functools.lru_cache(maxsize=4096)
def _widening(comparisons: int, games: int) -> float:
    """How far a 95% interval stretches to hold for all comparisons at once. Student's t adds caution for few games."""
    freedom = max(1, games - 1)
    return float(special.stdtrit(freedom, FALSE_ALARMS / 2 / comparisons) / special.stdtrit(freedom, 0.025))


@dataclass(frozen=True)
class Bonferroni:
    """Decides each of a report's `comparisons`, so that noise alone passes in at most 5% of reports (Bonferroni)."""

    comparisons: int

    def beyond_noise(self, difference: Interval, games: int, inflation: float = 1) -> bool:
        towards_zero = difference.mean - difference.low if difference.mean > 0 else difference.high - difference.mean
        return abs(difference.mean) > towards_zero * inflation * _widening(self.comparisons, games)

    def verdict(self, difference: Interval, matters: float, games: int, inflation: float = 1) -> Conclusion:
        if -matters < difference.low and difference.high < matters:
            return Conclusion.NEGLIGIBLE
        is_real = abs(difference.mean) >= matters and self.beyond_noise(difference, games, inflation)
        return Conclusion.REAL if is_real else Conclusion.OPEN

    def games_to_tell(self, difference: Interval, matters: float, games: int) -> int:
        """Enough to show a difference that just matters, or to rule one out."""
        is_borderline = difference.half_width < abs(difference.mean) < matters
        to_rule_out = max(matters - abs(difference.mean), matters / 10) if is_borderline else matters / 2
        to_show = matters * Z95 / z_for(FALSE_ALARMS / 2 / self.comparisons)
        return round_up(games * max(2, (difference.half_width / min(to_rule_out, to_show)) ** 2))


def error_inflation(share: Interval, expected: float, most: float = 1) -> float:
    """A share near 0 or `most` has a short interval, which understates the noise that there would be at `expected`."""
    end = share.low if share.mean > expected else share.high
    at_end, at_expected = end * (most - end), expected * (most - expected)
    return math.sqrt(at_expected / at_end) if 0 < at_end < at_expected else 1
