"""Every measure, declared once: its name, unit, words, columns and the size that matters.

To add one, declare it in `STANDARD`, and write its column in `record` in `_engine/kernel/block.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from sim._errors import normalize_name
from sim._formatting import plural
from sim._model.about import About
from sim._model.lineup import Lineup

SEAT, POLICY, TEAM = "win_seat", "win_policy", "win_team"
SEAT_SCORE, POLICY_SCORE = "score_seat", "score_policy"
WON, LOST, SCORE_GAP, WINNING_SCORE, MARGIN = "won", "lost", "score_gap", "winning_score", "margin"
TEAM_GAP = "team_gap"
SEAT_GAP, TIED, UNFINISHED, LENGTH = "seat_gap", "tied", "unfinished", "length"
LEAD_CHANGES, COMEBACK, HALFWAY_LEADER = "lead_changes", "comeback", "leader_wins_50"
EVERY_GAME = "games"  # the column that is 1 in each game
SHARE_MATTERS = 0.01
LEAD_MATTERS = 0.03
RUNAWAY = 0.7  # the halfway leader's wins, as a part of the way from an even chance to a sure win
MEAN_MATTERS = 0.05  # of the mean that it is compared with
_LEAST_COUNT = 0.05
SCORE_MATTERS = 0.02  # of the scores' standard deviation, as 1 point is of an even game's wins and losses


class Unit(Enum):
    SHARE = "of games, from 0 to 1"
    WINS = "a share, whose column counts in parts of a win, so that ties can be split"
    GAP = "a difference of two shares"
    SCORE = "a mean score"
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
    applies: Callable[[About, int], bool] = field(default=lambda about, seats: True, compare=False)
    gap_of: str = ""  # the family or row of which it is the best less the worst; it then has no column
    row: str = ""  # of other measures that are shown together: SEAT_SCORE, POLICY_SCORE or a row of counters
    family: str = ""  # of win shares that are compared with each other: SEAT, POLICY, TEAM or a game's field
    label: str = ""  # the name that stands behind a member of a family or a row
    seats: int = 1  # that add to its column; the measure is for one of them
    most: float = 1  # that a share can be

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
        words = {Unit.ROUNDS: f" {plural(about.round_name)}", Unit.SCORE: "", Unit.COUNT: " a game"}
        return words.get(self.unit, " percentage points")

    def matters(self, players: int, usual: float = 0, spread: float = 0) -> float:
        """The least difference that is worth a finding. `spread` is the scores' standard deviation."""
        if self.family:
            return win_matters(players)
        if spread and self.unit is Unit.SCORE and self.is_outcome:
            return SCORE_MATTERS * spread
        return self.share_matters if self.is_share else max(MEAN_MATTERS * abs(usual), _LEAST_COUNT)


def win_matters(players: int) -> float:
    return min(SHARE_MATTERS, 0.05 / players)


def _has_lead(about: About, seats: int) -> bool:
    return about.has_standing and not about.cooperative


def _can_be_lost(about: About, seats: int) -> bool:
    return about.can_lose or about.is_cooperative(seats)


def _has_teams(about: About, seats: int) -> bool:
    return bool(about.teams)


def _has_scores(about: About, seats: int) -> bool:
    return about.has_scores


def _has_margin(about: About, seats: int) -> bool:
    return about.has_scores and not about.is_cooperative(seats)


def _plays_for_score(about: About, seats: int) -> bool:
    return about.aim == "score" and not about.is_cooperative(seats)


def _of_the_lead(name: str, heading: str, phrase: str, among: str) -> Measure:
    return Measure(name, heading, phrase, Unit.WINS, among, LEAD_MATTERS, applies=_has_lead)


