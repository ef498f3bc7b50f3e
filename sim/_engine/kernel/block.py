"""A block of games, played and added up. The same functions run compiled and as plain Python.

Each game leaves one whole number in each column of `sheet`. What is added up is products of pairs of columns, exactly,
so that totals do not depend on how games were split into blocks. `columns.py` names the columns.
"""

from typing import Any

import numpy as np

from sim._engine.kernel.loop import game_key, play, policy_entry
from sim._engine.kernel.markers import vectorized
from sim.kit import Table, bit_count, lowest_bit

UNCHECKED = True  # see `markers.py`

# Blanks, which `build.py` fills in for each game.
as_table: Any = None
record_game: Any = None
SEATS_AT = 0

ONE, FINISHED, UNFINISHED, TIED, LENGTH, LEAD_CHANGES, COMEBACK, STAGES = range(8)
STAGE_COUNT = 3  # after a quarter, a half and three quarters of the rounds
GAME_COLUMNS = STAGES + 2 * STAGE_COUNT

# A row of `orders` describes one variant.
SHUFFLE_SEATS, FRESH, WIN_UNIT, IS_BASE = range(4)
# A row of `extremes` holds its shortest and its longest game.
SHORTEST, SHORTEST_INDEX, LONGEST, LONGEST_INDEX = range(4)
# `status` tells the caller which game was in play when an error struck, and lets it call a halt.
VARIANT, INDEX, HALT = range(3)

SHEET_GAMES = 200  # few enough to stay in the nearest cache
# Products are added in limbs of 21 bits: three products of 42 bits, from this many games, still fit a word.
LIMB_BITS, LIMBS, MAX_BLOCK = 21, 5, 2**19
# Lengths are counted one by one up to 1023, and past that in 512 bins for each doubling.
EXACT_LENGTHS = 1024


def length_bin(length: int) -> int:
    offset = 0
    while length >= EXACT_LENGTHS:
        length >>= 1
        offset += EXACT_LENGTHS // 2
    return offset + length


