"""What the results of every study have. Each study's own result type derives from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import msgspec

from sim._model.about import About
from sim._model.interval import Interval
from sim._model.lineup import Lineup
from sim._model.measure import SEAT, Measure, counter, measures_of

MAX_SEATS = 16
Positive = Annotated[int, msgspec.Meta(ge=1)]


class Retraining(msgspec.Struct):
    """The main figures with `learned` trained from the next seed, less those of the study."""

    policies: Annotated[list[str], msgspec.Meta(min_length=1)]
    games: Positive
    differences: dict[str, Interval]


class StudyResult(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The fields are the keys of `results.json`. One that is at its default is left out of the file.

    A field that a released file lacks needs a default.
    """

    format: int
    generator: str
    version: str
    study: str
    game: str
    title: str
    seed: int
    policies: Annotated[list[str], msgspec.Meta(min_length=1)]
    fixed_seats: bool
    names: list[str] | None  # of the players of a position
    seats_out: Sequence[int] = ()  # from 1; a study gives a list, so the key is always written
    command: str
    replay: str
    notes: list[str]
    play_seconds: float
    about: About
    inputs: dict[str, Any] = {}
    interrupted: bool = False
    retraining: Retraining | None = None

    def as_dict(self) -> dict[str, Any]:
        """What users get, with the answer before the long description of the game."""
        data: dict[str, Any] = msgspec.to_builtins(self, enc_hook=lambda numpy_number: numpy_number.item())
        data["about"] = data.pop("about")
        return data

    @property
    def seats_hide_policies(self) -> bool:
        return self.fixed_seats and len(set(self.policies)) > 1

    def describe(self, names: Iterable[str]) -> dict[str, Measure]:
        """With the seats together at the front, even those that only a later variant has."""
        known = measures_of(self.about, Lineup(self.policies, MAX_SEATS), self.names or (), self.fixed_seats)
        found = [known.get(name) or counter(name) for name in names]
        return {measure.name: measure for measure in sorted(found, key=lambda measure: measure.family != SEAT)}


class OneTableResult(StudyResult, kw_only=True):
    """The results of a study whose answer is about one set of rules."""

    rules: dict[str, Any]
    games: Positive

    def __post_init__(self) -> None:
        if type(self.rules.get("players")) is not int or self.players < 1:
            raise ValueError("`rules` lacks the number of players")

    @property
    def players(self) -> int:
        return int(self.rules["players"])
