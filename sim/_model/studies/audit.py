"""The results of an audit, and how large each kind of flaw must be to count."""

from __future__ import annotations

from typing import Any, Literal, get_args

import msgspec

from sim._model.interval import Interval
from sim._model.results import OneTableResult, Positive

FlawKind = Literal[
    "seat_advantage",
    "team_advantage",
    "dominant_option",
    "dead_option",
    "no_skill",
    "runaway_leader",
    "never_ends",
    "exploitable_policy",
]
KINDS: tuple[FlawKind, ...] = get_args(FlawKind)
OPTION_KINDS: tuple[FlawKind, ...] = ("dominant_option", "dead_option")

# In standard deviations of one player's result, which for two players is 50 percentage points.
SEAT_GAP_LIMIT = 0.16
LEAST_SKILL = 0.1
ABOUT_AS_GOOD = 0.06
NO_LOSS = 0.03
EXPLOITED = 0.25
# As shares.
TEAM_GAP_LIMIT = 0.15
UNFINISHED_LIMIT = 0.01
DOMINANT_TAKEN, DOMINANT_PRESENCE = 0.7, 0.5
SHUNNED, SHUNNED_OF_CHANCE = 0.06, 0.2  # the lesser counts


class Mend(msgspec.Struct, kw_only=True):
    """A change of rule after which the flaw is gone and no other has come, on new games."""

    rule: str
    value: Any
    was: Any
    figures: dict[str, Interval]
    command: str


class Flaw(msgspec.Struct, kw_only=True):
    kind: FlawKind
    about: str
    text: str = ""
    decision: str = ""  # of an option
    players: list[int]  # the numbers of players at which it was found
    worst_at: int  # the one that the figures and the mend are for
    severity: float  # from 0 to 1, for the order alone
    policy: str
    figures: dict[str, Interval]
    games: Positive
    confirmed_by: str
    confirmation: dict[str, Interval]
    command: str
    mend: Mend | None = None
    changes_tried: int = 0


class Unjudged(msgspec.Struct):
    kind: FlawKind
    players: list[int]
    reason: str


class AuditedTable(msgspec.Struct, kw_only=True):
    players: int
    strongest: str
    checked: list[FlawKind]
    figures: dict[str, Interval]


class Fault(msgspec.Struct):
    problem: str
    command: str


class AuditResult(OneTableResult, kw_only=True):
    flaws: list[Flaw]  # the worst first
    checked: list[FlawKind]
    unjudged: list[Unjudged]
    tables: list[AuditedTable]
    faults: list[Fault]  # that `verify` found in the game's code
    effort: int
