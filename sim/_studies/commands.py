"""The command line that repeats a study, or replays one of its games."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim._engine.config import VariantConfig
from sim._formatting import format_value, shell_line
from sim._input.catalogue import policy_label, split_policy
from sim._input.scenario import Scenario
from sim._input.values import Steps
from sim.kit._policy import Random


def format_axis(values: Sequence[Any]) -> str:
    if isinstance(values, Steps):
        return f"{values[0]}..{values[-1]}" + (f":{values.step}" if values.step != 1 else "")
    return ",".join(map(format_value, values))


def command(name: str, scenario: Scenario, *more: object) -> str:
    """It spells everything out, so it holds whatever becomes of the scenario's file."""
    words = ["sim", name, scenario.source]
    for rule, value in scenario.rules.items():
        words += ["--set", f"{rule}={format_value(value)}"]
    for rule, values in scenario.vary.items():
        words += ["--vary", f"{rule}={format_axis(values)}"]
    # A game that lists no policies plays at random unless told otherwise, and may have nothing to decide.
    is_implied = tuple(player.policy for player in scenario.players) == scenario.game.policies == (Random,)
    if scenario.names_policies or (name not in ("tournament", "skill") and not is_implied):
        for player in scenario.players:
            words += ["--policy", player.label]
    for player in scenario.across if name == "sweep" else ():
        words += ["--across", player.label]
    words += ["--fixed-seats"] if scenario.fixed_seats else []
    given = {
        "--from": scenario.position and scenario.position.source,
        "--day": scenario.day,
        "--orders": scenario.orders and scenario.orders[0],
        "--games": scenario.games,
        "--precision": scenario.precision,
    }
    words += [str(word) for option, value in given.items() if value for word in (option, value)]
    return shell_line([*words, "--seed", str(scenario.seed), *map(str, more)])


def replay_command(scenario: Scenario, *more: object) -> str:
    """Without the rules that are varied: add those of one variant."""
    rules = {name: value for name, value in scenario.rules.items() if name not in scenario.vary}
    return command("replay", replace(scenario, rules=rules, vary={}, games=None, precision=None), *more)


def replay_of(scenario: Scenario, config: VariantConfig, index: int | None = None) -> str:
    changed = {name: value for name, value in config.rules.items() if value != scenario.game._rule(name).default}
    players = tuple(  # a label lacks the parameters that are varied
        replace(each, label=policy_label(split_policy(each.label)[0], dict(each.values))) for each in config.players
    )
    which = [] if index is None else ["--index", index]
    return replay_command(replace(scenario, rules=changed, vary={}, players=players), *which)
