"""How a table shares its wins."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    """`seats_out` of the `seats` were out at the start, and a share of the games, `undecided`, had no winner."""

    seats: int
    seats_out: int = 0
    undecided: float = 0

    @property
    def fair_share(self) -> float:
        """What each seat wins if all are equal."""
        return (1 - self.undecided) / (self.seats - self.seats_out)

    @property
    def win_unit(self) -> int:
        """A whole win, as a number that any count of winners shares evenly."""
        return math.lcm(*range(1, self.seats + 1))
