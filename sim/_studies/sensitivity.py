"""Which rules matter, and do the assumed ones?"""

from __future__ import annotations

import contextlib
import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim._engine.columns import ratios
from sim._engine.setup import Setup
from sim._errors import InputError
from sim._stats.intervals import Z95, Interval, bounded, z_for
from sim._studies.budget import STAGE_GAP, affordable_games
from sim._studies.commands import command
from sim._studies.grid import Variant, grid
from sim._studies.lab import Lab
from sim._studies.space import Span, small_seed, span_of

MAX_COMPARED = 50
MIN_SAMPLES, MAX_SAMPLES = 16, 4096
Rules = dict[str, Any]


def sensitivity(lab: Lab, assumed: bool, vary_is_factors: bool, samples: int | None) -> dict[str, Any]:
    """The rules that are drawn are those of `--vary`, or the assumed ones, or all; other varied ones are compared."""
    scenario = lab.scenario
    factors = (
        {name: Span(values) for name, values in scenario.vary.items()} if vary_is_factors else _factors(lab, assumed)
    )
    compared = grid(scenario) if scenario.vary and not vary_is_factors else []
    if len(compared) > MAX_COMPARED:
        raise InputError(f"sensitivity compares at most {MAX_COMPARED} variants, and [vary] has {len(compared):,}")
    problem = {"num_vars": len(factors), "names": list(factors), "bounds": [[0, 1]] * len(factors)}
    blocks = _draw(lab, problem, factors, compared, samples or (128 if len(factors) <= 8 else 64))
    plays = len(blocks) * (len(factors) + 2) * (2 if compared else 1)
    half = -(-affordable_games(lab, [scenario.setup(block[0]) for block in blocks[:16]], plays) // 2)

    # A block shares its luck, so a rule with no effect shows none. Its two halves tell the noise of play.
    lab.watcher.stage("Playing the drawn rules", 2 * half * sum(map(len, blocks)))
    halves: tuple[list[dict[str, Interval]], ...] = ([], [])
    for number, block in enumerate(blocks):
        setups = [scenario.setup(rules) for rules in block]
        for side, found in enumerate(halves):
            tallies = lab.play(setups, half, first=(2 * number + side) * half)
            found += [lab.measures(setup, tally) for setup, tally in zip(setups, tallies, strict=True)]
    sample = scenario.setup(blocks[0][0])
    names = [name for name in _telling(lab, sample) if all(name in each for found in halves for each in found)]
    z = z_for(0.05 / (len(names) * len(factors)))
    means = {name: np.array([[each[name].mean for each in found] for found in halves]) for name in names}
    columns = ratios(lab.build, sample)
    effects = {
        name: {"is_share": name not in columns or columns[name].is_share, **_effects(problem, both, z, scenario.seed)}
        for name, both in means.items()
    }

    games = min(2_000_000, 2 * half * (len(factors) + 2) // (len(compared) + 1) + 1)
    more = ["--assumed"] * assumed + ["--samples", str(len(blocks))]
    repeat = command("sensitivity", scenario, *more)
    if compared and not assumed and scenario.path:  # on the command line, --vary would name the rules to draw
        repeat = command("sensitivity", replace(scenario, source=str(scenario.path), vary={}), *more)
    return lab.results(
        "sensitivity",
        repeat,
        sample,
        rules={name: value for name, value in sample.rules.items() if name not in {*factors, *scenario.vary}},
        assumed=assumed,
        factors={name: str(span) for name, span in factors.items()},
        samples=len(blocks),
        games=2 * half,
        effects=effects,
        comparisons=_compare(lab, compared, [block[0] for block in blocks], games) if compared else [],
    )


def _telling(lab: Lab, setup: Setup) -> list[str]:
    return [name for name in lab.measure_names(setup) if name != "win_policy1" or len(setup.players) > 1]


def _factors(lab: Lab, assumed: bool) -> dict[str, Span]:
    """A rule that was set stays put. So do the table's size and the cut-off, which change what the measures mean."""
    scenario, game = lab.scenario, lab.scenario.game
    held = {*scenario.given_rules, *scenario.vary, "players", "max_rounds"}
    free = {name: rule for name, rule in game.rules.items() if name not in held and (rule.assumed or not assumed)}
    # A whole allowed range can be absurd, so it serves only in a game that declares no plausible one at all.
    declares = any(rule.plausible for rule in game.rules.values())
    spans = {name: span_of(rule) for name, rule in free.items() if rule.plausible or not (declares and rule._numeric)}
    factors = {name: span for name, span in spans.items() if span}
    if not factors:
        which = "assumed rule" if assumed else "rule"
        raise InputError(f"{game.name} has no {which} left to vary; name the rules with --vary alone")
    if left_out := [name for name in free if name not in factors]:
        lab.note(f"Held fixed, as they declare no plausible values: {', '.join(left_out)}.")
    return factors


def _draw(
    lab: Lab, problem: Mapping[str, Any], factors: Mapping[str, Span], compared: Sequence[Variant], wanted: int
) -> list[list[Rules]]:
    """Saltelli's blocks: rules A, then A with each rule in turn from B, then B. One with forbidden rules is skipped."""
    from SALib.sample import sobol

    points = sobol.sample(
        problem, 8 * 2 ** math.ceil(math.log2(wanted)), calc_second_order=False, seed=small_seed(lab.scenario.seed)
    )
    blocks, refusal, skipped = [], None, 0
    for rows in points.reshape(-1, len(factors) + 2, len(factors)):
        block = [{name: span.at(part) for (name, span), part in zip(factors.items(), row, strict=True)} for row in rows]
        try:
            for rules in [*block, *(block[0] | variant.varied for variant in compared)]:
                lab.scenario.setup(rules)
            blocks.append(block)
        except InputError as error:
            refusal, skipped = error, skipped + 1
        if len(blocks) == wanted:
            break
    if len(blocks) < MIN_SAMPLES:
        raise InputError(f"the game forbids nearly all of the drawn rules ({refusal}); narrow them with --vary")
    if skipped > wanted / 10:
        lab.note(f"{skipped} draws were skipped as forbidden ({refusal}), so rules that limit each other share credit.")
    return blocks


def _effects(problem: Mapping[str, Any], halves: np.ndarray, z: float, seed: int) -> dict[str, Any]:
    """Half the halves' difference is pure noise, as much as there is in their mean: its variances are taken off."""
    mean, noise = halves.mean(axis=0), (halves[0] - halves[1]) / 2
    (spread, total, margin), (noise_spread, noise_total, noise_margin) = (
        _sobol(problem, y, seed) for y in (mean, noise)
    )
    by_rule = {}
    for at, name in enumerate(problem["names"]):
        variance, reach = total[at] - noise_total[at], math.hypot(margin[at], noise_margin[at])
        ends = [max(0.0, float(end)) for end in (variance, variance - reach, variance + reach)]
        by_rule[name] = {
            "swing": Interval(*(math.sqrt(2 * end) for end in ends))._asdict(),
            "share": Interval(*(min(1.0, end / (spread - noise_spread)) for end in ends))._asdict()
            if spread > 2 * noise_spread
            else None,
            "clear": bool(variance > z / Z95 * math.sqrt(2) * noise_margin[at] and variance > noise_total[at] / 2),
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
    if np.ptp(blocks[:, [0, -1]]) == 0:
        return 0.0, np.zeros(problem["num_vars"]), np.zeros(problem["num_vars"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = sobol.analyze(dict(problem), values, calc_second_order=False, num_resamples=200, seed=small_seed(seed))
    return spread, np.nan_to_num(found["ST"]) * spread, np.nan_to_num(found["ST_conf"], nan=1.0, posinf=1.0) * spread


def _compare(lab: Lab, compared: Sequence[Variant], draws: Sequence[Rules], games: int) -> list[dict[str, Any]]:
    """Each variant against the base, under the rules as they stand and then under each draw."""
    scenario, base_rules = lab.scenario, compared[0].varied
    with contextlib.suppress(InputError):
        base_rules = {name: scenario.setup().rules[name] for name in scenario.vary}
    others = [variant.varied for variant in compared if variant.varied != base_rules]
    if not others:
        return []
    lab.watcher.stage("Comparing the variants", games * len(others) * (len(draws) + 8))

    def differences(rules: Rules, games: int, first: int) -> list[dict[str, Interval]]:
        base, setups = scenario.setup(rules | base_rules), [scenario.setup(rules | varied) for varied in others]
        tallies = lab.play(setups, games, first=first, base=base)
        return [lab.differences(setup, base, tally) for setup, tally in zip(setups, tallies, strict=True)]

    standing = differences({}, 8 * games, STAGE_GAP * 2**12)
    drawn = [differences(rules, games, STAGE_GAP * (2**12 + 1 + at)) for at, rules in enumerate(draws)]
    base = scenario.setup(base_rules)
    return [
        {
            "varied": varied,
            "base": base_rules,
            "games": games,
            "measures": {
                name: _signs(standing[at][name], [draw[at][name] for draw in drawn if name in draw[at]])
                for name in _telling(lab, base)
                if name in standing[at] and any(name in draw[at] for draw in drawn)
            },
        }
        for at, varied in enumerate(others)
    ]


def _signs(standing: Interval, draws: Sequence[Interval]) -> dict[str, Any]:
    sign = np.sign(standing.mean)
    kept = sum(bool(np.sign(draw.mean) == sign) for draw in draws) / len(draws)
    clear = [np.sign(draw.mean) for draw in draws if draw.low > 0 or draw.high < 0]
    return {
        "difference": standing._asdict(),
        "keeps_sign": bounded(kept, kept * (1 - kept) / len(draws), len(draws), 0, 1)._asdict(),
        "clearly_same": sum(bool(each == sign) for each in clear),
        "clearly_opposite": sum(bool(each != sign) for each in clear),
        "draws": [draw.mean for draw in draws],
    }
