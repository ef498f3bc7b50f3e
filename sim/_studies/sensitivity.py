"""Which rules matter, and do the assumed ones?"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim._engine.config import VariantConfig
from sim._errors import InputError
from sim._model.interval import Interval
from sim._model.measure import POLICY_SCORE, policy_measure, score_measure
from sim._model.studies.sensitivity import SensitivityResult
from sim._options import Call
from sim._stats.intervals import z_for
from sim._stats.sobol import sobol_indices
from sim._studies.budget import affordable_games
from sim._studies.commands import command
from sim._studies.context import StudyContext
from sim._studies.grid import Variant, grid
from sim._studies.request import Plan, request
from sim._studies.robustness import Rules, compare
from sim._studies.space import Span, small_seed, span_of

MAX_COMPARED = 50
MIN_SAMPLES, MAX_SAMPLES = 16, 4096
_USUAL_SAMPLES = 128


def plan(call: Call, vary: Any, assumed: bool, samples: object) -> Plan:
    asked = request(call, vary=vary)
    asked.scenario.refuse_parameters("sensitivity weighs only rules; `sim sweep` shows what it changes")
    count = asked.count("samples", samples, MIN_SAMPLES, MAX_SAMPLES)
    return Plan(
        asked, sensitivity, {"assumed": assumed, "vary_is_factors": bool(vary) and not assumed, "samples": count}
    )


def sensitivity(context: StudyContext, assumed: bool, vary_is_factors: bool, samples: int | None) -> SensitivityResult:
    """The rules that are drawn are those of `--vary`, or the assumed ones, or all; other varied ones are compared."""
    scenario = context.scenario
    factors = (
        {name: Span(values) for name, values in scenario.vary.items()}
        if vary_is_factors
        else _factors(context, assumed)
    )
    compared = grid(scenario) if scenario.vary and not vary_is_factors else []
    if len(compared) > MAX_COMPARED:
        raise InputError(f"sensitivity compares at most {MAX_COMPARED} variants, and [vary] has {len(compared):,}")
    problem = {"num_vars": len(factors), "names": list(factors), "bounds": [[0, 1]] * len(factors)}
    usual = MIN_SAMPLES if scenario.trains else _USUAL_SAMPLES // (1 if len(factors) <= 8 else 2)
    blocks = _draw(context, problem, factors, compared, samples or usual)
    context.expect_variants(len({repr(rules) for block in blocks for rules in block}) + len(blocks) * len(compared))
    thin = [name for name, span in factors.items() if span.count > len(blocks)]
    if thin and len(blocks) < _USUAL_SAMPLES:
        context.note(
            f"{len(blocks)} draws leave out some values of {', '.join(thin)}. If one of those values has a much larger"
            " effect than the others, the report shows that rule's effect as too small."
            f" --samples {_USUAL_SAMPLES} or more makes that less likely."
        )
    plays = len(blocks) * (len(factors) + 2) * (2 if compared else 1)
    half = -(-affordable_games(context, [scenario.config(block[0]) for block in blocks[:16]], plays) // 2)

    # A block shares its luck, so a rule with no effect shows none. Its two halves tell the noise of play.
    context.progress.stage("Playing the drawn rules", 2 * half * sum(map(len, blocks)))
    halves: tuple[list[dict[str, Interval]], ...] = ([], [])
    spreads = []
    for number, block in enumerate(blocks):
        configs = [scenario.config(rules) for rules in block]
        for side, found in enumerate(halves):
            tallies = context.play(configs, half, first=(2 * number + side) * half)
            found += [context.measures(config, tally) for config, tally in zip(configs, tallies, strict=True)]
            spreads.append(context.aim(configs[0], tallies[0]).spread)
    sample = scenario.config(blocks[0][0])
    names = [name for name in _telling(context, sample) if all(name in each for found in halves for each in found)]
    z = z_for(0.05 / (len(names) * len(factors)))
    means = {name: np.array([[each[name].mean for each in found] for found in halves]) for name in names}
    effects = {
        name: sobol_indices(list(factors), both, z, context.is_share(sample, name)) for name, both in means.items()
    }

    games = min(2_000_000, 2 * half * (len(factors) + 2) // (len(compared) + 1) + 1)
    draws = [block[0] for block in blocks]
    more = ["--assumed"] * assumed + ["--samples", str(len(blocks))]
    repeat = command("sensitivity", scenario, *more)
    if compared and not assumed and scenario.path:  # on the command line, --vary would name the rules to draw
        repeat = command("sensitivity", replace(scenario, source=str(scenario.path), vary={}), *more)
    return context.results(
        SensitivityResult,
        repeat,
        sample,
        rules={name: value for name, value in sample.rules.items() if name not in {*factors, *scenario.vary}},
        seats=sample.seats,
        assumed=assumed,
        factors={name: str(span) for name, span in factors.items()},
        samples=len(blocks),
        games=2 * half,
        effects=effects,
        score_spread=float(np.mean(spreads)) if context.aim(sample).is_score else 0,
        comparisons=compare(context, compared, draws, games, _telling(context, sample)) if compared else [],
    )


def _telling(context: StudyContext, config: VariantConfig) -> list[str]:
    alone = (policy_measure(0), score_measure(POLICY_SCORE, 0)) if len(config.players) == 1 else ()
    return [name for name in context.measure_names(config) if name not in alone]


def _factors(context: StudyContext, assumed: bool) -> dict[str, Span]:
    """A rule that was set stays put. So do the table's size and the cut-off, which change what the measures mean."""
    scenario, game = context.scenario, context.scenario.game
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
        context.note(f"Held fixed, as they declare no plausible values: {', '.join(left_out)}.")
    return factors


def _draw(
    context: StudyContext,
    problem: Mapping[str, Any],
    factors: Mapping[str, Span],
    compared: Sequence[Variant],
    wanted: int,
) -> list[list[Rules]]:
    """Saltelli's blocks: rules A, then A with each rule in turn from B, then B. One with forbidden rules is skipped."""
    from SALib.sample import sobol

    points = sobol.sample(
        problem, 8 * 2 ** math.ceil(math.log2(wanted)), calc_second_order=False, seed=small_seed(context.scenario.seed)
    )
    blocks, refusal, skipped = [], None, 0
    for rows in points.reshape(-1, len(factors) + 2, len(factors)):
        block = [{name: span.at(part) for (name, span), part in zip(factors.items(), row, strict=True)} for row in rows]
        try:
            for rules in [*block, *(block[0] | variant.varied for variant in compared)]:
                context.scenario.config(rules)
            blocks.append(block)
        except InputError as error:
            refusal, skipped = error, skipped + 1
        if len(blocks) == wanted:
            break
    if len(blocks) < MIN_SAMPLES:
        raise InputError(f"the game forbids nearly all of the drawn rules ({refusal}); narrow them with --vary")
    if skipped > wanted / 10:
        context.note(
            f"{skipped} draws were skipped as forbidden ({refusal}), so rules that limit each other share credit."
        )
    return blocks
