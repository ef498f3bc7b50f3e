"""What is kept of any number of games: exact sums, in constant memory. The engine fills it and statistics read it."""

from __future__ import annotations

import math
import operator
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from sim._model.measure import Measure

ONE = 0  # the column that is 1 in every game


@dataclass(frozen=True)
class Ratio:
    """Where a measure is in a tally: the total of one column over that of another, times `divisor`."""

    measure: Measure
    numerator: int
    denominator: int = ONE
    divisor: int = 1
    is_fixed: bool = False  # by the rules, so that equal values in all games are no accident
    limit: float = field(default=math.inf, compare=False)  # the most that the rules allow in one game
    side_column: int = ONE  # in a game of teams: the column that holds a seat's team, or a team's size


class Cell(NamedTuple):
    """Sums over games, for a mean over some seats of each. A game adds the `total` of so many `seats`."""

    games: int
    total: int
    seats: int
    total_squared: int
    total_by_seats: int
    seats_squared: int
    squares: int  # of each seat's own value


@dataclass
class Tally:
    """A run of games of one variant. In a paired tally, the base's columns begin at `base_at`."""

    base_at: int = 0
    games: int = 0
    products: dict[tuple[int, int], int] = field(default_factory=dict)
    # The least and the most of each column; in a paired tally, also of each difference, from `2 * base_at`.
    ranges: list[tuple[int, int]] = field(default_factory=list)
    lengths: Counter[int] = field(default_factory=Counter)
    shortest: tuple[int, int] = (0, 0)  # its length and its index
    longest: tuple[int, int] = (0, 0)
    # Only for a variant that is played in detail.
    scores: dict[int, Counter[int]] = field(default_factory=dict)  # a histogram of each kind
    cells: dict[int, Cell] = field(default_factory=dict)
    choices: dict[int, Cell] = field(default_factory=dict)  # only where they are counted

    def product(self, a: int, b: int = ONE) -> int:
        """The sum over games of column `a` times column `b`."""
        return self.products[min(a, b), max(a, b)]

    def add(self, later: Tally) -> None:
        """Take in the games that follow ours."""
        if not later.games:
            return
        if not self.games:
            self.base_at, self.ranges = later.base_at, later.ranges
            self.shortest, self.longest = later.shortest, later.longest
        self.games += later.games
        self.products = {pair: self.products.get(pair, 0) + total for pair, total in later.products.items()}
        self.ranges = [(min(a, c), max(b, d)) for (a, b), (c, d) in zip(self.ranges, later.ranges, strict=True)]
        self.lengths.update(later.lengths)
        for kind, histogram in later.scores.items():
            self.scores.setdefault(kind, Counter()).update(histogram)
        for cells, more in ((self.cells, later.cells), (self.choices, later.choices)):
            for at, cell in more.items():
                cells[at] = Cell(*map(operator.add, cells[at], cell)) if at in cells else cell
        self.shortest = min(self.shortest, later.shortest)
        self.longest = max(self.longest, later.longest, key=lambda game: game[0])
