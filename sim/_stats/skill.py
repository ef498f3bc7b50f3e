"""How far a line-up of unequal policies hides what a seat or a faction is worth."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from statistics import fmean

from sim._model.lineup import Lineup
from sim._model.measure import POLICY, SEAT, SEAT_GAP, TEAM, TEAM_GAP, policy_measure

# With less left to chance than this, even seats say little. With two players, one policy then wins over 75%.
ENOUGH_OPEN = 0.75
_LEAST_OPEN = 0.001


def openness(means: Mapping[str, float], seats: int) -> float:
    """The part of a seat's advantage among equals that still shows when these policies are dealt over the seats.

    It is 1 for equal policies and near 0 if one always wins. If an advantage multiplies a player's odds, it moves
    their share p in proportion to p (1 - p).
    """
    names = itertools.takewhile(means.__contains__, map(policy_measure, itertools.count()))
    shares = [means[name] for name in names]
    shares = Lineup(shares, seats).by_seat if shares else []
    if seats < 2 or not (total := sum(shares)):
        return 1.0
    return max(_LEAST_OPEN, (1 - sum((share / total) ** 2 for share in shares)) / (1 - 1 / seats))


def among_equals(name: str, low: float, high: float, means: Mapping[str, float]) -> tuple[float, float] | None:
    """What this interval of a seat's or a faction's measure may stand for; None if the policies do not hide it."""
    seats = sum(each.removeprefix(SEAT).isdigit() for each in means)
    is_share_of_wins = name.startswith("win_") and not name.removeprefix(POLICY).isdigit()
    if not (name in (SEAT_GAP, TEAM_GAP) or is_share_of_wins) or (shown := openness(means, seats)) >= ENOUGH_OPEN:
        return None
    fair = 0.0
    if is_share_of_wins:
        peers = TEAM if TEAM_GAP in means and name.startswith(f"{TEAM}_") else SEAT
        fair = fmean(mean for each, mean in means.items() if each.startswith(peers))
    return max(0.0, fair + (low - fair) / shown), min(1.0, fair + (high - fair) / shown)
