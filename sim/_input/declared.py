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
    }


def _rule(name: str, rule: Rule, values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "name": name,
        "about": rule.about,
        "default": rule.default,
        "value": values.get(name, rule.default),
        "allowed": rule._allowed,
        "plausible": rule.plausible,
    }
