"""The distributions of a game's length and of its scores."""

from __future__ import annotations

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Callable

from sim._model.interval import Z95
from sim._model.studies.sweep import Distribution, Lengths, OneGame, Percentile, Percentiles
from sim._model.tally import Tally

_MOST_BARS = 100


def _ranked(counts: Counter[int], beyond: tuple[int, int]) -> Callable[[int], int]:
    """The value of each rank from 1. `beyond` stands for the ranks below and above those that were seen."""
    values = sorted(counts)
    ranks = list(itertools.accumulate(counts[value] for value in values))
    return lambda rank: (
        beyond[0] if rank < 1 else beyond[1] if rank > ranks[-1] else values[bisect.bisect_left(ranks, rank)]
    )


def _percentiles(counts: Counter[int], beyond: tuple[int, int], together: int = 1) -> Percentiles:
    """Values that come `together` in one game are cautiously taken to be alike."""
    at, count = _ranked(counts, beyond), counts.total()

    def percentile(percent: int) -> Percentile:
        # The number of games below a percentile is binomial; a rank more each way covers its skew.
        centre = count * percent / 100
        reach = Z95 * math.sqrt(together * centre * (1 - percent / 100)) + together
        low, high = math.floor(centre - reach + 0.5), math.ceil(centre + reach + 0.5)
        return Percentile(at(math.ceil(centre)), at(low), at(high))

    return Percentiles(*map(percentile, (5, 25, 50, 75, 95, 99)))


def distribution(counts: Counter[int], games: int) -> Distribution:
    count, least, most = counts.total(), min(counts), max(counts)
    total, squares = (sum(value**power * times for value, times in counts.items()) for power in (1, 2))
    at = _ranked(counts, (least, most))
    low, high = at(count // 200), at(count - count // 200)
    # A bar is never narrower than the bins that were kept, which are a 512th of their values.
    width = 2 ** max(((high - low) // (_MOST_BARS // 2)).bit_length(), (max(-low, high) // 1024).bit_length())
    bars: Counter[int] = Counter()
    for value, times in counts.items():
        bars[value // width] += times
    return Distribution(
        count=count,
        spread=math.sqrt(squares * count - total**2) / count,
        least=least,
        most=most,
        percentiles=_percentiles(counts, (2 * least - most, 2 * most - least), max(1, count // games)),
        bar_start=low // width * width,
        bar_width=width,
        bars=[bars[bar] for bar in range(low // width, high // width + 1)],
    )


def length_summary(tally: Tally, round_limit: int, is_fixed: bool) -> Lengths:
    """Percentiles with their intervals, a histogram, and which games were the shortest and the longest."""
    least = min(tally.lengths)
    beyond = (least, least) if is_fixed and len(tally.lengths) == 1 else (min(1, least), round_limit)
    percentiles = _percentiles(tally.lengths, beyond)
    # Widths are powers of two, so that the bars of any two variants can be merged into the same ones.
    width = 2 ** max(0, math.ceil(math.log2((percentiles.p99.mean + 1) / _MOST_BARS)))
    bars: Counter[int] = Counter()
    for length, games in tally.lengths.items():
        bars[min(length // width, _MOST_BARS)] += games
    return Lengths(
        percentiles=percentiles,
        bar_width=width,
        bars=[bars[bar] for bar in range(min(max(bars) + 1, _MOST_BARS))],
        beyond_bars=bars[_MOST_BARS],
        shortest=OneGame(*tally.shortest),
        longest=OneGame(*tally.longest),
    )
