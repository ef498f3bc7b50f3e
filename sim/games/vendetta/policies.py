"""Ways to play Vendetta.

Each scripted policy weighs every allowed move, in steps of its own boss, and makes the best use of the whole roll.
They differ in what they see in a move: the race, the boss's safety, harm to rival bosses, or all three.
"""

from typing import Any

from sim.games.vendetta.board import (
    BOSS,
    LONGEST_MOVE,
    MOST_MOVES,
    end_of,
)
from sim.kit import Field, Policy, Rule, Table, pick

VICTORY = 1e9
NO_MOVE = -1e9
DIE = 6
# Of 36 rolls, how many offer each distance as a die or as the sum; any longer distance counts as the last.
WAYS = [0, 11, 12, 13, 14, 15, 16, 6, 5, 4, 3, 2, 1, 0]


def weight(default: float, about: str, most: float) -> Rule:
    return Rule(default, about, range=(0.0, 100.0), plausible=(0.0, most))


class BossRush(Policy):
    """Runs the boss as far as the dice allow, then waits within a throw of home while henchmen use up the rolls."""

    aim = weight(0.5, "steps that it gives for each roll in 36 that would bring the boss home", 3.0)

    gain = Field(0.0, MOST_MOVES)
    henchman_best = Field(0.0, LONGEST_MOVE + 1)

    def choose_move(self, g: Table, moves: int, pips: int) -> int:
        if moves == 1:
            return 0
        self.weigh(g, moves)
        return best_use_of_roll(self, g, moves, pips)

    def weigh(self, g: Table, moves: int) -> None:
        for move in range(moves):
            piece, step, end = describe(g, self.seat, move)
            self.gain[move] = progress(self, g, end) - progress(self, g, step) if piece == BOSS else 0.0

    def choose_target(self, g: Table, targets: int) -> int:
        """The rival boss who is furthest on, else a rival's henchman, else its own; its own boss last."""
        chosen, most = 0, -2
        for target in range(targets):
            gang, is_boss = g.target_gang[target], g.target_piece[target] == BOSS
            harm = -1 * is_boss if gang == self.seat else 1 + is_boss * g.step[gang, BOSS]
            if harm > most:
                chosen, most = target, harm
        return chosen


class Random(Policy):
    """Picks any of the distinct allowed moves, and any piece for a gunman, each as likely as the next."""

    def choose_move(self, g: Table, moves: int, pips: int) -> int:
        return pick(self, moves)

    def choose_target(self, g: Table, targets: int) -> int:
        return pick(self, targets)


def describe(g: Table, seat: int, move: int) -> tuple[int, int, int]:
    """A listed move's piece, and the steps that it goes from and to."""
    piece = g.move_piece[move]
    step = g.step[seat, piece]
    return piece, step, end_of(g, piece, step, g.move_distance[move])


def best_use_of_roll(me: Any, g: Table, moves: int, pips: int) -> int:
    chosen = 0
    for move in range(moves):
        if me.gain[move] > me.gain[chosen]:
            chosen = move
    return chosen


def progress(me: Any, g: Table, step: int) -> float:
    """What the boss's step is worth in the race. One who must be exact gains nothing by the last few."""
    to_go = g.board.ring + 1 - step
    if to_go == 0:
        return VICTORY
    if not g.rules.boss_exact:
        return float(step)
    return min(step, g.board.ring + 1 - DIE) + me.aim * WAYS[min(to_go, LONGEST_MOVE + 1)]
