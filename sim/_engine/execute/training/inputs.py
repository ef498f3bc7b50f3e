"""Which numbers the net reads, and how: worked out from a census of a few games, with no knowledge of the game."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.layout import FieldLayout
from sim._engine.python.minds import record_dtype
from sim._engine.python.piles import pile_words
from sim._engine.thinking import records
from sim._engine.thinking.records import (
    DECISION_INPUTS,
    FIRST_DECISION,
    FIRST_DETAIL,
    LEAD,
    NO_SEAT,
    OWN_ANSWER,
    REWARDS,
    SEAT_SET,
)

MOST_EXACT = 128  # values of a number that get a row each
MOST_TERRAINS = 8
_BIT_STEPS = 0.9  # counting up or down only sets or only clears bits half of the time
_BY_SECRETS = 0.25  # a decision is direct if secrets move its results this much, against its options
_FEW = 2.5  # options


@dataclass(frozen=True)
class TableField:
    """`words[seat, item]`; a field that is not kept for each seat has one row."""

    words: np.ndarray
    is_owned: bool
    slot: FieldLayout
    is_known: bool = False  # to its owner, though hidden; of other hidden fields, the census tells


def table_fields(build: Build) -> Iterator[tuple[str, TableField]]:
    table = build.layout.table
    for name, slot in table.slots.items():
        if (
            not slot.fixed
            and not slot.part
            and (not name.startswith("_") or name in ("_standing", "_owned"))
            and name != "over"
        ):
            words = slot.at + np.arange(slot.words).reshape([size.room for size in slot.sizes])
            axes = [axis for axis, size in enumerate(slot.sizes) if size.rule == "players"]
            words = np.moveaxis(words, axes[0], 0) if axes else words[None]
            yield name, TableField(words.reshape(len(words), -1), bool(axes), slot)
        elif slot.part and slot.part.readers:
            is_owned, reader = bool(slot.sizes), slot.part.readers["_counted"]
            yield f"{name}.size", TableField(pile_words(slot, "_size"), is_owned, FieldLayout("int"))
            if reader != "nobody":
                counts = FieldLayout("int", hidden=reader == "owner")
                yield f"{name}.counts", TableField(pile_words(slot, "_counts"), is_owned, counts, is_known=True)


def new_census(build: Build) -> dict[str, np.ndarray]:
    inputs = build.layout.table.slots["_seats"].at + FIRST_DECISION + DECISION_INPUTS * len(build.questions)
    census = np.zeros(inputs, record_dtype(records.Census))
    census["owner"] = -1
    for _, field in table_fields(build):
        census["is_float"][field.words] = field.slot.kind == "float"
        census["usual"][field.words] = 0 if field.slot.kind == "float" else field.slot.start
        census["owner"][field.words] = np.arange(len(field.words))[:, None] if field.is_owned else -1
    decisions = np.zeros(len(build.questions), record_dtype(records.DecisionCensus))
    return {"census": census, "decision_census": decisions, "last_seen": np.zeros(inputs, np.int64)}


@dataclass(frozen=True)
class Reading:
    """How the words of one field, or one other input, are read."""

    low: float
    high: float
    origin: float  # the usual range, which leaves out long tails
    width: float
    is_whole: bool
    is_bits: bool
    items: frozenset[int]  # those that ever changed
    first_seat: int = NO_SEAT

    @property
    def exact(self) -> int:
        size = int(self.high - self.low) + 1
        return size if self.is_whole and not self.is_bits and 2 < size <= MOST_EXACT else 0

    def merged(self, earlier: Reading | None) -> Reading:
        """Weights that were learnt for the `earlier` range are kept, unless it no longer fits."""
        if earlier is None:
            return self
        both = replace(earlier, low=min(self.low, earlier.low), high=max(self.high, earlier.high))
        both = replace(both, items=self.items | earlier.items, is_bits=earlier.is_bits and self.low >= 0)
        start, end = ((each - earlier.origin) / earlier.width for each in (self.origin, self.origin + self.width))
        fits = start > -0.3 and end < 1.3 and end - start > 0.3
        return both if fits else replace(both, origin=self.origin, width=self.width)


@dataclass(frozen=True)
class Survey:
    """All that censuses have shown of a game."""

    readings: Mapping[str | int, Reading]  # by a field's name, or another input's number
    direct: frozenset[int]  # the decisions that are made without looking ahead
    secretive: frozenset[int]  # those whose results hang on secrets at all
    before_luck: frozenset[int]  # those whose options are valued before the next draw, not over samples of it
    rewards: Reading
    has_luck: bool
    menus: Mapping[str, int]  # fields that seem only to list a decision's options, and that decision
    terrains: Mapping[int, np.ndarray]  # for a length of row: each place's kind, as the fixed board gives it
    work_a_game: float = 0


def survey(
    build: Build, counted: Mapping[str, np.ndarray], start: np.ndarray, players: int, earlier: Survey | None
) -> Survey:
    census, decisions = counted["census"], counted["decision_census"]
    others = census[build.layout.table.slots["_seats"].at :]
    sees_standing = not others[LEAD]["redrawn_for_owner"]
    readings: dict[str | int, Reading] = {}
    for name, field in table_fields(build):
        seen = census[field.words]
        # A seat knows its own row of a hidden field if the others' rows are drawn anew for it, and its own never.
        is_known = field.is_owned and seen["redrawn_for_others"].any() and not seen["redrawn_for_owner"].any()
        if (
            seen["count"].any()
            and (is_known or field.is_known or not field.slot.hidden)
            and (sees_standing or name != "_standing")
        ):
            starts = start.view(np.float64 if field.slot.kind == "float" else np.int64)[field.words[seen["count"] > 0]]
            readings[name] = _reading(seen, starts, field.slot.kind != "float")
    for number in np.flatnonzero(others["count"]).tolist():
        tells_more = others[number]["as_options"] < 0.9 * others[number]["count"]
        if number != REWARDS and (sees_standing or number != LEAD) and tells_more:
            reading = _reading(others[None, [number]], np.zeros(0), number != LEAD)
            is_detail = (number - FIRST_DECISION) % DECISION_INPUTS >= FIRST_DETAIL
            readings[number] = replace(reading, is_bits=reading.is_bits and is_detail)
    seat_decisions = _mark_seats(build, readings, others, decisions, players)
    for name, field in table_fields(build):
        if name in readings and field.slot.kind == "int":
            readings[name] = _with_seats(readings[name], census[field.words], players, bool(seat_decisions))
    direct = {question.number for question in build.questions.values() if question.sealed}
    direct |= set(np.flatnonzero(decisions["by_secrets"] > _BY_SECRETS * decisions["by_options"]).tolist())
    secretive = frozenset(np.flatnonzero(decisions["by_secrets"]).tolist())
    # Samples are worth their cost for few options, and needed where the options do not yet show on the table.
    shows = decisions["alike_at_draw"] <= 0.1 * decisions["pairs_at_draw"]
    before_luck = frozenset(np.flatnonzero(shows & (decisions["options"] > _FEW * decisions["asked"])).tolist())
    rewards = _reading(others[None, [REWARDS]], np.zeros(0), False)
    terrains = _terrains(build, start)
    has_luck = bool(others[records.DRAWS]["steps"])
    if earlier is None:
        menus = _menus(build, readings, census, decisions)
        return Survey(readings, frozenset(direct), secretive, before_luck, rewards, has_luck, menus, terrains)
    # What is a secret under these rules stays out, though other rules showed it.
    secret = {name for name, field in table_fields(build) if field.slot.hidden and name not in readings}
    secret |= set() if sees_standing else {"_standing", LEAD}  # type: ignore[arg-type]
    readings = {**earlier.readings, **{key: each.merged(earlier.readings.get(key)) for key, each in readings.items()}}
    readings = {key: each for key, each in readings.items() if key not in secret}
    asked = {(key - FIRST_DECISION - OWN_ANSWER) // DECISION_INPUTS for key in earlier.readings if isinstance(key, int)}
    direct = set(earlier.direct) | (direct - asked)
    return Survey(
        readings,
        frozenset(direct),
        secretive | earlier.secretive,
        earlier.before_luck | (before_luck - asked),
        rewards.merged(earlier.rewards),
        has_luck,
        earlier.menus,
        terrains,
    )


def _menus(
    build: Build, readings: Mapping[str | int, Reading], census: np.ndarray, decisions: np.ndarray
) -> dict[str, int]:
    """A menu is a row with an item for each option, which is written anew for most questions."""
    menus = {}
    for name, field in table_fields(build):
        for number, asked in enumerate(decisions["asked"].tolist()):
            answers = readings.get(FIRST_DECISION + DECISION_INPUTS * number + OWN_ANSWER)
            if name in readings and answers and answers.low == 0 and not field.is_owned:
                changes = census[field.words]["count"].sum()
                if abs(max(readings[name].items) - answers.high) <= 1 < answers.high and changes > asked:
                    menus[name] = number
    return menus


def _terrains(build: Build, start: np.ndarray) -> dict[int, np.ndarray]:
    board = build.layout.table.slots["board"]
    rows = defaultdict(list)
    for slot in board.part.slots.values() if board.part else ():
        row = start[board.at + slot.at :][: slot.words]
        if len(slot.sizes) == 1 and 1 < len(set(row.tolist())) <= MOST_TERRAINS:
            rows[slot.words].append(row)
    return {length: np.unique(each, axis=1, return_inverse=True)[1].ravel() for length, each in rows.items()}


def _mark_seats(
    build: Build, readings: dict[str | int, Reading], others: np.ndarray, decisions: np.ndarray, players: int
) -> list[int]:
    """Marks the answers and details that are seats, and returns the decisions that choose a seat.

    Counted from the player's own, they cannot become a habit such as "all vote for seat 6".
    """

    def spans_seats(number: int) -> bool:
        return (
            players > 2 and number in readings and readings[number].low >= -1 and readings[number].high == players - 1
        )

    found = []
    for question in build.questions.values():
        first = FIRST_DECISION + DECISION_INPUTS * question.number
        counts_players = "players" in getattr(question.legal_answers, "__code__").co_names  # noqa: B009
        if spans_seats(first + OWN_ANSWER) and (counts_players or not decisions[question.number]["own_seat_offered"]):
            readings[first + OWN_ANSWER] = replace(readings[first + OWN_ANSWER], first_seat=0)
            found.append(question.number)
        for number in readings.keys() & range(first + FIRST_DETAIL, first + DECISION_INPUTS):
            reading = readings[number]
            if spans_seats(int(number)) and not others[int(number)]["as_seat"]:
                readings[number] = replace(reading, first_seat=0, is_bits=False)
            elif question.number in found and _spans_seat_sets(reading, players):
                readings[number] = replace(reading, first_seat=SEAT_SET, is_bits=True)
    return found


def _spans_seat_sets(reading: Reading, players: int) -> bool:
    return reading.low >= 0 and 2 ** (players - 1) <= reading.high < 2**players


def _with_seats(reading: Reading, seen: np.ndarray, players: int, has_seat_answers: bool) -> Reading:
    """A field holds seats if it names the one that just answered, or was just chosen, far more than by chance."""

    def names_answerer(matches: str, among: str) -> bool:
        return players > 1 and seen[matches].sum() > max(20, seen[among].sum() * (0.4 + 0.6 / players))

    if _spans_seat_sets(reading, players) and names_answerer("as_member", "flips"):
        return replace(reading, is_bits=True, first_seat=SEAT_SET, high=max(reading.high, 2**players - 1))
    if (
        has_seat_answers
        and reading.low >= -2
        and reading.high == players - 1
        and names_answerer("as_answer", "changes")
    ):
        return replace(reading, is_bits=False, first_seat=0)
    moves = seen["moves"].sum()
    names_mover = seen["as_mover"].sum() > moves * (0.1 + 0.9 / players) + 2 * math.sqrt(moves) + 5
    shuns_owner = players > 2 and len(seen) > 1 and moves > 10 * players and not seen["as_owner"].any()
    for first, matches in enumerate(("as_seat", "as_seat_from_one")):
        is_in_range = first + players - 1 <= reading.high <= players + 1 and reading.low >= -2
        names_seats = names_answerer(matches, "changes") or (first == 0 and (names_mover or shuns_owner))
        if is_in_range and not 0 <= seen["usual"].flat[0] - first < players and names_seats:
            return replace(reading, is_bits=False, first_seat=first)
    return reading


def _reading(seen: np.ndarray, starts: np.ndarray, is_whole: bool) -> Reading:
    counted = seen[seen["count"] > 0]
    count = counted["count"].sum()
    mean = counted["total"].sum() / count
    deviation = math.sqrt(max(0, counted["squares"].sum() / count - mean**2))
    low, high = counted["low"].min(), counted["high"].max()
    # A first value far from all later ones stands for "none", and must not stretch the range.
    near = starts[np.abs(starts - mean) <= 2 * (high - low) + MOST_EXACT]
    low, high = float(min([low, *near])), float(max([high, *near]))
    steps = counted["steps"].sum()
    is_bits = is_whole and low >= 0 and high >= 4 and steps >= 20 and counted["bit_steps"].sum() > _BIT_STEPS * steps
    origin, end = low, high
    if not is_whole or high - low > MOST_EXACT:
        origin, end = max(low, mean - 3 * deviation), min(high, mean + 3 * deviation)
    items = frozenset(np.flatnonzero(seen["count"].any(axis=0)).tolist())
    return Reading(low, high, float(origin), float(end - origin) or 1.0, is_whole, bool(is_bits), items)
