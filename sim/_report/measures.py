"""Words about measures that several reports share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import msgspec

from sim._model.about import About
from sim._model.measure import POLICY, Measure
from sim._model.results import StudyResult
from sim._report.document import Data
from sim._report.figures import rough_percent
from sim._stats.skill import ENOUGH_OPEN, openness

UNFINISHED_MATTERS = 0.001
PLAY_EQUALS = "Play one policy in all seats to tell."
MAY_BE_THE_PLAYERS = "That may be the players: these policies may never use it, or never get to where it acts."


def unit_of_change(data: Data, measure: Measure) -> str:
    return measure.unit_of_change(msgspec.convert(data["about"], About))


def seats_hide_policies(data: Data) -> bool:
    return msgspec.convert(data, StudyResult).seats_hide_policies


def describe(data: Data, names: Iterable[str]) -> dict[str, Measure]:
    return msgspec.convert(data, StudyResult).describe(names)


def skill_that_hides(data: Data, means: Mapping[str, float], seats: int) -> str:
    """Words for policies so unequal that a seat or a faction can hardly matter; empty if they are not."""
    if data.get("fixed_seats") or openness(means, seats) >= ENOUGH_OPEN:
        return ""
    policies = [measure for measure in describe(data, means).values() if measure.family == POLICY]
    best = max(policies, key=lambda measure: means[measure.name])
    return f"{best.phrase} wins {rough_percent(means[best.name])} of games with the seats dealt at random"
