"""Which measures mean something in a game: a co-op game has no ties, and a game without decisions no policies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sim._model.measure import (
    COMEBACK,
    LEAD_CHANGES,
    POLICY,
    POLICY_SCORE,
    SEAT,
    SEAT_GAP,
    SEAT_SCORE,
    STAGES,
    TIED,
    WINNING_SCORE,
    WON,
    Measure,
    Unit,
    score_measure,
    seat_measure,
)
from sim._model.results import StudyResult
from sim._model.studies.sweep import VariantResult

MEAN_SCORE = score_measure(POLICY_SCORE, 0)  # where all seats have one policy
_OF_THE_LEAD = (LEAD_CHANGES, COMEBACK, *STAGES)


def relevant(
    result: StudyResult, variants: Sequence[VariantResult], measures: Mapping[str, Measure]
) -> dict[str, Measure]:
    about = result.about
    is_cooperative = all(about.is_cooperative(variant.players) for variant in variants)
    is_solo = all(variant.players == 1 for variant in variants)
    found = dict(measures)

    def means(name: str) -> list[float]:
        return [variant.measures[name].mean for variant in variants if name in variant.measures]

    if is_cooperative:
        # Results of the first release, and games with a counter called `won`, have only the first seat's wins.
        name = WON if WON in found and WON not in about.counters else seat_measure(0)
        phrase = "the player's win rate" if is_solo else "the players' win rate"
        found[name] = Measure(name, "Won", phrase, is_outcome=True)
    if about.has_scores and len(result.policies) == 1 and MEAN_SCORE in found:
        mean_score = replace(found[MEAN_SCORE], heading="Mean score", phrase="the mean score", row="", label="")
        found[MEAN_SCORE] = mean_score
        if not is_cooperative and not any(means(MEAN_SCORE)):  # a zero-sum game
            del found[MEAN_SCORE]
    # The seats of a fixed team win together.
    wins_by_seat = not is_cooperative and any(not each.teams or None in each.teams.of_seat for each in variants)
    has_lead = not is_cooperative and any(variant.lengths.longest.length > 1 for variant in variants)
    shares_score = is_cooperative and all(
        len({figure.mean for name, figure in variant.measures.items() if measures[name].row == SEAT_SCORE}) == 1
        for variant in variants
    )

    def is_relevant(measure: Measure) -> bool:
        if measure.name in about.counters:
            return True
        if measure.family == SEAT or measure.name == SEAT_GAP:
            return wins_by_seat
        if measure.family == POLICY:
            return about.has_decisions and not is_cooperative
        if measure.row == POLICY_SCORE:
            return about.has_decisions and not shares_score
        if measure.row == SEAT_SCORE:
            return not shares_score or (len(result.policies) > 1 and measure.name == score_measure(SEAT_SCORE, 0))
        if measure.name == WINNING_SCORE and is_cooperative:
            return any(share < 1 for share in means(seat_measure(0)))
        if measure.name in _OF_THE_LEAD:
            return has_lead
        return measure.name != TIED or not is_cooperative

    return {name: measure for name, measure in found.items() if is_relevant(measure)}


def is_score(measure: Measure) -> bool:
    return measure.unit is Unit.SCORE
