"""Lays out a net's rows for a survey. Each row has a key for what it means, by which it passes to a later layout."""

from __future__ import annotations

import math
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.execute.training.boards import boards, doubtful_inputs
from sim._engine.execute.training.inputs import Reading, Survey, TableField, table_fields
from sim._engine.kernel.questions import WIDEST_SPAN
from sim._engine.python.minds import Network, aligned, record_dtype
from sim._engine.thinking import records
from sim._engine.thinking.direct import FIRST_ANSWER_ROW
from sim._engine.thinking.records import (
    ASKED_OF,
    DECISION_INPUTS,
    FIRST_DECISION,
    FIRST_FREE_ROW,
    LEAD,
    NO_SEAT,
    ONLY_AT_PLACE,
    OTHERS_ANSWER,
    OWN_ANSWER,
    OWN_SEAT,
    PER_SEAT,
    SEAT_SET,
    SHARED,
    TURN_OVER,
    WHOSE_TURN,
    WIDTH,
)

KNOTS = 9
MOST_HEAD_ROWS = 1024
MOST_FIELD_ROWS = 30_000
FIRST_SQUARES = 0.001
SHAPING = 0.04  # the standing's part in the value of a game's end
SPREAD = 0.3  # of the first weights of amounts; all but the output's start at 0
# How fast rows learn, against those of amounts. The many rows of single values would mostly learn noise.
OUTPUT_PACE, VALUE_PACE, EXCEPTION_PACE = 0.2, 0.5, 0.06
_STRIDES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


@dataclass(frozen=True)
class View:
    """What a player reads, beyond the least. Each of these has to prove its worth in a match."""

    reads_all: bool = False  # the `doubtful_inputs` too
    knows_seat: bool = False  # so it can play each seat in its own way, and alike seats unevenly


@dataclass(frozen=True)
class Pupil:
    """A player in training."""

    network: Network
    keys: np.ndarray
    survey: Survey
    view: View

    def copy(self, **numbers: float) -> Pupil:
        """With weights of its own."""
        arrays = dict(self.network.arrays)
        for name in ("weights", "squares"):
            arrays[name] = aligned(len(arrays[name]), np.float32)
            arrays[name][:] = self.network.arrays[name]
        return replace(self, network=Network({**self.network.numbers, **numbers}, arrays))


def _keys(meaning: object, count: int, first: int = 0) -> np.ndarray:
    name = np.array([zlib.crc32(repr(meaning).encode())], np.uint64)
    return name * np.uint64(2**32 + 1) + np.arange(first, first + count).astype(np.uint64) * _STRIDES[0]


class _Rows:
    """`fallbacks` are the keys of the rows that new ones start from; `spreads`, how far from 0 the others start."""

    def __init__(self) -> None:
        self.keys: list[np.ndarray] = []
        self.fallbacks: list[np.ndarray] = []
        self.spreads: list[np.ndarray] = []
        self.paces: list[np.ndarray] = []
        self.count = 0
        self.add(_keys("output", FIRST_FREE_ROW), SPREAD)

    def add(
        self, keys: np.ndarray, spread: float | np.ndarray, fallbacks: np.ndarray | None = None, pace: Any = None
    ) -> int:
        pace = np.where(np.asarray(spread) > 0, 1.0, VALUE_PACE) if pace is None else pace
        self.paces.append(np.broadcast_to(pace, keys.shape).ravel())
        self.keys.append(keys.ravel())
        self.fallbacks.append(np.broadcast_to(keys if fallbacks is None else fallbacks, keys.shape).ravel())
        self.spreads.append(np.broadcast_to(spread, keys.shape).ravel())
        self.count += keys.size
        return self.count - keys.size


def _code(name: object, reading: Reading, is_rich: bool) -> tuple[dict[str, float], np.ndarray]:
    """The fields of a `Code` that say how a number is read, and the keys of its rows."""
    if reading.is_bits:
        bits = min(64, int(reading.high).bit_length())
        return {"bits": bits, "scale": 0.25}, np.concatenate([_keys((name, "size"), 1), _keys((name, "bit"), bits)])
    exact = reading.exact * is_rich
    knots = KNOTS * (is_rich and (not reading.is_whole or reading.high - reading.low > 2 * KNOTS))
    scale = (name, reading.origin, reading.width)
    low = int(reading.low) * bool(exact)
    keys = [_keys(scale, 1), _keys((name, "exact"), exact, low), _keys((*scale, "knot"), knots)]
    fields = {"low": low, "exact": exact, "knots": knots, "origin": reading.origin, "scale": 1 / reading.width}
    return fields, np.concatenate(keys)


