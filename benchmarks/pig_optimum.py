"""Solves Pig for two exactly, and prints what perfect play wins against holding at 20.

A table of chances is indexed by one's own score, the rival's, and the points of the turn in hand.
"""

import numba
import numpy as np

GOAL, HOLD_AT = 100, 20
PASSES = 40  # after two lost turns the game is back where it was, so its chances are found by iteration


@numba.njit
def after_roll(chances: np.ndarray, own: int, other: int, points: int, after_bust: float) -> float:
    total = after_bust
    for face in range(2, 7):
        total += 1.0 if own + points + face >= GOAL else chances[own, other, points + face]
    return total / 6


@numba.njit
def solve(holds: np.ndarray, chooses: tuple[bool, bool]) -> np.ndarray:
    """For each of two players, the chance to win when on turn. One who `chooses` does best, and fills in `holds`."""
    chances = np.zeros((2, GOAL, GOAL, GOAL))
    for total in range(2 * GOAL - 2, -1, -1):
        for _ in range(PASSES):
            for player in range(2):
                for own in range(max(0, total - GOAL + 1), min(GOAL - 1, total) + 1):
                    other, rivals = total - own, chances[1 - player]
                    for points in range(GOAL - 1 - own, -1, -1):
                        roll = after_roll(chances[player], own, other, points, 1 - rivals[other, own, 0])
                        hold = 1 - rivals[other, own + points, 0]
                        if chooses[player]:
                            holds[player, own, other, points] = points > 0 and hold > roll
                        chances[player, own, other, points] = hold if holds[player, own, other, points] else roll
    return chances


def main() -> None:
    holds = np.zeros((2, GOAL, GOAL, GOAL), np.bool_)
    print(f"Between two perfect players, the first wins {solve(holds, (True, True))[0, 0, 0, 0]:.2%}.")
    holds[1] = np.arange(GOAL) >= HOLD_AT
    for label, chooses in (("Such a player", False), ("The best reply to that habit", True)):
        first, second = solve(holds, (chooses, False))[:, 0, 0, 0]
        print(f"{label} wins {(first + 1 - second) / 2:.2%} against holding at {HOLD_AT}.")


if __name__ == "__main__":
    main()
