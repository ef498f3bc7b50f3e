"""The rules of the Connect Four example, against a plain grid."""

import itertools
import random

import pytest
from shell import ROOT, means_of
from tables import answer, table, told

import sim
from sim._errors import BrokenRule
from sim._input.catalogue import find_game

GAME = find_game(str(ROOT / "examples" / "connect_four.py"))


def drop(g, seat, column):
    answer(g, drops=column)
    GAME.turn(g, seat)


def played(moves, **rules):
    """Columns count from 1 here, as on the board."""
    g = table(GAME, **rules)
    for move, column in enumerate(moves):
        assert not g.over
        drop(g, move % 2, int(column) - 1)
    return g


@pytest.mark.parametrize(
    ("columns", "winner"),
    [("1212121", 0), ("14151627", 1), ("12233434464", 0), ("76655454424", 0)],
    ids=["up", "across", "rising", "falling"],
)
def test_four_in_a_line_win(columns, winner):
    g = played(columns)
    assert (g.over, list(g._won)) == (True, [seat == winner for seat in range(2)])


def test_a_line_does_not_run_on_from_the_top_of_one_column_into_the_next():
    assert not played("211113151").over


@pytest.mark.parametrize("column", [-1, 0, 7])
def test_a_full_or_missing_column_is_refused(column):
    with pytest.raises(BrokenRule, match=r"are 1, 2, 3, 4, 5, 6$"):
        drop(played("111111"), 0, column)


def test_a_replay_draws_the_board():
    with told() as lines:
        played("223", columns=4, rows=4)
    assert lines[-1].splitlines()[1:] == [". . . .", ". . . .", ". O . .", ". X X .", "1 2 3 4"]


def has_four(cells):
    ways = ((0, 1), (1, 0), (1, 1), (1, -1))
    return any(all((x + n * dx, y + n * dy) in cells for n in range(4)) for x, y in cells for dx, dy in ways)


def test_random_games_end_as_on_a_plain_grid():
    luck, endings = random.Random(1), set()
    for columns, rows in [(4, 4), (5, 5), (7, 6), (8, 6)] * 25:
        g, heights, cells = table(GAME, columns=columns, rows=rows), [0] * columns, (set(), set())
        for seat in itertools.cycle((0, 1)):
            column = luck.choice([each for each in range(columns) if heights[each] < rows])
            cells[seat].add((column, heights[column]))
            heights[column] += 1
            drop(g, seat, column)
            won = has_four(cells[seat])
            assert (g._won[seat], g.over) == (won, won or min(heights) == rows)
            if g.over:
                endings.add(seat if won else "tie")
                break
    assert endings == {0, 1, "tie"}


def test_it_plays_without_a_policy_and_a_full_board_is_a_tie():
    means = means_of(sim.run(GAME, rules={"columns": 4, "rows": 4}, games=100, jit=False))
    assert means["tied"] > 0.2
    assert (means["win_seat1"] + means["win_seat2"], means["unfinished"]) == (pytest.approx(1), 0)