def _paces(fields: dict[str, float], rows: int) -> np.ndarray:
    """Where knots give a number's broad shape, the rows of its single values are there for the exceptions."""
    paces = np.where(np.arange(rows), VALUE_PACE, 1.0)
    paces[1 : 1 + int(fields["exact"] if fields.get("knots") else 0)] = EXCEPTION_PACE
    return paces


def _set(codes: np.ndarray, where: np.ndarray | int, **fields: object) -> None:
    for name, value in fields.items():
        codes[name][where] = value


def _lay_out_field(
    rows: _Rows, codes: np.ndarray, name: str, field: TableField, reading: Reading, players: int, knows_seat: bool
) -> None:
    """For each seat that it is seen from: each item's rows, then those that all items share."""
    items = np.array(sorted(reading.items))
    words = field.words[:players, items]
    views = players if field.is_owned or knows_seat else 1
    fields, own = _code(name, reading, views * len(items) * (reading.exact + KNOTS) <= MOST_FIELD_ROWS)
    pooled = (32 if reading.is_bits else reading.exact) * (len(items) > 1)
    if not reading.is_bits:
        fields["low"] = int(reading.low) * bool(reading.exact)
    shared = np.concatenate([own[:1] + _STRIDES[2], _keys((name, "pool"), pooled, int(fields.get("low", 0)))])
    shared = shared[: len(shared) * (len(items) > 1)]
    one_view = np.concatenate([(own + (items[:, None].astype(np.uint64) + 1) * _STRIDES[1]).ravel(), shared])
    spreads = np.zeros(len(one_view))
    spreads[: len(items) * len(own) : len(own)] = SPREAD / len(items)
    paces = np.where(spreads > 0, 1.0, VALUE_PACE) / math.sqrt(len(items))
    paces[len(items) * len(own) :] = 1.0
    paces[: len(items) * len(own)] = np.minimum(
        paces[: len(items) * len(own)], np.tile(_paces(fields, len(own)), len(items))
    )
    keys = one_view + np.arange(views, dtype=np.uint64)[:, None] * np.uint64(0xD6E8FEB86659FD93)
    first = rows.add(keys, spreads, None if field.is_owned else one_view, paces)
    _set(
        codes,
        words,
        **fields,
        row=first + len(own) * np.arange(len(items)),
        stride=len(one_view),
        owner=np.arange(len(words))[:, None] if field.is_owned else PER_SEAT if knows_seat else SHARED,
        is_private=field.slot.hidden,
        is_float=field.slot.kind == "float",
        pool=(first + len(own) * len(items)) * bool(len(shared)),
        pooled=pooled,
        first_seat=reading.first_seat,
    )


def _lay_out_places(rows: _Rows, codes: np.ndarray, build: Build, survey: Survey, players: int) -> int:
    """Returns how many places there are."""
    count = 0
    for length, fields in boards(build, survey, players).items():
        first, terrain = rows.add(_keys(("place", length), records.PLACE_ROWS), 0.0, pace=1.0), 0
        if length in survey.terrains:
            rows.add(_keys(("terrain", length), records.PLACE_ROWS), 0.0)
            terrain = 1 + 131 * survey.terrains[length]
        for name, words in fields.items():
            salt = 32 * zlib.crc32(name.encode())
            _set(codes, words, place=count + 1 + np.arange(length), place_rows=first, salt=salt, terrain=terrain)
            if not codes["row"][words].any():
                reading = survey.readings[name]
                owner = np.arange(len(words))[:, None] if len(words) > 1 else SHARED
                _set(codes, words, row=ONLY_AT_PLACE, owner=owner, bits=reading.is_bits, first_seat=reading.first_seat)
        count += length
    return count


def _lay_out_head(rows: _Rows, heads: np.ndarray, number: int, answers: Reading | None) -> None:
    highest = int(answers.high) if answers else 0
    count = FIRST_ANSWER_ROW + min(max(highest, 0) + 10, MOST_HEAD_ROWS)
    first = rows.add(_keys((number, "head"), count), 0.0, pace=1.0)
    _set(heads, number, is_direct=True, row=first, answer_rows=count, is_wide=highest > WIDEST_SPAN)
    _set(heads, number, are_seats=bool(answers and answers.first_seat == 0))


