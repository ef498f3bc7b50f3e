"""Whether a comparison of variants comes out the same under each draw of the other rules."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from sim._errors import InputError
from sim._model.interval import Interval
from sim._model.studies.sensitivity import OverDraws, VariantComparison
from sim._stats.draws import mean_over_draws
from sim._stats.intervals import TAIL, bounded
from sim._studies.budget import STAGE_GAP
from sim._studies.context import StudyContext
from sim._studies.grid import Variant

# The rules as they stand get this many times the games of a draw.
_STANDING_FACTOR = 8
Rules = dict[str, Any]


def compare(
    context: StudyContext, compared: Sequence[Variant], draws: Sequence[Rules], games: int, names: Sequence[str]
) -> list[VariantComparison]:
    """Each variant against the base, under the rules as they stand and then under each draw."""
    scenario, base_rules = context.scenario, compared[0].varied
    with contextlib.suppress(InputError):
        base_rules = {name: scenario.config().rules[name] for name in scenario.vary}
    others = [variant.varied for variant in compared if variant.varied != base_rules]
    if not others:
        return []
    context.progress.stage("Comparing the variants", games * len(others) * (len(draws) + _STANDING_FACTOR))

    def differences(rules: Rules, games: int, first: int) -> list[dict[str, Interval]]:
        base, configs = scenario.config(rules | base_rules), [scenario.config(rules | varied) for varied in others]
        tallies = context.play(configs, games, first=first, base=base)
        return [context.differences(config, base, tally) for config, tally in zip(configs, tallies, strict=True)]

    standing = differences({}, _STANDING_FACTOR * games, STAGE_GAP * 2**12)
    drawn = [differences(rules, games, STAGE_GAP * (2**12 + 1 + at)) for at, rules in enumerate(draws)]
    return [
        VariantComparison(
            varied=varied,
            base=base_rules,
            games=games,
            standing_games=_STANDING_FACTOR * games,
            measures={
                name: over_draws(standing[at][name], [draw[at][name] for draw in drawn if name in draw[at]])
                for name in names
                if name in standing[at] and any(name in draw[at] for draw in drawn)
            },
        )
        for at, varied in enumerate(others)
    ]


def over_draws(standing: Interval, draws: Sequence[Interval]) -> OverDraws:
    sign = np.sign(standing.mean)
    clear = [np.sign(draw.mean) for draw in draws if draw.low > 0 or draw.high < 0]
    return OverDraws(
        difference=standing,
        keeps_sign=_keeps_sign(sign, draws),
        clearly_same=sum(bool(each == sign) for each in clear),
        clearly_opposite=sum(bool(each != sign) for each in clear),
        average=_average(draws),
        draws=[draw.mean for draw in draws],
        margins=[draw.half_width for draw in draws],
    )


def _keeps_sign(sign: float, draws: Sequence[Interval]) -> Interval:
    """Noise can turn a draw either way: the low end counts only those that clearly keep it, the high all that may."""

    def share(kept: Sequence[bool]) -> Interval:
        part = float(np.mean(kept))
        return bounded(part, part * (1 - part) / len(kept), len(kept), 0, 1)

    figures = np.array([tuple(draw) for draw in draws])
    means, lows, highs = np.sign(figures).T
    clearly, maybe = (lows == sign) & (highs == sign), (lows <= sign) & (sign <= highs)
    misled = TAIL if np.any(np.ptp(figures, axis=1)) else 0  # so many draws can lie clearly on the wrong side
    low, high = (share(clearly).low - misled) / (1 - misled), share(maybe).high / (1 - misled)
    return Interval(share(means == sign).mean, max(0.0, low), min(1.0, high))


def _average(draws: Sequence[Interval]) -> Interval:
    """Its interval allows for the choice of draws. Where they happen to agree, the noise of play still counts."""
    mean, low, high = mean_over_draws(np.array([draw.mean for draw in draws]))
    half_width = float(np.linalg.norm([draw.half_width for draw in draws])) / len(draws)
    return Interval(mean, min(low, mean - half_width), max(high, mean + half_width))
