"""Every measure of one variant, and its paired differences from the base."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping

from sim._model.interval import Interval
from sim._model.measure import SEAT, Unit
from sim._model.tally import Ratio, Tally
from sim._stats.estimates import Estimate, estimate
from sim._stats.intervals import TAIL, bounded, unbounded

Ratios = Mapping[str, Ratio]
# Lengths and counts have long tails, of which a few games show only the start. These figures are from simulation.
_FEW_GAMES = 600  # with this many, a tail is taken to reach twice as far as it was seen to
_FEW_PAIRS = 200  # the same for differences, whose longer tail stands for both
_BURST = 10  # what a count that has never varied is taken to do when it does


def measures(tally: Tally, ratios: Ratios, tail: float = TAIL) -> dict[str, Interval]:
    found = {}
    for name, ratio in ratios.items():
        if ratio.measure.unit is Unit.GAP:
            found[name] = _gap(_seat_differences(tally, ratios), tally, tail)
        elif value := estimate(tally, ratio):
            found[name] = _interval(tally, ratio, value, tail)
    return found


def _interval(tally: Tally, ratio: Ratio, value: Estimate, tail: float) -> Interval:
    mean, variance = value.mean, value.variance(tally)
    if ratio.measure.is_share:
        return bounded(mean, variance, value.games, 0, 1 / ratio.measure.seats, tail)
    least, most = tally.ranges[ratio.numerator]
    if ratio.is_fixed and least == most:
        return Interval(mean, mean, mean)
    reach = max(1, abs(mean)) if tally.games < 3 else 1
    below, above = least - _unseen(mean - least, tally.games), most + max(reach, _unseen(most - mean, tally.games))
    below = min(least - reach, max(0, below) if least >= 0 else below)
    interval = unbounded(mean, variance, tally.games, below, min(above, max(most, ratio.limit)), tail)
    return interval.clipped(0.0 if least >= 0 else -math.inf, float(max(most, ratio.limit)))


def _unseen(seen: float, games: int, few: int = _FEW_GAMES) -> float:
    """How far a tail may reach that these games showed to reach this far."""
    return seen * (1 + few / games) or _BURST


def _seat_differences(tally: Tally, ratios: Ratios, *, of_base: bool = False) -> list[Estimate]:
    """Each seat's share less each later seat's."""
    seats = [estimate(tally, ratio, of_base=of_base) for ratio in ratios.values() if ratio.measure.family == SEAT]
    return [a - b for a, b in itertools.combinations(filter(None, seats), 2)]


def _both_ways(differences: list[Estimate], tally: Tally, span: float, tail: float) -> list[Interval]:
    forward = [bounded(each.mean, each.variance(tally), each.games, -span, span, tail) for each in differences]
    return forward + [Interval(-each.mean, -each.high, -each.low) for each in forward]


def _gap(differences: list[Estimate], tally: Tally, tail: float) -> Interval:
    """The gap is the largest difference of two seats. Its low end must hold for all pairs at once, its high for one."""
    if not differences:
        return Interval(0.0, 0.0, 0.0)
    singly = _both_ways(differences, tally, 1, tail)
    jointly = _both_ways(differences, tally, 1, tail / len(differences))
    low = max(0.0, *(each.low for each in jointly))
    return Interval(abs(max(each.mean for each in singly)), low, max(each.high for each in singly))


def versus_base(tally: Tally, ratios: Ratios, base_ratios: Ratios) -> dict[str, Interval]:
    """The variant less the base, game by game, in the measures that both have."""
    differences = {}
    for name in filter(base_ratios.__contains__, ratios):
        own, base = estimate(tally, ratios[name]), estimate(tally, base_ratios[name], of_base=True)
        if own and base:
            differences[name] = own - base
    variances = {name: difference.variance(tally) for name, difference in differences.items()}
    same_games = (
        ratios == base_ratios and not any(variances.values()) and not any(d.numerator for d in differences.values())
    )

    found = {}
    for name, difference in differences.items():
        ratio, mean, variance = ratios[name], difference.mean, variances[name]
        if same_games or (ratio.is_fixed and variance == 0):
            found[name] = Interval(mean, mean, mean)
        elif ratio.measure.unit is Unit.GAP:
            found[name] = _gap_change(tally, ratios, base_ratios)
        elif ratio.measure.is_share:
            found[name] = bounded(mean, variance, difference.games, -1, 1)
        else:
            least, most = tally.ranges[2 * tally.base_at + ratio.numerator]
            # Differences are often rare and large, and then a few games show little of their size on either side.
            own_least, own_most = tally.ranges[ratio.numerator]
            seen = max(-least, most) or own_most - own_least
            at_least = max(abs(own_least), abs(own_most)) if tally.games < 3 else 1
            reach = max(_unseen(seen, tally.games, _FEW_PAIRS), at_least)
            found[name] = unbounded(mean, variance, tally.games, min(least - 1, -reach), max(most + 1, reach))
    return found


def _gap_change(tally: Tally, ratios: Ratios, base_ratios: Ratios) -> Interval:
    own, base = _seat_differences(tally, ratios), _seat_differences(tally, base_ratios, of_base=True)
    own_gap, base_gap = _gap(own, tally, TAIL), _gap(base, tally, TAIL)
    mean, low, high = own_gap.mean - base_gap.mean, own_gap.low - base_gap.high, own_gap.high - base_gap.low
    if own and len(own) == len(base):
        # The gap grew by at least what the base's widest pair of seats did, and at most what the variant's did.
        changes = _both_ways([a - b for a, b in zip(own, base, strict=True)], tally, 2, TAIL)
        low = max(low, min(changes[pair].low for pair in _maybe_widest(base, base_gap, tally)))
        high = min(high, max(changes[pair].high for pair in _maybe_widest(own, own_gap, tally)))
    return Interval(mean, min(mean, low), max(mean, high))


def _maybe_widest(differences: list[Estimate], gap: Interval, tally: Tally) -> list[int]:
    jointly = _both_ways(differences, tally, 1, TAIL / len(differences))
    return [pair for pair, each in enumerate(jointly) if each.high >= gap.low]
