"""Scenario files that we write."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from sim._errors import printable
from sim._files import MARK
from sim._input.catalogue import is_python_file, policy_label, split_policy
from sim._input.declared import declared, origin_note
from sim._input.scenario import DEFAULT_TOLERANCE, Scenario


def _toml(value: Any) -> str:
    return tomlkit.item(value).as_string()


def _comment(text: str) -> str:
    return f"# {' '.join(printable(text).split())}"


def path_from(folder: Path, file: str) -> str:
    try:
        return Path(os.path.relpath(Path(file).resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return Path(file).resolve().as_posix()


def _head(scenario: Scenario, folder: Path) -> dict[str, Any]:
    def moved(name: str) -> str:
        return path_from(folder, name) if is_python_file(name) else name

    return {
        "game": moved(scenario.source),
        "policies": [policy_label(moved(split_policy(p.label)[0]), dict(p.values)) for p in scenario.players],
        "fixed_seats": scenario.fixed_seats,
        "from": scenario.position and path_from(folder, scenario.position.source),
        "orders": scenario.orders and path_from(folder, scenario.orders[0]),
        "day": scenario.day,
    }


def tuned_scenario(scenario: Scenario, varied: Mapping[str, Any], command: str, folder: Path) -> str:
    head = {key: value for key, value in _head(scenario, folder).items() if value}
    body = tomlkit.dumps({**head, "title": "Tuned rules", "rules": {**scenario.rules, **varied}})
    return f"# Written by {MARK}. These rules came closest in:\n{_comment(command)}\n{body}"


def starting_scenario(scenario: Scenario) -> str:
    game, head = declared(scenario.game, scenario.given_rules), _head(scenario, Path())
    varied = next((rule for rule in game["rules"] if rule["plausible"]), None)
    lines = [
        "# Run it with `sim sweep FILE`; guard it with `sim check FILE`. Paths are relative to this file.",
        f"game = {_toml(head['game'])}",
        f"title = {_toml('Is ' + game['name'] + ' fair?')}",
        "games = 100_000  # for each variant",
        "seed = 1",
        f"policies = {_toml(head['policies'])}  # the last fills the seats left",
        f"tolerance = {DEFAULT_TOLERANCE}  # for `sim check`: the least drift in a win share that matters",
        "",
        "[rules]",
    ]
    for rule in game["rules"]:
        setting = f"{tomlkit.key(rule['name']).as_string()} = {_toml(rule['value'])}"
        note = _comment(f"{rule['about']} ({rule['allowed']}{origin_note(game, rule)})")
        lines.append(f"{'# ' * (rule['value'] == rule['default'])}{setting}  {note}")
    lines += ["", '[vary]  # every combination is played; a range goes in quotes, as "1..4" or "0..1:0.25"']
    lines += [f"# {varied['name']} = {_toml(list(varied['plausible']))}"] if varied else []
    lines += ["", "[expect]  # for `sim check`: must hold in every variant", "# seat_gap = { max = 0.02 }"]
    lines += ["", "[watch]  # for `sim check`: how far other measures may move, as a part of their old value"]
    return "\n".join([*lines, "# length = 0.05", ""])
