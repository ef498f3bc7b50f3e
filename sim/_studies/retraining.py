"""How far a study's figures move if `learned` is trained once more. Their intervals cover only the luck of play."""

from __future__ import annotations

from dataclasses import replace

from sim._engine.config import PolicySpec, VariantConfig
from sim._errors import InputError
from sim._input.catalogue import policy_label, split_policy
from sim._model.measure import LENGTH, POLICY, POLICY_SCORE
from sim._model.results import Retraining, StudyResult
from sim._studies.budget import usual_games
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim.kit._policy import Learned, parameters


def base_table(context: StudyContext, result: StudyResult) -> VariantConfig | None:
    for find in (context.scenario.config, lambda: grid(context.scenario)[0].config):
        try:
            return find()
        except InputError:  # the game forbids the rules as they stand
            continue
    return None


def second_training(context: StudyContext, config: VariantConfig | None) -> Retraining | None:
    """Both trainings play the same games."""
    if config is None or all(player.policy is not Learned for player in config.players):
        return None
    other = replace(config, players=tuple(map(_trained_anew, config.players)))
    games = min(context.scenario.games or usual_games([config]), usual_games([config]))
    context.progress.stage("Measuring a second training", games)
    (tally,) = context.play([other], games, base=config)
    aim, measures, moved = context.aim(config), context.describe(config), context.differences(other, config, tally)
    is_mixed = len(config.players) > 1
    main = [
        name
        for name, measure in measures.items()
        if (aim.is_measured_by(measure) or name == aim.name)
        and not aim.is_beside_the_point(measure)
        and (is_mixed or (measure.family != POLICY and measure.row != POLICY_SCORE))
    ]
    differences = {name: moved[name] for name in (*main, LENGTH) if name in moved}
    return Retraining([player.label for player in config.players], games, differences)


def _trained_anew(player: PolicySpec) -> PolicySpec:
    if player.policy is not Learned:
        return player
    rule = parameters(Learned)["seed"]
    values = {**player.values, "seed": (player.values.get("seed", rule.default) + 1) % int(rule.range[1] + 1)}
    return PolicySpec(Learned, values, policy_label(split_policy(player.label)[0], values))
