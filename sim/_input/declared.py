"""A game's declaration as plain data, for `sim rules`, new scenarios and the docs' tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sim.kit import Game, Rule
from sim.kit._policy import parameters, policy_about, policy_name


def declared(game: Game, values: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return {
        "name": game.name,
        "about": game.about,
        "caveat": game.caveat,
        "rules": [
            {**_rule(name, rule, values or {}), "origin": "assumed" if rule.assumed else "published"}
            for name, rule in game.rules.items()
        ],
        "policies": [
            {
                "name": policy_name(policy),
                "about": policy_about(policy),
                "default": policy is game.policies[0],
                "parameters": [_rule(name, rule, {}) for name, rule in parameters(policy).items()],
            }
            for policy in game.policies
        ],
        "counters": dict(game.counters),
        **_outcomes(game),
    }


def _outcomes(game: Game) -> dict[str, Any]:
    """Only what the game declares."""
    found = {
        "counter_rows": {name: by if by == "players" else list(by) for name, by in game._counter_rows.items()},
        "teams": [team for teams in game.teams.values() for team in teams],
        "cooperative": game.cooperative,
        "has_scores": game.score is not None,
        "aim": game.aim == "score" and game.aim,
        "tracks": list(game.track),
    }
    return {key: value for key, value in found.items() if value}


def _rule(name: str, rule: Rule, values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "name": name,
        "about": rule.about,
        "default": rule.default,
        "value": values.get(name, rule.default),
        "allowed": rule._allowed,
        "plausible": rule.plausible,
    }
