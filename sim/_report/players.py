"""What a reader must know of the players that need no script."""

from __future__ import annotations

import msgspec

from sim._model.interval import Interval
from sim._model.measure import LENGTH, POLICY, POLICY_SCORE, Measure
from sim._model.results import StudyResult
from sim._report.figures import decimals, listed, number, span


def second_training(result: StudyResult) -> str:
    if not (again := result.retraining):
        return ""
    measures = msgspec.structs.replace(result, policies=again.policies).describe(again.differences)
    others = [name for name in again.differences if name != LENGTH]
    if result.study == "tournament":  # which is about no seat
        others = [
            name for name in others if measures[name].family == POLICY or measures[name].row == POLICY_SCORE
        ] or others
    furthest = sorted(others, key=lambda name: -abs(again.differences[name].mean))[:1]

    def moved(measure: Measure, difference: Interval) -> str:
        figure = difference.times(measure.scale)
        size = number(figure.mean, decimals(figure), signed=True) + measure.unit_of_change(result.about)
        return f"{measure.subject} by {size} ({span(figure, signed=True)})"

    has_length = LENGTH in again.differences and again.differences[LENGTH].half_width > 0
    told = [moved(measures[name], again.differences[name]) for name in [*furthest, *[LENGTH] * has_length]]
    rest = f" No other {'score' if result.about.aim == 'score' else 'win rate'} moved further." * (len(others) > 1)
    return (
        "The intervals cover the luck of play, not that of training. A second training of learned moved"
        f" {listed(told or ['nothing'])}.{rest} Do not rely on differences of that size."
    )
