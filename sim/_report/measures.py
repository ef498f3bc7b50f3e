"""Words about measures that several reports share."""

from __future__ import annotations

from collections.abc import Mapping

from sim._model.measure import POLICY
from sim._model.results import StudyResult
from sim._report.figures import rough_percent
from sim._stats.skill import ENOUGH_OPEN, openness

UNFINISHED_MATTERS = 0.001
PLAY_EQUALS = "To find out, play the same policy in all seats."
MAY_BE_THE_PLAYERS = "These policies may never use it, or never reach a situation where it applies."


def skill_that_hides(result: StudyResult, means: Mapping[str, float], seats: int) -> str:
    """Words for policies so unequal that a seat or a faction can hardly matter; empty if they are not."""
    if result.fixed_seats or openness(means, seats) >= ENOUGH_OPEN:
        return ""
    policies = [measure for measure in result.describe(means).values() if measure.family == POLICY]
    best = max(policies, key=lambda measure: means[measure.name])
    return f"{best.phrase} wins {rough_percent(means[best.name])} of games although the seats are shuffled"
