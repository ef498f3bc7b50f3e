"""How do these rules play, and what does each variant change?"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

from sim._engine.compile.decisions import thinks
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute.runner import Interrupted
from sim._errors import InputError, error_context
from sim._formatting import format_rules, round_up
from sim._input.scenario import Scenario
from sim._model.studies.sweep import OfPolicy, Precision, RunResult, SweepResult, VariantResult
from sim._model.tally import Tally
from sim._options import Call
from sim._registry import study_name
from sim._stats.distributions import length_summary
from sim._studies.budget import usual_games
from sim._studies.commands import command, replay_of
from sim._studies.context import StudyContext
from sim._studies.details import details_of
from sim._studies.grid import Variant, grid, grid_size
from sim._studies.per_game import PerGame
from sim._studies.request import Plan, Request, request
from sim._studies.retraining import base_table, second_training

DEFAULT_CAP = 100_000_000
_FIRST_LOOK = 1000
_MOST_IN_DETAIL = 50  # in a larger sweep, only the base has scores' histograms, curves and match-ups
# Ctrl-C must be prompt, so the figures so far are worked out only for a sweep of up to this many variants.
_MOST_SHOWN_IN_HASTE = 100


class CutShort(KeyboardInterrupt):
    """Ctrl-C, with the results of the games that were played."""

    def __init__(self, results: RunResult) -> None:
        super().__init__()
        self.results = results.as_dict()


def plan_run(call: Call) -> Plan:
    return _planned(request(call, without=()).unvaried(), run)


def plan_sweep(call: Call, vary: Any, across: Any = None) -> Plan:
    asked = request(call, without=(), vary=vary, across=across or None)
    if not asked.scenario.vary and not asked.scenario.path:
        raise InputError("a sweep needs a rule to vary, as in --vary players=2..4; `sim rules GAME` lists them")
    return _planned_across(asked) if asked.scenario.across else _planned(asked, sweep)


def _planned_across(asked: Request) -> Plan:
    scenario, flag = asked.scenario, asked.label("across")
    scenario.refuse_parameters(f"{flag} seats other policies; give each value as its own {flag} POLICY:NAME=VALUE")
    if asked.call.options.get("per_game"):
        raise InputError(f"{asked.label('per_game')} does not go with {flag}; sweep with one policy at a time for it")
    if not scenario.names_policies:
        scenario = replace(scenario, players=scenario.across[:1], names_policies=True)
    # Scripts are compiled with the first sweep, so that resuming notices an edit to one.
    scripts = [player for player in scenario.across if not thinks(player.policy)]
    return Plan(replace(asked, scenario=scenario), sweep_across, {"across": scenario.across}, also=scripts)


def _planned(asked: Request, play: Callable[[StudyContext], RunResult]) -> Plan:
    scenario, target = asked.scenario, asked.call.options.get("per_game")
    if target is None or target is False:
        return Plan(asked, play)
    with error_context(asked.label("per_game")):
        return Plan(asked, play, per_game=PerGame(target, grid_size(scenario) * _cap(scenario), asked.out))


def _cap(scenario: Scenario) -> int:
    if scenario.games or scenario.precision:
        return scenario.games or DEFAULT_CAP
    return usual_games([variant.config for variant in grid(scenario)])


def run(context: StudyContext) -> RunResult:
    return _study(context, grid(context.scenario), None)


def sweep(context: StudyContext) -> RunResult:
    variants = grid(context.scenario)
    return _study(context, variants, base_of(context, variants))


def sweep_across(context: StudyContext, across: Sequence[PolicySpec]) -> RunResult:
    """The sweep as it is asked, and then once with each of these policies in every seat."""
    scenario = context.scenario
    if not context.build.about.has_decisions:
        raise InputError(f"{scenario.game.name} has no decisions, so all kinds of player play it alike")
    # All are set up first, so that one that cannot play is refused before any has.
    own = [player for player in across if (player,) != scenario.players]
    others = {player.label: context.of(replace(scenario, players=(player,))) for player in own}
    result = cast(SweepResult, sweep(context))
    result.across = []
    for player in across:
        found = result
        if other := others.get(player.label):
            try:
                with other.working():
                    found = cast(SweepResult, sweep(other))
                    result.retraining = result.retraining or second_training(other, base_table(other, found))
            except KeyboardInterrupt:
                result.interrupted = True
                raise CutShort(result) from None
            result.about.policies |= found.about.policies
            result.play_seconds += found.play_seconds
        result.across.append(OfPolicy(player.label, found.variants, found.base))
    result.notes = list(dict.fromkeys(context.notes))
    return result


def base_of(context: StudyContext, variants: Sequence[Variant]) -> Variant:
    try:
        config = context.scenario.config()
    except InputError as error:
        first = format_rules(variants[0].varied)
        context.note(f"The base is the first variant ({first}), as the unvaried rules are not allowed: {error}.")
        return variants[0]
    return Variant(context.scenario.base_values(), config)


def _study(context: StudyContext, variants: list[Variant], base: Variant | None) -> RunResult:
    played = variants if base is None or base in variants else [*variants, base]
    tallies = [Tally() for _ in played]

    result_type = SweepResult if base else RunResult
    line = command(study_name(result_type), context.scenario)

    def results(**more: Any) -> RunResult:
        entries = [
            _entry(context, v, base, tally) if tally.games else None for v, tally in zip(played, tallies, strict=True)
        ]
        if base:
            more |= {"vary": list(context.scenario.vary), "base": entries[played.index(base)]}
        listed = list(filter(None, entries[: len(variants)]))
        return context.results(result_type, line, variants[0].config, **more, variants=listed)

    in_detail = [len(played) <= _MOST_IN_DETAIL or variant == base for variant in played]
    configs = [replace(variant.config, in_detail=flag) for variant, flag in zip(played, in_detail, strict=True)]
    try:
        precision = _play(context, configs, base.config if base else None, tallies)
    except KeyboardInterrupt:
        if any(tally.games for tally in tallies[: len(variants)]) and len(played) <= _MOST_SHOWN_IN_HASTE:
            raise CutShort(results(interrupted=True)) from None
        raise
    return results(precision=precision)


def _play(
    context: StudyContext, configs: list[VariantConfig], base: VariantConfig | None, tallies: list[Tally]
) -> Precision | None:
    """Fill `tallies`. To reach a precision, each look's size follows from the tallies so far, never from time."""
    precision = context.scenario.precision
    cap = _cap(context.scenario)
    left, done, goal = list(range(len(configs))), 0, min(cap, _FIRST_LOOK) if precision else cap
    while left and done < cap:
        context.progress.stage("Playing", (goal - done) * len(left))
        later: list[Tally] = []
        try:
            later = context.play([configs[at] for at in left], goal - done, first=done, base=base, shaped_for=configs)
        except Interrupted as interrupted:
            later = interrupted.tallies
            raise
        finally:
            for at, tally in zip(left, later, strict=False):
                tallies[at].add(tally)
        done = goal
        if precision:
            widths = {at: _widest(context, configs[at], tallies[at]) for at in left}
            left = [at for at in left if widths[at] > precision]
            enough = min((done * (widths[at] / precision) ** 2 for at in left), default=0)
            goal = min(cap, 20 * done, math.ceil(max(enough * 1.02, done * 1.05)))
    if not precision:
        return None
    widest = max(_widest(context, config, tally) for config, tally in zip(configs, tallies, strict=True))
    if left:
        context.note(
            f"The cap of {cap:,} games came before the precision of {precision}: the widest interval is"
            f" ±{widest:.2g}. About {round_up(cap * (widest / precision) ** 2):,} games would do."
        )
    return Precision(asked=precision, widest=widest, reached=not left)


def _widest(context: StudyContext, config: VariantConfig, tally: Tally) -> float:
    aim, declared, found = context.aim(config), context.describe(config), context.measures(config, tally)
    return max(each.half_width for name, each in found.items() if aim.is_measured_by(declared[name]))


def _entry(context: StudyContext, variant: Variant, base: Variant | None, tally: Tally) -> VariantResult:
    game, config = context.scenario.game, variant.config
    return VariantResult(
        varied=variant.varied,
        rules=dict(config.rules),
        games=tally.games,
        measures=context.measures(config, tally),
        versus_base=context.differences(config, base.config, tally) if base else {},
        lengths=length_summary(tally, config.rules[game._limit_rule], game.lasts is not None),
        replay=replay_of(context.scenario, config) if context.scenario.varied_parameters else "",
        **details_of(context.build, config, tally),
    )