def bin_length(number: int) -> int:
    """The shortest length in a bin."""
    doublings = max(0, number // (EXACT_LENGTHS // 2) - 1)
    return number - doublings * (EXACT_LENGTHS // 2) << doublings


def record(g: Table, sheet: Any, row: int, won: int, rounds: int, unit: int, history: Any) -> None:
    """Write a game's result. A whole win is `unit`, which any number of winners can share evenly."""
    sharing = bit_count(won)
    share = unit if sharing <= 1 else unit // sharing
    sheet[FINISHED, row] = sharing > 0
    sheet[UNFINISHED, row] = not g.over
    sheet[TIED, row] = sharing > 1
    sheet[LENGTH, row] = rounds
    sheet[COMEBACK, row] = share * bit_count(won & ~history[rounds // 2])
    for stage in range(STAGE_COUNT):
        best = history[rounds * (stage + 1) // (STAGE_COUNT + 1)]
        counts = (sharing > 0) & (bit_count(best) == 1)
        sheet[STAGES + 2 * stage, row] = share * (counts & ((best & won) != 0))
        sheet[STAGES + 2 * stage + 1, row] = counts
    record_game(g, sheet, row, won, share)
    while won:
        sheet[SEATS_AT + 2 * lowest_bit(won), row] = share
        sheet[SEATS_AT + 2 * policy_entry(g, won) + 1, row] += share
        won &= won - 1


def play_sheet(
    words: Any, start: Any, flags: Any, seed: int, first: int, games: int, sheet: Any, history: Any, status: Any
) -> None:
    """Play `games` games of one variant into `sheet`."""
    for at in range(len(words)):
        words[at] = start[at]
    g, original = as_table(words), as_table(start)
    for column in range(GAME_COLUMNS, len(sheet)):
        for row in range(games):
            sheet[column, row] = 0
    shuffle_seats, fresh, unit = flags[SHUFFLE_SEATS] != 0, flags[FRESH] != 0, int(flags[WIN_UNIT])
    for row in range(games):
        if status[HALT]:
            return
        status[INDEX] = first + row
        won, rounds, changes = play(g, original, game_key(seed, first + row), shuffle_seats, fresh, history)
        sheet[ONE, row] = 1
        sheet[LEAD_CHANGES, row] = changes
        record(g, sheet, row, won, rounds, unit, history)


@vectorized
def add_ranges(sheet: Any, games: int, ranges: Any) -> None:
    for column in range(len(sheet)):
        low, high = ranges[column, 0], ranges[column, 1]
        for row in range(games):
            low, high = min(low, sheet[column, row]), max(high, sheet[column, row])
        ranges[column, 0], ranges[column, 1] = low, high


@vectorized
def add_difference_ranges(sheet: Any, games: int, ranges: Any) -> None:
    """For the variant less the base, in the rows of `ranges` that follow the sheet's own."""
    columns = len(sheet) // 2
    for column in range(columns):
        low, high = ranges[len(sheet) + column, 0], ranges[len(sheet) + column, 1]
        for row in range(games):
            difference = sheet[column, row] - sheet[columns + column, row]
            low, high = min(low, difference), max(high, difference)
        ranges[len(sheet) + column, 0], ranges[len(sheet) + column, 1] = low, high


def limb(value: int, place: int) -> int:
    shifted = value >> LIMB_BITS * place
    return shifted if place == 2 else shifted & (1 << LIMB_BITS) - 1


@vectorized
def add_products(sheet: Any, games: int, pairs: Any, ranges: Any, sums: Any) -> None:
    small = 1 << LIMB_BITS
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if min(ranges[a, 0], ranges[b, 0]) > -small and max(ranges[a, 1], ranges[b, 1]) < small:
            total = np.int64(0)
            for row in range(games):
                # Through 32 bits, the product has a vector instruction.
                total += np.int64(np.int32(sheet[a, row])) * np.int64(np.int32(sheet[b, row]))
            sums[pair, 0] += total
        else:
            for row in range(games):
                for i in range(3):
                    for j in range(3):
                        sums[pair, i + j] += limb(sheet[a, row], i) * limb(sheet[b, row], j)


@vectorized
def add_lengths(sheet: Any, first: int, games: int, lengths: Any, extremes: Any) -> None:
    for row in range(games):
        length = sheet[LENGTH, row]
        lengths[length_bin(length)] += 1
        if length < extremes[SHORTEST]:
            extremes[SHORTEST], extremes[SHORTEST_INDEX] = length, first + row
        if length > extremes[LONGEST]:
            extremes[LONGEST], extremes[LONGEST_INDEX] = length, first + row


def play_block(
    starts: Any,
    variant_flags: Any,
    paired: bool,
    seed: int,
    first: int,
    games: int,
    pairs: Any,
    words: Any,
    sheet: Any,
    history: Any,
    sums: Any,
    ranges: Any,
    lengths: Any,
    extremes: Any,
    status: Any,
) -> None:
    """Play the same games under each variant. If `paired`, the first is the base, kept in the sheet's second half."""
    columns = len(sheet) // 2 if paired else len(sheet)
    for done in range(0, games, SHEET_GAMES):
        count = min(SHEET_GAMES, games - done)
        for variant in range(len(starts)):
            status[VARIANT] = variant
            keeps_base = paired and variant == 0
            half = sheet[columns:] if keeps_base else sheet[:columns]
            if variant_flags[variant, IS_BASE]:
                for column in range(columns):
                    for row in range(count):
                        half[column, row] = sheet[columns + column, row]
            else:
                play_sheet(
                    words, starts[variant], variant_flags[variant], seed, first + done, count, half, history, status
                )
            if status[HALT]:
                return
            if not keeps_base:
                add_ranges(sheet, count, ranges[variant])
                if paired:
                    add_difference_ranges(sheet, count, ranges[variant])
                add_products(sheet, count, pairs, ranges[variant], sums[variant])
                add_lengths(sheet, first + done, count, lengths[variant], extremes[variant])