STANDARD = (
    Measure(
        SEAT_GAP, "Seat gap", "the gap between the best and the worst seat", Unit.GAP, is_outcome=True, gap_of=SEAT
    ),
    Measure(
        TEAM_GAP,
        "Team gap",
        "the gap between the best and the worst team",
        Unit.GAP,
        is_outcome=True,
        applies=_has_teams,
        gap_of=TEAM,
    ),
    Measure(WON, "Won", "the players' win rate", is_outcome=True, applies=About.is_cooperative),
    Measure(LOST, "Lost", "the share of games that nobody wins", is_outcome=True, applies=_can_be_lost),
    Measure(TIED, "Tied", "ties", is_outcome=True),
    Measure(UNFINISHED, "Unfinished", "unfinished games", is_outcome=True),
    Measure(LENGTH, "Length", "the length", Unit.ROUNDS, is_outcome=True),
    Measure(LEAD_CHANGES, "Lead changes", "lead changes", Unit.COUNT, applies=_has_lead),
    _of_the_lead(COMEBACK, "Comebacks", "comebacks", among="decided"),
    _of_the_lead("leader_wins_25", "Early leader wins", "the early leader's win rate", among="led_25"),
    _of_the_lead(HALFWAY_LEADER, "Halfway leader wins", "the halfway leader's win rate", among="led_50"),
    _of_the_lead("leader_wins_75", "Late leader wins", "the late leader's win rate", among="led_75"),
    Measure(
        SCORE_GAP,
        "Score gap",
        "the gap between the seats' scores",
        Unit.SCORE,
        is_outcome=True,
        applies=_plays_for_score,
        gap_of=SEAT_SCORE,
    ),
    Measure(WINNING_SCORE, "Winning score", "the winning score", Unit.SCORE, among="decided", applies=_has_scores),
    Measure(MARGIN, "Margin", "the margin between the two best scores", Unit.SCORE, applies=_has_margin),
)
STAGES = {"leader_wins_25": 25, HALFWAY_LEADER: 50, "leader_wins_75": 75}


def seat_measure(seat: int) -> str:
    return f"{SEAT}{seat + 1}"


def policy_measure(entry: int) -> str:
    return f"{POLICY}{entry + 1}"


def score_measure(of: str, number: int) -> str:
    """`of` is SEAT_SCORE or POLICY_SCORE."""
    return f"{of}{number + 1}"


def team_measure(team: str) -> str:
    return group_measure("team", team)


def counter_measure(row: str, item: str) -> str:
    return f"{row}_{normalize_name(item)}"


def side_column(seat: int) -> str:
    return f"team of seat {seat + 1}"


def group_measure(group: str, label: str) -> str:
    return f"win_{group}_{normalize_name(label)}"


def seats_column(group: str) -> str:
    return f"seats of {group}"


def measures_of(
    about: About, lineup: Lineup[str], names: Sequence[str] = (), fixed_seats: bool = False
) -> dict[str, Measure]:
    """All that such a game can have, in the order of the results. `names` are the players of a position."""
    seats = [_seat(seat, lineup, names, fixed_seats) for seat in range(lineup.seats)]
    policies = [_policy(about, entry, lineup) for entry in range(len(lineup.entries))]
    rounds = plural(about.round_name).capitalize()
    found = [
        *seats,
        *policies,
        *(_wins(team_measure(team), team, f"the team {team}", TEAM, team) for team in about.teams),
        *_groups(about),
        *(replace(each, heading=rounds) if each.name == LENGTH else each for each in STANDARD),
        *(_score(about, SEAT_SCORE, number, wins) for number, wins in enumerate(seats) if about.has_scores),
        *(_score(about, POLICY_SCORE, number, wins) for number, wins in enumerate(policies) if about.has_scores),
    ]
    # A released game may have a counter with the name of a later measure. It keeps the name.
    counters = {each.name: each for each in counters_of(about, seats)}
    return {each.name: each for each in found if each.name not in counters} | counters


def counters_of(about: About, seats: Sequence[Measure]) -> Iterator[Measure]:
    for name, meaning in about.counters.items():
        whole, by = counter(name, meaning), about.counter_rows.get(name)
        if by is None:
            yield whole
            continue
        items = (
            {f"seat{number}": seat.heading for number, seat in enumerate(seats, 1)}
            if by == "players"
            else {item: item for item in by}
        )
        for item, label in items.items():
            own = counter_measure(name, item)
            yield Measure(own, own, f"{whole.phrase} ({label})", Unit.COUNT, row=name, label=label)


def _score(about: About, row: str, number: int, wins: Measure) -> Measure:
    name, heading, phrase = score_measure(row, number), f"{wins.heading} score", f"the score of {wins.phrase}"
    is_aim = about.aim == "score"
    return Measure(name, heading, phrase, Unit.SCORE, is_outcome=is_aim, row=row, label=wins.heading, seats=wins.seats)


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


def _policy(about: About, entry: int, lineup: Lineup[str]) -> Measure:
    label = lineup.entries[entry]
    heading = f"{label} #{entry + 1}" if lineup.entries.count(label) > 1 else label
    wins = _wins(policy_measure(entry), heading, f"the policy {heading}", POLICY, label)
    seats = lineup.seats_of(entry)
    return replace(wins, seats=seats, most=1 if about.teams or about.cooperative else 1 / max(1, seats))


def _groups(about: About) -> Iterator[Measure]:
    for name, labels in about.groups.items():
        for label in labels:
            wins = _wins(group_measure(name, label), label, f"a player whose {name} is {label}", name, label)
            yield replace(wins, among=seats_column(wins.name))
