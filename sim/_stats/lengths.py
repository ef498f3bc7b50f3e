"""The distribution of a game's length."""

from __future__ import annotations

import bisect
import itertools
import math
from collections import Counter

from sim._model.interval import Z95
from sim._model.studies.sweep import Lengths, OneGame, Percentile, Percentiles
from sim._model.tally import Tally

_MOST_BARS = 100


def length_summary(tally: Tally, round_limit: int, is_fixed: bool) -> Lengths:
    """Percentiles with their intervals, a histogram, and which games were the shortest and the longest."""
    lengths = sorted(tally.lengths)
    ranks = list(itertools.accumulate(tally.lengths[length] for length in lengths))
    beyond = (lengths[0], lengths[0]) if is_fixed and len(lengths) == 1 else (min(1, lengths[0]), round_limit)

    def at(rank: int) -> int:
        return beyond[0] if rank < 1 else beyond[1] if rank > tally.games else lengths[bisect.bisect_left(ranks, rank)]

    def percentile(percent: int) -> Percentile:
        # The number of games below a percentile is binomial; a rank more each way covers its skew.
        centre = tally.games * percent / 100
        reach = Z95 * math.sqrt(centre * (1 - percent / 100)) + 1
        low, high = math.floor(centre - reach + 0.5), math.ceil(centre + reach + 0.5)
        return Percentile(at(math.ceil(centre)), at(low), at(high))

    percentiles = Percentiles(*map(percentile, (5, 25, 50, 75, 95, 99)))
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
