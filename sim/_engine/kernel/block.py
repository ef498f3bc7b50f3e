"""A block of games, played and added up. The same functions run compiled and as plain Python.

Each game leaves one whole number in each column of `sheet`. What is added up is products of pairs of columns, exactly,
so that totals do not depend on how games were split into blocks. `columns.py` names the columns.
"""

from typing import Any

import numpy as np

from sim._engine.kernel.columns import COLUMN, POLICY_SCORES, POLICY_WINS, SEAT_SCORES, SEAT_WINS
from sim._engine.kernel.details import ALL_SCORES, CURVE_GAMES, MARGINS, WINNING_SCORES, add_curves, add_score
from sim._engine.kernel.exact import SMALL, add_product, bin_of
from sim._engine.kernel.loop import game_key, play, seats_of
from sim._engine.kernel.markers import vectorized
from sim._engine.kernel.records import (
    FRESH,
    HALT,
    IN_DETAIL,
    INDEX,
    IS_BASE,
    LONGEST,
    LONGEST_INDEX,
    SHORTEST,
    SHORTEST_INDEX,
    SHUFFLE_SEATS,
    VARIANT,
    WIN_UNIT,
    Batch,
    Matrix,
    Scratch,
    Totals,
    Vector,
)
from sim.kit import Table, bit_count, members

UNCHECKED = True  # see `markers.py`

# Blanks, which `build.py` fills in for each game.
as_table: Any = None
record_game: Any = None
record_match_ups: Any = None
score_of: Any = None
HAS_SCORES = HAS_SHARED_SIDES = HAS_TRACKS = False
SEATS_AT = SEAT_WIDTH = CURVES_AT = 0

LOWEST = -(2**62)  # below any score
SHEET_GAMES = 200  # few enough to stay in the nearest cache


def record_leader(sheet: Matrix, row: int, wins: int, led: int, best: int, won: int, share: int) -> None:
    counts = (won != 0) & (bit_count(best) == 1)
    sheet[wins, row] = share * (counts & ((best & won) != 0))
    sheet[led, row] = counts


