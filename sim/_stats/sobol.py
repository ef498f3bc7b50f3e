"""How far each drawn rule moves a measure, net of the noise of play."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sim._model.interval import Interval
from sim._model.studies.sensitivity import MeasureEffects, RuleEffect
from sim._stats.draws import part_over_draws, square_over_draws


def sobol_indices(rules: Sequence[str], halves: np.ndarray, z: float, is_share: bool = False) -> MeasureEffects:
    """Jansen's estimate of each rule's total Sobol index, from Saltelli's blocks played in two halves.

    The halves have unrelated luck, so the product of the two stands for a square with the noise of play taken off.
    """
    blocks = halves.reshape(2, -1, len(rules) + 2)
    free = blocks[:, :, [0, -1]]
    variation = (free - free.mean()).prod(axis=0).mean(axis=1) if np.ptp(free) else np.zeros(blocks.shape[1])
    spread, noise = float(variation.mean()), float(np.mean((free[0] - free[1]) ** 2)) / 4
    by_rule = {}
    for at, name in enumerate(rules, 1):
        steps = blocks[:, :, at] - blocks[:, :, 0]
        squares, noise_squares = steps.prod(axis=0), (steps[0] - steps[1]) ** 2 / 4
        possible = _at_the_peak(squares, blocks[:, :, [0, at]], halves)
        square = square_over_draws(squares, possible)
        # If the rule only dealt other luck, the squares would be the difference of two such noises.
        by_luck = math.sqrt(2 * float(noise_squares.var()) / len(squares))
        by_rule[name] = RuleEffect(
            swing=Interval(*(min(1.0 if is_share else math.inf, math.sqrt(max(0.0, end))) for end in square)),
            share=part_over_draws(squares / 2, variation, possible / 2) if spread > noise else None,
            clear=bool(square.mean > max(z * by_luck, noise_squares.mean() / 2)),
            # A swing that is lost in the noise is cut off at 0 too, so that alone does not tell.
            inert=not steps.any(),
        )
    return MeasureEffects(
        is_share=is_share,
        mean=float(halves.mean()),
        spread=math.sqrt(max(0.0, spread)),
        noise=math.sqrt(noise),
        rules=by_rule,
    )


def _at_the_peak(squares: np.ndarray, pairs: np.ndarray, halves: np.ndarray) -> float:
    """A rule often acts in proportion to the measure, yet may not have been drawn anew where that is largest."""
    levels = np.abs(pairs).max(axis=2).prod(axis=0)
    acted = squares != 0
    return float(np.median(squares[acted] / levels[acted]) * halves.prod(axis=0).max()) if acted.any() else 0.0
