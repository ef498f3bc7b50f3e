"""The results of a tournament."""

from __future__ import annotations

from typing import Annotated

import msgspec

from sim._model.interval import Interval
from sim._model.results import OneTableResult

HALF_TABLE, NEWCOMER = "half_table", "newcomer"


class Standing(msgspec.Struct, kw_only=True, omit_defaults=True):
    policy: str
    win: Interval  # as half the table; in a co-operative game, as all of it
    as_newcomer: Interval  # alone among the rivals
    score: Interval | None = None  # these two only where players are after score
    score_as_newcomer: Interval | None = None

    def in_format(self, name: str) -> Interval:
        """What the players are after."""
        return (self.score_as_newcomer or self.as_newcomer) if name == NEWCOMER else (self.score or self.win)


class Ranked(Standing, kw_only=True):
    about: str
    beats: list[str]
    own_table: Interval | None = None  # what it gets in every seat, where that is not simply a fair share


class MatchUp(Standing, kw_only=True):
    against: str
    lead: Interval
    unfinished: float


class TournamentResult(OneTableResult, kw_only=True):
    fair: float
    lead_that_matters: Annotated[float, msgspec.Meta(gt=0)]
    ranking: Annotated[list[Ranked], msgspec.Meta(min_length=2)]
    match_ups: list[MatchUp]

    def __post_init__(self) -> None:
        super().__post_init__()
        names = {each.policy for each in self.ranking}
        if {(each.policy, each.against) for each in self.match_ups} != {(a, b) for a in names for b in names - {a}}:
            raise ValueError("`match_ups` does not fit `ranking`")
