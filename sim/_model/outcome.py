"""How a table shares its wins."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from sim._model.about import About
from sim._model.measure import LOST, UNFINISHED, seat_measure

if TYPE_CHECKING:
    from sim._model.studies.sweep import Teams


@dataclass(frozen=True)
class Outcome:
    """`seats_out` of the `seats` were out at the start, and a share of the games, `undecided`, had no winner.

    In a team or co-op game a win is not divided, so what is fair depends on what was played. `Outcome.of` reads it
    from the means of the measures:

        outcome = Outcome.of(about, seats, means, teams)
        outcome.fair_share          # of a policy or a faction, which may sit anywhere
        outcome.fair_share_of(2)    # of the third seat
        outcome.side_share          # of a team
    """

    seats: int
    seats_out: int = 0
    undecided: float = 0
    undivided_wins: Sequence[float] = ()  # of each seat, in a team or co-op game
    teams: Teams | None = None

    @classmethod
    def of(
        cls, about: About, seats: int, means: Mapping[str, float], teams: Teams | None = None, seats_out: int = 0
    ) -> Outcome:
        """Without `teams`, all seats count as alike. Lost games lower every share as unfinished ones do."""
        lost = 0 if LOST in about.counters else means.get(LOST, 0)
        is_undivided = about.teams or about.is_cooperative(seats)
        wins = tuple(means[seat_measure(seat)] for seat in range(seats)) if is_undivided else ()
        return cls(seats, seats_out, min(1, means[UNFINISHED] + lost), wins, teams)

    @property
    def fair_share(self) -> float:
        """What a player who may sit anywhere wins if all are equal."""
        if self.undivided_wins:
            return fmean(self.undivided_wins)
        return (1 - self.undecided) / (self.seats - self.seats_out)

    def fair_share_of(self, seat: int) -> float:
        """What this seat, from 0, wins if it is as good as those that are alike."""
        if self.undivided_wins:
            return fmean(self.undivided_wins[each] for each in self.alike(seat))
        return self.fair_share

    def alike(self, seat: int) -> list[int]:
        """The seats, from 0, that this one can be compared with, and itself."""
        groups = self.teams.alike if self.teams else []
        return next(([each - 1 for each in group] for group in groups if seat + 1 in group), list(range(self.seats)))

    @property
    def sides(self) -> int:
        """The teams that occur, or else the players."""
        if self.teams:
            return max(1, sum(size > 0 for size in self.teams.sizes.values()))
        return self.seats - self.seats_out

    @property
    def side_share(self) -> float:
        """What each side wins if all are equal, whatever their sizes."""
        return (1 - self.undecided) / self.sides

    @property
    def win_unit(self) -> int:
        """A whole win, as a number that any count of winners shares evenly."""
        return math.lcm(*range(1, self.seats + 1))
