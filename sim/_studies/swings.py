"""How far each drawn rule moves a measure, net of the noise of play."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from sim._stats.intervals import Z95, Interval
from sim._studies.space import small_seed


def swings(problem: Mapping[str, Any], halves: np.ndarray, z: float, seed: int) -> dict[str, Any]:
    """Half the halves' difference is pure noise, as much as there is in their mean: its variances are taken off."""
    mean, noise = halves.mean(axis=0), (halves[0] - halves[1]) / 2
    (spread, total, margin), (noise_spread, noise_total, noise_margin) = (
        _sobol(problem, y, seed) for y in (mean, noise)
    )
    blocks = halves.reshape(-1, problem["num_vars"] + 2)
    by_rule = {}
    for at, name in enumerate(problem["names"]):
        variance, reach = total[at] - noise_total[at], math.hypot(margin[at], noise_margin[at])
        ends = [max(0.0, float(end)) for end in (variance, variance - reach, max(0, variance) + reach)]
        by_rule[name] = {
            "swing": Interval(*(math.sqrt(2 * end) for end in ends))._asdict(),
            "share": Interval(*(min(1.0, end / (spread - noise_spread)) for end in ends))._asdict()
            if spread > 2 * noise_spread
            else None,
            "clear": bool(variance > z / Z95 * math.sqrt(2) * noise_margin[at] and variance > noise_total[at] / 2),
            # A swing that is lost in the noise is cut off at 0 too, so that alone does not tell.
            "inert": bool(np.array_equal(blocks[:, 0], blocks[:, at + 1])),
        }
    return {
        "mean": float(mean.mean()),
        "spread": math.sqrt(max(0.0, spread - noise_spread)),
        "noise": math.sqrt(noise_spread),
        "rules": by_rule,
    }


def _sobol(problem: Mapping[str, Any], values: np.ndarray, seed: int) -> tuple[float, np.ndarray, np.ndarray]:
    """The variance, the part of it that each rule has a hand in, and that part's 95% margin."""
    from SALib.analyze import sobol

    blocks = values.reshape(-1, problem["num_vars"] + 2)
    spread = float(np.var(blocks[:, [0, -1]]))
    if np.ptp(blocks[:, [0, -1]]) == 0:  # SALib divides by the variance, yet a rare event may show in between
        halved = (blocks[:, 1:-1] - blocks[:, :1]) ** 2 / 2
        return 0.0, halved.mean(axis=0), Z95 * halved.std(axis=0) / math.sqrt(len(blocks))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = sobol.analyze(dict(problem), values, calc_second_order=False, num_resamples=200, seed=small_seed(seed))
    return spread, np.nan_to_num(found["ST"]) * spread, np.nan_to_num(found["ST_conf"], nan=1.0, posinf=1.0) * spread
