"""What a player is after: a share of the wins, the table's common win, or a score. Studies rank and judge by it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from sim._model.about import About
from sim._model.measure import (
    LOST,
    POLICY,
    POLICY_SCORE,
    SCORE_GAP,
    SCORE_MATTERS,
    SEAT,
    SEAT_GAP,
    SEAT_SCORE,
    SHARE_MATTERS,
    TEAM_GAP,
    TIED,
    WON,
    Measure,
    Unit,
    policy_measure,
    score_measure,
    seat_measure,
    win_matters,
)
from sim._model.outcome import Outcome

_EVEN_ODDS = 0.5


@dataclass(frozen=True)
class Aim:
    """`spread` is the standard deviation of one player's score. Only the sizes of score differences need it."""

    about: About
    seats: int
    spread: float = 0

    @property
    def is_score(self) -> bool:
        return self.about.aim == "score"

    @property
    def is_cooperative(self) -> bool:
        return self.about.is_cooperative(self.seats)

    @property
    def name(self) -> str:
        return "score" if self.is_score else WON if self.is_cooperative else "win"

    @property
    def splits_one_win(self) -> bool:
        """Whether one player's gain is the others' loss, so that the fair share is known without playing."""
        return not (self.is_score or self.is_cooperative or self.about.teams)

    def of_policy(self, entry: int) -> str:
        """The name of the measure. In a co-operative game, every policy's wins are the table's."""
        return score_measure(POLICY_SCORE, entry) if self.is_score else policy_measure(entry)

    def of_seat(self, seat: int) -> str:
        return score_measure(SEAT_SCORE, seat) if self.is_score else seat_measure(seat)

    def is_measured_by(self, measure: Measure) -> bool:
        """Whether it tells how well a seat, a policy, a team or a faction does."""
        return measure.row in (SEAT_SCORE, POLICY_SCORE) if self.is_score else bool(measure.family)

    def is_beside_the_point(self, measure: Measure) -> bool:
        """About who wins, where all win together or players are after something else."""
        is_rivalry = measure.family in (SEAT, POLICY) or measure.name in (SEAT_GAP, TIED)
        if self.is_cooperative:
            return is_rivalry or (measure.name == LOST and measure.unit is Unit.SHARE)
        return self.is_score and is_rivalry

    @property
    def gaps(self) -> list[str]:
        """The measures that are 0 in a fair game. A co-operative game has none."""
        if self.is_cooperative:
            return []
        return [TEAM_GAP] * bool(self.about.teams) + [SCORE_GAP] * self.is_score or [SEAT_GAP]

    def fair(self, means: Mapping[str, float]) -> float:
        """What the average player gets at the table that has these means."""
        if self.splits_one_win:
            return Outcome(self.seats).fair_share
        return fmean(means[self.of_seat(seat)] for seat in range(self.seats))

    @property
    def yardstick(self) -> float:
        """What a gain is large or small beside. For two players, both a fair share and a win's spread are a half."""
        if self.is_score:
            return self.spread or 1
        return Outcome(self.seats).fair_share if self.splits_one_win else _EVEN_ODDS

    @property
    def matters(self) -> float:
        """The least gain that is worth a finding."""
        if self.is_score:
            return SCORE_MATTERS * self.yardstick
        return win_matters(self.seats) if self.splits_one_win else SHARE_MATTERS
