"""What `block.play_block` is given. All arrays hold 64-bit whole numbers."""

from typing import Annotated, NamedTuple

import numpy as np

Vector = Annotated[np.ndarray, 1]
Matrix = Annotated[np.ndarray, 2]
Cube = Annotated[np.ndarray, 3]
Cubes = Annotated[np.ndarray, 4]

# A row of `variant_flags`, of `extremes`, and `status`.
SHUFFLE_SEATS, FRESH, WIN_UNIT, IS_BASE, IN_DETAIL = range(5)
SHORTEST, SHORTEST_INDEX, LONGEST, LONGEST_INDEX = range(4)
VARIANT, INDEX, HALT = range(3)


class Batch(NamedTuple):
    """The same games under each of a few variants. If `paired`, the first is the base."""

    starts: Matrix  # each variant's table as a game begins
    variant_flags: Matrix
    paired: bool
    seed: int
    first: int
    games: int
    pairs: Matrix  # of columns, whose products are added up


class Scratch(NamedTuple):
    words: Vector  # the table in play
    sheet: Matrix  # [column, game]; the base's columns are its second half
    history: Vector  # the leaders after each round
    tracked: Cube  # [point of the curve, track, seat]
    status: Vector  # tells the caller which game is in play, and lets it call a halt


class Totals(NamedTuple):
    """Each has a row for each variant."""

    sums: Cube  # [pair, limb]
    ranges: Cube  # [column, least or most]
    lengths: Matrix
    extremes: Matrix
    scores: Cube  # [bin, kind]
    cells: Cubes  # [cell, sum, limb]
    rows: Cube  # [column, game]: the sheet of every game, or of none
