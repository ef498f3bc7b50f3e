"""What each measure is called, and how much of it matters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sim._errors import normalize_name
from sim._report.document import Data
from sim._report.figures import plural, rough_percent
from sim._stats.skill import ENOUGH_OPEN, openness

SHARE_MATTERS = 0.01
LEAD_MATTERS = 0.03
UNFINISHED_MATTERS = 0.001
MEAN_MATTERS = 0.05  # of the mean that it is compared with
_LEAST_COUNT = 0.05
SEAT, POLICY = "win_seat", "win_policy"
STAGES = {"leader_wins_25": 25, "leader_wins_50": 50, "leader_wins_75": 75}
PLAY_EQUALS = "Play one policy in all seats to tell."
MAY_BE_THE_PLAYERS = "That may be the players: these policies may never use it, or never get to where it acts."
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SHARES = {
    "seat_gap": ("Seat gap", "the gap between the best and the worst seat"),
    "tied": ("Tied", "ties"),
    "unfinished": ("Unfinished", "unfinished games"),
    "comeback": ("Comebacks", "comebacks"),
    "leader_wins_25": ("Early leader wins", "the early leader's wins"),
    "leader_wins_50": ("Halfway leader wins", "the halfway leader's wins"),
    "leader_wins_75": ("Late leader wins", "the late leader's wins"),
}


def win_matters(players: int) -> float:
    return min(SHARE_MATTERS, 0.05 / players)


@dataclass(frozen=True)
class Measure:
    name: str
    heading: str  # in tables and charts
    phrase: str  # in sentences
    is_share: bool = True
    family: str = ""  # of win shares that are compared with each other: SEAT, POLICY or a field of the game's
    label: str = ""  # the name that stands behind a win share

    @property
    def scale(self) -> int:
        return 100 if self.is_share else 1

    @property
    def unit(self) -> str:
        return "%" if self.is_share and self.name != "seat_gap" else ""

    def matters(self, players: int, usual: float = 0) -> float:
        if self.family:
            return win_matters(players)
        if self.is_share:
            return LEAD_MATTERS if self.name in STAGES or self.name == "comeback" else SHARE_MATTERS
        return max(MEAN_MATTERS * abs(usual), _LEAST_COUNT)


def unit_of_change(data: Data, measure: Measure) -> str:
    """What follows the size of a difference."""
    if measure.name == "length":
        return f" {plural(data['about']['round_name'])}"
    return " points" if measure.is_share else " a game"


def subject(measure: Measure) -> str:
    """The measure as something that rises and falls."""
    return f"the wins of {measure.phrase}" if measure.family else measure.phrase


def caption(measure: Measure) -> str:
    """Its heading where other kinds of measure stand beside it."""
    return f"{measure.heading} wins" if measure.family else measure.heading


def seats_hide_policies(data: Data) -> bool:
    return bool(data.get("fixed_seats")) and len(set(data["policies"])) > 1


def skill_that_hides(data: Data, means: Mapping[str, float], seats: int) -> str:
    """Words for policies so unequal that a seat or a faction can hardly matter; empty if they are not."""
    if data.get("fixed_seats") or openness(means, seats) >= ENOUGH_OPEN:
        return ""
    policies = [measure for measure in describe(data, means).values() if measure.family == POLICY]
    best = max(policies, key=lambda measure: means[measure.name])
    return f"{best.phrase} wins {rough_percent(means[best.name])} of games with the seats dealt at random"


def describe(data: Data, names: Iterable[str]) -> dict[str, Measure]:
    """With the seats together at the front, even those that only a later variant has."""
    groups = {
        f"win_{field}_{normalize_name(label)}": (field, label)
        for field, labels in data["about"]["groups"].items()
        for label in labels
    }
    found = [_measure(data, name, groups) for name in names]
    return {measure.name: measure for measure in sorted(found, key=lambda measure: measure.family != SEAT)}


def _measure(data: Data, name: str, groups: dict[str, tuple[str, str]]) -> Measure:
    if numbered := re.fullmatch(rf"({SEAT}|{POLICY})(\d+)", name):
        return (_seat if numbered[1] == SEAT else _policy)(data, name, int(numbered[2]))
    if name in groups:
        field, label = groups[name]
        return Measure(name, label, f"the {field.replace('_', ' ')} {label}", family=field, label=label)
    if name in _SHARES:
        return Measure(name, *_SHARES[name])
    if name == "length":
        return Measure(name, plural(data["about"]["round_name"]).capitalize(), "the length", is_share=False)
    if name == "lead_changes":
        return Measure(name, "Lead changes", "lead changes", is_share=False)
    return Measure(name, name, name, is_share=False)


def _seat(data: Data, name: str, seat: int) -> Measure:
    names, policies = data.get("names") or (), data["policies"]
    heading, label = f"Seat {seat}", ""
    phrase = f"the {_ORDINALS[seat - 1]} seat" if seat <= len(_ORDINALS) else f"seat {seat}"
    if seat <= len(names):
        heading = phrase = label = names[seat - 1]
    if seats_hide_policies(data):
        policy = policies[min(seat, len(policies)) - 1]
        heading, phrase, label = f"{heading} ({policy})", f"{phrase} ({policy})", label or policy
    return Measure(name, heading, phrase, family=SEAT, label=label)


def _policy(data: Data, name: str, entry: int) -> Measure:
    label = data["policies"][entry - 1]
    heading = f"{label} #{entry}" if data["policies"].count(label) > 1 else label
    return Measure(name, heading, f"the policy {heading}", family=POLICY, label=label)
