"""What is kept beside the measures, for a report to show: scores' histograms, curves and match-ups.

A *cell* holds the sums for a mean over some seats of each game, as `_model.tally.Cell` lists them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sim._engine.kernel.exact import add_product, bin_of, bin_start
from sim._engine.kernel.records import Cube, Matrix

UNCHECKED = True  # see `markers.py`

GAMES, TOTAL, SEATS, TOTAL_SQUARED, TOTAL_BY_SEATS, SEATS_SQUARED, SQUARES = range(7)
CELL_SUMS = 7
ALL_SCORES, WINNING_SCORES, MARGINS = range(3)
SCORE_BINS = 2 * bin_of(2**63)
# Curves come from the first games alone, so that a long run is no slower for them.
CURVE_GAMES = 4000
CURVE_UNIT = 1024
# They have every round up to this one, then every second, every fourth, and so on.
EXACT_ROUNDS = 128
MOST_MATCHED = 32


def match_up_cells(groups: Mapping[str, Sequence[str]]) -> tuple[dict[str, int], int]:
    """The first cell of each field that has match-ups, and the first cell after them, where the curves begin."""
    firsts, count = {}, 0
    for field, labels in groups.items():
        if len(labels) <= MOST_MATCHED:
            firsts[field], count = count, count + len(labels) ** 2
    return firsts, count


def curve_point(rounds: int) -> int:
    """Which point of a curve stands for this many rounds; -1 if none does."""
    point = bin_of(rounds, EXACT_ROUNDS)
    return point if bin_start(point, EXACT_ROUNDS) == rounds else -1


def add_to_cell(cell: Matrix, total: int, seats: int) -> None:
    cell[GAMES, 0] += 1
    cell[SEATS, 0] += seats
    cell[SEATS_SQUARED, 0] += seats * seats
    add_product(cell[TOTAL], total, 1)
    add_product(cell[TOTAL_BY_SEATS], total, seats)
    add_product(cell[TOTAL_SQUARED], total, total)


def add_curves(tracked: Cube, rounds: int, seats: int, won: int, cells: Cube) -> None:
    """Each point of each track has two cells: for the game's winners, and for the others."""
    for point in range(bin_of(rounds, EXACT_ROUNDS) + 1):
        for track in range(tracked.shape[1]):
            for has_lost in range(2):
                cell, total, count = cells[2 * (point * tracked.shape[1] + track) + has_lost], 0, 0
                for seat in range(seats):
                    if won >> seat & 1 != has_lost:
                        value = int(tracked[point, track, seat])
                        total, count = total + value, count + 1
                        add_product(cell[SQUARES], value, value)
                if count:
                    add_to_cell(cell, total, count)


def add_match_ups(groups: Any, count: int, cells: Cube, won: int, share: int) -> None:
    """Cell `a * count + b` is for the seats of group `a`, in the games where another seat has group `b`."""
    present = twice = 0
    for group in groups:
        twice |= present & 1 << group
        present |= 1 << group
    done = 0
    for group in groups:
        if not done >> group & 1:
            done |= 1 << group
            wins = seats = 0
            for seat in range(len(groups)):
                seats += groups[seat] == group
                wins += share * (groups[seat] == group) * (won >> seat & 1)
            rivals = present & ~(1 << group) | twice & 1 << group
            for rival in range(count):
                if rivals >> rival & 1:
                    add_to_cell(cells[group * count + rival], wins, seats)


def add_score(histograms: Matrix, kind: int, score: int) -> None:
    """Bins take turns by sign. The first row holds the last bin in use, so that the rest need never be read."""
    at = 1 + 2 * bin_of(abs(score)) + (score < 0)
    histograms[at, kind] += 1
    histograms[0, 0] = max(histograms[0, 0], at)
