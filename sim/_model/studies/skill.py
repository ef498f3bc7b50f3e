"""The results of a ladder of skill."""

from __future__ import annotations

from typing import Annotated

import msgspec

from sim._model.interval import Interval
from sim._model.results import OneTableResult, Positive


class Step(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One player of `policy` at a table of `against`; in a co-operative game, a table of each."""

    policy: str
    against: str  # the lowest step plays itself
    games: Positive
    win: Interval
    score: Interval | None = None  # only where players are after score
    rival: Interval  # what each player of `against` gets of what the players are after
    lead: Interval  # over `rival`
    is_better: bool  # by more than matters, and than luck can explain given the number of match-ups
    unfinished: float

    @property
    def figure(self) -> Interval:
        """What the players are after."""
        return self.score or self.win


class SkillResult(OneTableResult, kw_only=True):
    """`games` is the fewest that a step was played for."""

    lead_that_matters: Annotated[float, msgspec.Meta(gt=0)]
    ladder: Annotated[list[Step], msgspec.Meta(min_length=2)]
    by_effort: Annotated[list[Step], msgspec.Meta(min_length=1)]  # `search` alone, each against the effort before
    against_random: Step  # the top of the ladder
