"""What the results of every study have. Each study's own result type derives from it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import msgspec

from sim._model.about import About
from sim._model.lineup import Lineup
from sim._model.measure import SEAT, Measure, counter, measures_of

MAX_SEATS = 16


class StudyResult(msgspec.Struct, kw_only=True):
    """The fields are the keys of `results.json`. One that a released file may lack needs a default."""

    format: int
    generator: str
    version: str
    study: str
    game: str
    title: str
    seed: int
    policies: list[str]
    fixed_seats: bool
    names: list[str] | None  # of the players of a position
    seats_out: list[int]
    command: str
    replay: str
    notes: list[str]
    play_seconds: float
    about: About
    inputs: dict[str, Any] = {}

    @property
    def seats_hide_policies(self) -> bool:
        return self.fixed_seats and len(set(self.policies)) > 1

    def describe(self, names: Iterable[str]) -> dict[str, Measure]:
        """With the seats together at the front, even those that only a later variant has."""
        known = measures_of(self.about, Lineup(self.policies, MAX_SEATS), self.names or (), self.fixed_seats)
        found = [known.get(name) or counter(name) for name in names]
        return {measure.name: measure for measure in sorted(found, key=lambda measure: measure.family != SEAT)}