def record(
    g: Table, sheet: Matrix, row: int, ending: tuple[int, int, int], unit: int, history: Vector
) -> tuple[int, int]:
    """Write a game's result, and return the seats that won and the share of each.

    A whole win is `unit`, which any number of sides can share evenly.
    """
    won, rounds, lead_changes = ending
    sharing = bit_count(won)
    share = unit if sharing <= 1 else unit // sharing
    sheet[COLUMN.games, row] = 1
    sheet[COLUMN.decided, row] = sharing > 0
    sheet[COLUMN.won, row] = sharing > 0
    sheet[COLUMN.lost, row] = g.over & (sharing == 0)
    sheet[COLUMN.unfinished, row] = not g.over
    sheet[COLUMN.tied, row] = sharing > 1
    sheet[COLUMN.length, row] = rounds
    sheet[COLUMN.lead_changes, row] = lead_changes
    sheet[COLUMN.comeback, row] = share * bit_count(won & ~history[rounds // 2])
    record_leader(sheet, row, COLUMN.leader_wins_25, COLUMN.led_25, history[rounds // 4], won, share)
    record_leader(sheet, row, COLUMN.leader_wins_50, COLUMN.led_50, history[rounds // 2], won, share)
    record_leader(sheet, row, COLUMN.leader_wins_75, COLUMN.led_75, history[3 * rounds // 4], won, share)
    seats = seats_of(g, won) if HAS_SHARED_SIDES else won
    record_game(g, sheet, row, seats, share)
    for seat in members(seats):
        sheet[SEATS_AT + SEAT_WIDTH * seat + SEAT_WINS, row] = share
        sheet[SEATS_AT + SEAT_WIDTH * g._seats[seat]._entry + POLICY_WINS, row] += share
    return seats, share


def record_scores(g: Table, sheet: Matrix, row: int, won: int, histograms: Matrix) -> None:
    """The margin is between the best score and the best of another side. `histograms` may be empty."""
    best = second = winning = LOWEST
    best_side = -1
    for seat in range(g.rules.players):
        score, side = score_of(g, seat), g._side(seat)
        sheet[SEATS_AT + SEAT_WIDTH * seat + SEAT_SCORES, row] = score
        sheet[SEATS_AT + SEAT_WIDTH * g._seats[seat]._entry + POLICY_SCORES, row] += score
        winning = max(winning, score if won >> seat & 1 else LOWEST)
        second = second if side == best_side else max(second, min(best, score))
        best_side = side if score > best else best_side
        best = max(best, score)
        if len(histograms):
            add_score(histograms, ALL_SCORES, score)
    sheet[COLUMN.winning_score, row] = winning if won else 0
    sheet[COLUMN.margin, row] = 0 if second == LOWEST else best - second
    if len(histograms) and won:
        add_score(histograms, WINNING_SCORES, winning)
    if len(histograms) and second != LOWEST:
        add_score(histograms, MARGINS, best - second)


def play_sheet(
    batch: Batch, variant: int, first: int, games: int, sheet: Matrix, scratch: Scratch, totals: Totals
) -> None:
    """Play `games` games of one variant into `sheet`."""
    start, flags, status, history = batch.starts[variant], batch.variant_flags[variant], scratch.status, scratch.history
    for at in range(len(start)):
        scratch.words[at] = start[at]
    g, original = as_table(scratch.words), as_table(start)
    for column in range(len(COLUMN), len(sheet)):
        for row in range(games):
            sheet[column, row] = 0
    shuffle_seats, fresh, unit = flags[SHUFFLE_SEATS] != 0, flags[FRESH] != 0, int(flags[WIN_UNIT])
    in_detail, cells = flags[IN_DETAIL] != 0, totals.cells[variant]
    histograms = totals.scores[variant][: totals.scores.shape[1] * in_detail]
    for row in range(games):
        if status[HALT]:
            return
        status[INDEX] = first + row
        tracked = scratch.tracked[: len(scratch.tracked) * (in_detail and first + row < CURVE_GAMES)]
        ending = play(g, original, game_key(batch.seed, first + row), shuffle_seats, fresh, history, tracked)
        won, share = record(g, sheet, row, ending, unit, history)
        if HAS_SCORES:
            record_scores(g, sheet, row, won, histograms)
        if in_detail:
            record_match_ups(g, cells, won, share)
        if HAS_TRACKS and len(tracked):
            add_curves(tracked, ending[1], g.rules.players, won, cells[CURVES_AT:])


@vectorized
def add_ranges(sheet: Matrix, games: int, ranges: Matrix) -> None:
    for column in range(len(sheet)):
        low, high = ranges[column, 0], ranges[column, 1]
        for row in range(games):
            low, high = min(low, sheet[column, row]), max(high, sheet[column, row])
        ranges[column, 0], ranges[column, 1] = low, high


@vectorized
def add_difference_ranges(sheet: Matrix, games: int, ranges: Matrix) -> None:
    """For the variant less the base, in the rows of `ranges` that follow the sheet's own."""
    columns = len(sheet) // 2
    for column in range(columns):
        low, high = ranges[len(sheet) + column, 0], ranges[len(sheet) + column, 1]
        for row in range(games):
            difference = sheet[column, row] - sheet[columns + column, row]
            low, high = min(low, difference), max(high, difference)
        ranges[len(sheet) + column, 0], ranges[len(sheet) + column, 1] = low, high


@vectorized
def add_products(sheet: Matrix, games: int, pairs: Matrix, ranges: Matrix, sums: Matrix) -> None:
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if min(ranges[a, 0], ranges[b, 0]) > -SMALL and max(ranges[a, 1], ranges[b, 1]) < SMALL:
            total = np.int64(0)
            if ranges[a, 0] != ranges[a, 1]:  # in many pairs, `a` is the same in every game
                for row in range(games):
                    # Through 32 bits, the product has a vector instruction.
                    total += np.int64(np.int32(sheet[a, row])) * np.int64(np.int32(sheet[b, row]))
            elif ranges[b, 0] != ranges[b, 1]:
                for row in range(games):
                    total += sheet[b, row]
                total *= ranges[a, 0]
            else:
                total = games * ranges[a, 0] * ranges[b, 0]
            sums[pair, 0] += total
        else:
            for row in range(games):
                add_product(sums[pair], int(sheet[a, row]), int(sheet[b, row]))


@vectorized
def add_lengths(sheet: Matrix, first: int, games: int, lengths: Vector, extremes: Vector) -> None:
    for row in range(games):
        length = sheet[COLUMN.length, row]
        lengths[bin_of(length)] += 1
        if length < extremes[SHORTEST]:
            extremes[SHORTEST], extremes[SHORTEST_INDEX] = length, first + row
        if length > extremes[LONGEST]:
            extremes[LONGEST], extremes[LONGEST_INDEX] = length, first + row


def play_block(batch: Batch, scratch: Scratch, totals: Totals) -> None:
    """Play the same games under each variant, and add them to its totals."""
    sheet, status = scratch.sheet, scratch.status
    columns = len(sheet) // 2 if batch.paired else len(sheet)
    for first in range(batch.first, batch.first + batch.games, SHEET_GAMES):
        count = min(SHEET_GAMES, batch.first + batch.games - first)
        for variant in range(len(batch.starts)):
            status[VARIANT] = variant
            keeps_base = batch.paired and variant == 0
            half = sheet[columns:] if keeps_base else sheet[:columns]
            if batch.variant_flags[variant, IS_BASE]:
                for column in range(columns):
                    for row in range(count):
                        half[column, row] = sheet[columns + column, row]
            else:
                play_sheet(batch, variant, first, count, half, scratch, totals)
            if status[HALT]:
                return
            for column in range(columns if totals.rows.shape[2] else 0):
                for row in range(count):
                    totals.rows[variant, column, first - batch.first + row] = half[column, row]
            if not keeps_base:
                add_ranges(sheet, count, totals.ranges[variant])
                if batch.paired:
                    add_difference_ranges(sheet, count, totals.ranges[variant])
                add_products(sheet, count, batch.pairs, totals.ranges[variant], totals.sums[variant])
                add_lengths(sheet, first, count, totals.lengths[variant], totals.extremes[variant])
