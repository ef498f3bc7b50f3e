"""A game's declaration as plain data, for `sim rules`, new scenarios and the docs' tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sim._engine.compile.cards import columns_read
from sim._input.catalogue import UNSCRIPTED
from sim.kit import Cards, Game, Policy, Rule
from sim.kit._policy import parameters, policy_about, policy_name


def declared(game: Game, values: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return {
        "name": game.name,
        "about": game.about,
        "caveat": game.caveat,
        "rules": [
            {**_rule(name, rule, values or {}), "origin": "assumed" if rule.assumed else "published"}
            for name, rule in {**game.rules, **{name: game._rule(name) for name in values or {}}}.items()
        ],
        "policies": [_policy(game, policy) for policy in game.policies],
        "counters": dict(game.counters),
        **_outcomes(game),
        **({"cards": _cards(game.cards, columns_read(game))} if game.cards else {}),
    }


def origin_note(game: Mapping[str, Any], rule: Mapping[str, Any]) -> str:
    """Only where some rule is assumed: a designer's own draft is not "published"."""
    has_assumed = any(each["origin"] == "assumed" for each in game["rules"])
    return f"; {rule['origin']}" if has_assumed and "origin" in rule else ""


def _cards(cards: Cards, read: list[str]) -> dict[str, Any]:
    columns = {name: cards._readable(name) if name in read else cards._column(name) for name in cards._column_names[1:]}
    return {
        "source": cards._title,
        "names": [cards._key(card) for card in range(len(cards))],
        "columns": [
            {"name": name, "read": name in read, "allowed": None if each.problem else each.rule(0, "")._allowed}
            for name, each in columns.items()
        ],
        "skipped_rows": [{"row": row, "text": text} for row, text in cards._sheet.skipped],
    }


def unscripted(game: Game) -> list[dict[str, Any]]:
    """The players that need no script, but for those whose names the game's own policies have."""
    taken = set(map(policy_name, game.policies))
    return [_policy(game, policy) for name, policy in UNSCRIPTED.items() if name not in taken]


def _policy(game: Game, policy: type[Policy]) -> dict[str, Any]:
    return {
        "name": policy_name(policy),
        "about": policy_about(policy),
        "default": policy is game.policies[0],
        "parameters": [_rule(name, rule, {}) for name, rule in parameters(policy).items()],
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
