"""Every measure of one variant, and its paired differences from the base."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence

from sim._model.interval import Interval
from sim._model.measure import SEAT_SCORE, TEAM, Unit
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
        if ratio.measure.gap_of:
            found[name] = _Gap(tally, ratios, ratio.measure.gap_of).interval(tail)
        elif value := estimate(tally, ratio):
            found[name] = _interval(tally, ratio, value, tail)
    return found


def _interval(tally: Tally, ratio: Ratio, value: Estimate, tail: float) -> Interval:
    mean, variance = value.mean, value.variance(tally)
    if ratio.measure.is_share:
        return bounded(mean, variance, value.games, 0, ratio.measure.most, tail)
    least, most = _range(tally, ratio)
    games = round(value.games)
    if ratio.is_fixed and least == most:
        return Interval(mean, mean, mean)
    reach = max(1, abs(mean)) if games < 3 else 1
    below, above = least - _unseen(mean - least, games), most + max(reach, _unseen(most - mean, games))
    # A count that was never seen below 0 is taken to stay there. A score may well go lower.
    floor = 0.0 if least >= 0 and ratio.measure.unit is not Unit.SCORE else -math.inf
    below = min(least - reach, max(floor, below))
    interval = unbounded(mean, variance, games, below, min(above, max(most, ratio.limit)), tail)
    return interval.clipped(floor, float(max(most, ratio.limit)))


def _range(tally: Tally, ratio: Ratio, shift: int = 0) -> tuple[float, float]:
    least, most = tally.ranges[shift + ratio.numerator]
    return (least, most) if ratio.divisor == 1 else (least / ratio.divisor, most / ratio.divisor)


def _unseen(seen: float, games: int, few: int = _FEW_GAMES) -> float:
    """How far a tail may reach that these games showed to reach this far."""
    return seen * (1 + few / games) or _BURST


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
        elif of := ratio.measure.gap_of:
            found[name] = _Gap(tally, ratios, of).less(_Gap(tally, base_ratios, of, of_base=True))
        elif ratio.measure.is_share:
            found[name] = bounded(mean, variance, difference.games, -1, 1)
        else:
            least, most = _range(tally, ratio, 2 * tally.base_at)
            if ratio.divisor != base_ratios[name].divisor:  # the columns add up different numbers of seats
                own_range, base_range = _range(tally, ratio), _range(tally, base_ratios[name], tally.base_at)
                least, most = own_range[0] - base_range[1], own_range[1] - base_range[0]
            # Differences are often rare and large, and then a few games show little of their size on either side.
            own_least, own_most = _range(tally, ratio)
            seen = max(-least, most) or own_most - own_least
            at_least = max(abs(own_least), abs(own_most)) if tally.games < 3 else 1
            reach = max(_unseen(seen, tally.games, _FEW_PAIRS), at_least)
            found[name] = unbounded(mean, variance, tally.games, min(least - 1, -reach), max(most + 1, reach))
    return found


def alike_seats(tally: Tally, seats: Sequence[Ratio], shift: int = 0) -> list[list[int]]:
    """Groups of the seats that were dealt the same teams. Without teams, all are alike."""
    groups: dict[tuple[int, int], list[int]] = {}
    for seat, ratio in enumerate(seats):
        groups.setdefault(tally.ranges[shift + ratio.side_column], []).append(seat)
    return list(groups.values())


def _teams_dealt(tally: Tally, teams: Sequence[Ratio], shift: int) -> list[int]:
    """Those that had a player in some game."""
    return [team for team, ratio in enumerate(teams) if tally.ranges[shift + ratio.side_column][1]]


def score_spread(tally: Tally, ratios: Ratios) -> float:
    """The standard deviation of one player's score; 0 in a game without scores."""
    columns = [ratio.numerator for ratio in ratios.values() if ratio.measure.row == SEAT_SCORE]
    count, total = tally.games * len(columns), sum(map(tally.product, columns))
    return math.sqrt(count * sum(tally.product(each, each) for each in columns) - total**2) / max(1, count)


class _Gap:
    """The largest difference of two teams, or of two seats that are alike, in the measures of one family or row."""

    def __init__(self, tally: Tally, ratios: Ratios, of: str, *, of_base: bool = False) -> None:
        seats = [ratio for ratio in ratios.values() if of in (ratio.measure.family, ratio.measure.row)]
        shift = tally.base_at * of_base
        values = list(filter(None, (estimate(tally, ratio, of_base=of_base) for ratio in seats)))
        groups = [_teams_dealt(tally, seats, shift)] if of == TEAM else alike_seats(tally, seats, shift)
        pairs = (pair for group in groups for pair in itertools.combinations(group, 2))
        self._tally = tally
        self._differences = {(a, b): values[a] - values[b] for a, b in pairs}
        ends = [end for ratio in seats for end in _range(tally, ratio, shift)]
        # How far two seats can differ in one game. Scores have no bound, so there it goes by what was seen.
        self._span = 1 if seats[0].measure.is_share else _unseen(max(ends) - min(ends), tally.games)

    def _both_ways(self, differences: Iterable[Estimate], span: float, tail: float) -> list[Interval]:
        forward = [bounded(d.mean, d.variance(self._tally), d.games, -span, span, tail) for d in differences]
        return forward + [Interval(-each.mean, -each.high, -each.low) for each in forward]

    def _jointly(self, tail: float) -> list[Interval]:
        return self._both_ways(self._differences.values(), self._span, tail / len(self._differences))

    def interval(self, tail: float = TAIL) -> Interval:
        """Its low end must hold for all pairs at once, its high end for one."""
        if not self._differences:
            return Interval(0.0, 0.0, 0.0)
        singly = self._both_ways(self._differences.values(), self._span, tail)
        low = max(0.0, *(each.low for each in self._jointly(tail)))
        return Interval(abs(max(each.mean for each in singly)), low, max(each.high for each in singly))

    def _maybe_widest(self, gap: Interval) -> list[int]:
        return [pair for pair, each in enumerate(self._jointly(TAIL)) if each.high >= gap.low]

    def less(self, base: _Gap) -> Interval:
        own_gap, base_gap = self.interval(), base.interval()
        mean, low, high = own_gap.apart_from(base_gap)
        if self._differences and list(self._differences) == list(base._differences):
            # The gap grew by at least what the base's widest pair of seats did, and at most what the variant's did.
            paired = (own - base._differences[pair] for pair, own in self._differences.items())
            changes = self._both_ways(paired, self._span + base._span, TAIL)
            low = max(low, min(changes[pair].low for pair in base._maybe_widest(base_gap)))
            high = min(high, max(changes[pair].high for pair in self._maybe_widest(own_gap)))
        return Interval(mean, min(mean, low), max(mean, high))
