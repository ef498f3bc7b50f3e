"""The verdict on one measure, at one look."""

from __future__ import annotations

import math
from typing import Any

import msgspec

from sim._formatting import round_up
from sim._input.values import MAX_GAMES
from sim._model.gate import FAIL, OPEN, PASS, DriftRow, LimitRow, Row
from sim._model.interval import Z95, Interval
from sim._stats import sequential
from sim._stats.sequential import Reading


def settled(row: Row, verdict: str) -> Row:
    return msgspec.structs.replace(row, verdict=verdict, needs=None, needs_baseline=False)


def drift_row(name: str, old: Reading, new: Reading, allowed: float, tail: float) -> Row:
    verdict = sequential.drift_verdict(old, new, allowed, tail)
    needs, baseline_too = sequential.games_to_settle_drift(old, new, allowed, tail) if verdict == OPEN else (0, False)
    return DriftRow(
        measure=name,
        old=old.mean,
        new=new.mean,
        difference=new.mean - old.mean,
        margin=Z95 * sequential.drift_error(old, new),
        allowed=allowed,
        verdict=verdict,
        needs=_games_or_none(needs, new.games),
        needs_baseline=baseline_too,
    )


def limit_row(name: str, clear: Interval | None, sure: Interval | None, ends: Any, games: int, steady: bool) -> Row:
    least, most = (default if end is None else end for end, default in zip(ends, (-math.inf, math.inf), strict=True))
    verdict, needs = OPEN, math.inf
    if clear and sure:
        verdict = sequential.limit_verdict(clear, sure, least, most)
        # No interval ever fits under `unfinished = { max = 0 }`. That every one of so many games kept it is enough.
        if verdict == OPEN and steady:
            verdict = PASS if least <= clear.mean <= most else FAIL
        needs = sequential.games_to_settle_limit(clear, sure, least, most, games) if verdict == OPEN else 0
    return LimitRow(
        measure=name,
        new=clear.mean if clear else None,
        margin=clear.half_width * Z95 / sequential.CLEAR_Z if clear else None,
        min=ends[0],
        max=ends[1],
        verdict=verdict,
        needs=_games_or_none(needs, games),
    )


def _games_or_none(needs: float, played: int) -> int | None:
    return round_up(max(needs, 1.1 * played)) if 0 < needs <= MAX_GAMES else None
