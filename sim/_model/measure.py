"""Every measure, declared once: its name, unit, words, columns and the size that matters.

To add one, declare it in `STANDARD`, and write its column in `record` in `_engine/kernel/block.py`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from sim._errors import normalize_name
from sim._formatting import plural
from sim._model.about import About
from sim._model.lineup import Lineup

SEAT, POLICY = "win_seat", "win_policy"
SEAT_GAP, TIED, UNFINISHED, LENGTH = "seat_gap", "tied", "unfinished", "length"
LEAD_CHANGES, COMEBACK, HALFWAY_LEADER = "lead_changes", "comeback", "leader_wins_50"
EVERY_GAME = "games"  # the column that is 1 in each game
SHARE_MATTERS = 0.01
LEAD_MATTERS = 0.03
MEAN_MATTERS = 0.05  # of the mean that it is compared with
_LEAST_COUNT = 0.05


class Unit(Enum):
    SHARE = "of games, from 0 to 1"
    WINS = "a share, whose column counts in parts of a win, so that ties can be split"
    GAP = "a difference of two shares, worked out from them"
    ROUNDS = "a mean length"
    COUNT = "a mean for one game"


@dataclass(frozen=True)
class Measure:
    """The total of its own column, over that of the column `among`."""

    name: str
    heading: str  # in tables and charts
    phrase: str  # in sentences
    unit: Unit = Unit.SHARE
    among: str = EVERY_GAME
    share_matters: float = SHARE_MATTERS  # the least difference that is worth a finding, for a share
    is_outcome: bool = False  # about who wins or when, not about what happens on the way
    needs_standing: bool = False
    family: str = ""  # of win shares that are compared with each other: SEAT, POLICY or a field of the game's
    label: str = ""  # the name that stands behind a win share
    seats: int = 1  # that add to its column; the measure is for one of them

    @property
    def is_share(self) -> bool:
        return self.unit in (Unit.SHARE, Unit.WINS, Unit.GAP)

    @property
    def scale(self) -> int:
        return 100 if self.is_share else 1

    @property
    def sign(self) -> str:
        """What follows its value, once scaled."""
        return "%" if self.unit in (Unit.SHARE, Unit.WINS) else ""

    @property
    def subject(self) -> str:
        """The measure as something that rises and falls."""
        return f"the win rate of {self.phrase}" if self.family else self.phrase

    @property
    def caption(self) -> str:
        """Its heading where other kinds of measure stand beside it."""
        return f"{self.heading} wins" if self.family else self.heading

    def unit_of_change(self, about: About) -> str:
        """What follows the size of a difference."""
        return (
            " percentage points"
            if self.is_share
            else f" {plural(about.round_name)}"
            if self.unit is Unit.ROUNDS
            else " a game"
        )

    def matters(self, players: int, usual: float = 0) -> float:
        if self.family:
            return win_matters(players)
        return self.share_matters if self.is_share else max(MEAN_MATTERS * abs(usual), _LEAST_COUNT)


def win_matters(players: int) -> float:
    return min(SHARE_MATTERS, 0.05 / players)


def _of_the_lead(name: str, heading: str, phrase: str, among: str) -> Measure:
    return Measure(name, heading, phrase, Unit.WINS, among, LEAD_MATTERS, needs_standing=True)


STANDARD = (
    Measure(SEAT_GAP, "Seat gap", "the gap between the best and the worst seat", Unit.GAP, is_outcome=True),
    Measure(TIED, "Tied", "ties", is_outcome=True),
    Measure(UNFINISHED, "Unfinished", "unfinished games", is_outcome=True),
    Measure(LENGTH, "Length", "the length", Unit.ROUNDS, is_outcome=True),
    Measure(LEAD_CHANGES, "Lead changes", "lead changes", Unit.COUNT, needs_standing=True),
    _of_the_lead(COMEBACK, "Comebacks", "comebacks", among="decided"),
    _of_the_lead("leader_wins_25", "Early leader wins", "the early leader's win rate", among="led_25"),
    _of_the_lead(HALFWAY_LEADER, "Halfway leader wins", "the halfway leader's win rate", among="led_50"),
    _of_the_lead("leader_wins_75", "Late leader wins", "the late leader's win rate", among="led_75"),
)
STAGES = {"leader_wins_25": 25, HALFWAY_LEADER: 50, "leader_wins_75": 75}


def seat_measure(seat: int) -> str:
    return f"{SEAT}{seat + 1}"


def policy_measure(entry: int) -> str:
    return f"{POLICY}{entry + 1}"


def group_measure(field: str, label: str) -> str:
    return f"win_{field}_{normalize_name(label)}"


def seats_column(group: str) -> str:
    return f"seats of {group}"


def measures_of(
    about: About, lineup: Lineup[str], names: Sequence[str] = (), fixed_seats: bool = False
) -> dict[str, Measure]:
    """All that such a game can have, in the order of the results. `names` are the players of a position."""
    rounds = plural(about.round_name).capitalize()
    found = [
        *(_seat(seat, lineup, names, fixed_seats) for seat in range(lineup.seats)),
        *(_policy(entry, lineup) for entry in range(len(lineup.entries))),
        *_groups(about),
        *(replace(each, heading=rounds) if each.name == LENGTH else each for each in STANDARD),
    ]
    # A released game may have a counter with the name of a later measure. It keeps the name.
    return {each.name: each for each in found if each.name not in about.counters} | {
        name: counter(name, meaning) for name, meaning in about.counters.items()
    }


def counter(name: str, meaning: str = "") -> Measure:
    """Tables give its name, which commands take. Sentences quote its meaning, which can be any phrase."""
    return Measure(name, name, f'"{meaning}"' if meaning else f"the counter {name}", Unit.COUNT)


def _wins(name: str, heading: str, phrase: str, family: str, label: str) -> Measure:
    return Measure(name, heading, phrase, Unit.WINS, is_outcome=True, family=family, label=label)


def _seat(seat: int, lineup: Lineup[str], names: Sequence[str], fixed_seats: bool) -> Measure:
    heading, phrase, label = f"Seat {seat + 1}", f"seat {seat + 1}", ""
    if seat < len(names):
        heading = phrase = label = names[seat]
    if fixed_seats and len(set(lineup.entries)) > 1:
        policy = lineup.by_seat[seat]
        heading, phrase, label = f"{heading} ({policy})", f"{phrase} ({policy})", label or policy
    return _wins(seat_measure(seat), heading, phrase, SEAT, label)


def _policy(entry: int, lineup: Lineup[str]) -> Measure:
    label = lineup.entries[entry]
    heading = f"{label} #{entry + 1}" if lineup.entries.count(label) > 1 else label
    wins = _wins(policy_measure(entry), heading, f"the policy {heading}", POLICY, label)
    return replace(wins, seats=lineup.seats_of(entry))


def _groups(about: About) -> Iterator[Measure]:
    for field, labels in about.groups.items():
        for label in labels:
            wins = _wins(group_measure(field, label), label, f"a player whose {field} is {label}", field, label)
            yield replace(wins, among=seats_column(wins.name))