def new_pupil(build: Build, survey: Survey, players: int, view: View, seed: int, earlier: Pupil | None) -> Pupil:
    knows_seat = view.knows_seat
    left_out = set() if view.reads_all else doubtful_inputs(build, survey, players)
    words = build.layout.table.slots["_seats"].at
    codes = np.zeros(words + FIRST_DECISION + DECISION_INPUTS * len(build.questions), record_dtype(records.Code))
    heads = np.zeros(len(build.questions), record_dtype(records.Head))
    codes["first_seat"] = NO_SEAT
    usual, rows = np.zeros(words, np.int64), _Rows()
    for name, field in table_fields(build):
        usual.view(np.float64 if field.slot.kind == "float" else np.int64)[field.words] = field.slot.start
        if name in survey.readings:
            first_seat = survey.readings[name].first_seat
            if first_seat != NO_SEAT:  # measured from a value that looks the same from every seat
                usual[field.words] = 0 if first_seat == SEAT_SET else first_seat - 1
            if name not in left_out:
                _lay_out_field(rows, codes, name, field, survey.readings[name], players, knows_seat)
    place_count = _lay_out_places(rows, codes, build, survey, players)
    kinds = {WHOSE_TURN: players + 1, TURN_OVER: 1, records.ABOUT_TO_DRAW: 1 + len(build.layout.streams)} | (
        {OWN_SEAT: players} if knows_seat else {}
    )
    others = {number: each for number, each in survey.readings.items() if isinstance(number, int)}
    for number in range(len(heads)):
        first = FIRST_DECISION + DECISION_INPUTS * number
        answers = others.get(first + OWN_ANSWER)
        kinds[first + ASKED_OF] = players
        others |= {first + OTHERS_ANSWER: answers} if answers else {}
        _set(heads, number, depends_on_secrets=number in survey.secretive, stops_at_draw=number in survey.before_luck)
        _set(heads, number, gauge=rows.add(_keys((number, "gauge"), 1), 0.0))
        if number in survey.direct:
            _lay_out_head(rows, heads, number, answers)
    for number, count in kinds.items():
        spread = 0.2 * (number == WHOSE_TURN)
        _set(codes, words + number, row=rows.add(_keys(number, count), spread) - 1, exact=count)
    for number, reading in others.items():
        if number in left_out:
            continue
        fields, keys = _code(number, reading, True)
        _set(
            codes,
            words + number,
            **fields,
            first_seat=reading.first_seat,
            row=rows.add(
                keys, np.where(np.arange(len(keys)), 0, SPREAD * (number == LEAD)), pace=_paces(fields, len(keys))
            ),
        )

    is_read = np.append(codes["row"][:words] != 0, [False] * (-words % 8)).reshape(-1, 8)
    masks = is_read @ (1 << np.arange(8))
    blocks = np.column_stack([8 * np.flatnonzero(masks), masks[masks != 0]]).astype(np.int64)
    lead = survey.readings.get(LEAD)
    numbers = {
        "place_count": place_count,
        "block_count": len(blocks),
        "is_score": build.game.aim == "score",
        "reward_centre": survey.rewards.origin + survey.rewards.width / 2,
        "reward_scale": 1 / survey.rewards.width,
        "lead_scale": 4 / lead.width if lead else 0.0,
        "shaping": SHAPING * bool(lead),
    }
    keys = np.concatenate(rows.keys)
    arrays = {
        "codes": codes,
        "heads": heads,
        "usual": usual,
        "blocks": blocks,
        **_first_weights(rows, keys, seed, earlier),
    }
    return Pupil(Network(numbers, arrays), keys, survey, view)


def _first_weights(rows: _Rows, keys: np.ndarray, seed: int, earlier: Pupil | None) -> dict[str, np.ndarray]:
    weights, squares = aligned(rows.count * WIDTH, np.float32), np.full(rows.count, FIRST_SQUARES, np.float32)
    grid = weights.reshape(-1, WIDTH)
    if earlier is None:
        grid[:] = (
            np.random.default_rng(seed % 2**63).uniform(-1.7, 1.7, grid.shape) * np.concatenate(rows.spreads)[:, None]
        )
        grid[records.CONSTANT_LANE_ROW] = np.arange(WIDTH) == 0
        grid[records.LEARNT_LANES_ROW] = np.arange(WIDTH) != 0
    else:
        order = np.argsort(earlier.keys)
        for wanted in (np.concatenate(rows.fallbacks), keys):
            at = order[np.minimum(np.searchsorted(earlier.keys[order], wanted), len(order) - 1)]
            found = earlier.keys[at] == wanted
            grid[found] = earlier.network.arrays["weights"].reshape(-1, WIDTH)[at[found]]
            squares[found] = earlier.network.arrays["squares"][at[found]]
    paces = np.concatenate(rows.paces).astype(np.float32)
    paces[records.OUTPUT_ROW] = OUTPUT_PACE
    return {"weights": weights, "squares": squares, "paces": paces}
