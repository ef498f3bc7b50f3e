"""The results of a tournament."""

from __future__ import annotations

from typing import Annotated

import msgspec

from sim._model.interval import Interval
from sim._model.results import OneTableResult


class Score(msgspec.Struct):
    policy: str
    win: Interval  # as half the table
    as_newcomer: Interval  # alone among the rivals

    def in_format(self, name: str) -> Interval:
        return self.as_newcomer if name == "newcomer" else self.win


class Ranked(Score):
    about: str
    beats: list[str]


class MatchUp(Score):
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
