"""Finds a game or a policy: built in, installed, or in the user's own file."""

from __future__ import annotations

import importlib
import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from sim import games
from sim._engine.compile.build import Build
from sim._engine.config import PolicySpec
from sim._engine.faults import game_error_context
from sim._errors import GameError, InputError, error_context, lookup, normalize_name, shown, warn
from sim._formatting import format_value
from sim._input.modules import run_file
from sim._input.values import assignments, split_commas
from sim.kit import Game, Policy
from sim.kit._policy import Learned, Random, Search, parameters, policy_name
from sim.kit._rule import checked_values

ENTRY_POINTS = "balance_sim.games"
UNSCRIPTED: dict[str, type[Policy]] = {"random": Random, "search": Search, "learned": Learned}


def game_names() -> list[str]:
    return list(dict.fromkeys([*games.NAMES, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def is_python_file(text: str) -> bool:
    return text.lower().endswith(".py")


def find_game(source: str) -> Game:
    """`source` is a game's name, or the path of its file."""
    if is_python_file(source):
        return _game_in(run_file(Path(source)), source)
    if normalize_name(source) in games.NAMES:
        return importlib.import_module(f"{games.__name__}.{normalize_name(source)}").game
    try:
        name = lookup(source, game_names(), "game")
    except InputError as error:
        raise InputError(f"{error} Or give a scenario (.toml) or a game of your own (.py).") from None
    with error_context(f"the installed game {name}"), game_error_context():
        found = entry_points(group=ENTRY_POINTS)[name].load()
    return found if isinstance(found, Game) else _game_in(found, f"the installed game {name}")


def _game_in(module: Any, source: str) -> Game:
    found = {name: value for name, value in getattr(module, "__dict__", {}).items() if isinstance(value, Game)}
    if "game" not in found and len(found) != 1:
        raise GameError(f"{source}: it must define `game = Game(...)`; `sim new game NAME` prints a file to start from")
    return found.get("game") or next(iter(found.values()))


def _policy_in(module: ModuleType, source: str) -> type[Policy]:
    classes = {n: v for n, v in vars(module).items() if isinstance(v, type) and issubclass(v, Policy)}
    own = {policy for policy in classes.values() if policy.__module__ == module.__name__}
    last = [policy for policy in own if not any(issubclass(other, policy) for other in own - {policy})]
    if "policy" not in classes and len(last) != 1:
        raise GameError(
            f"{source}: it must define one class that derives from Policy, or name one with `policy = TheClass`;"
            " `sim new policy GAME` prints a file to start from"
        )
    return classes.get("policy") or last[0]


def split_policy(text: str) -> tuple[str, str]:
    """The name or file, and its parameters."""
    found = re.fullmatch(r"(.*\.py)\s*(?::(.*))?", text.strip(), re.IGNORECASE | re.DOTALL)
    name, given = found.groups("") if found else text.partition(":")[::2]
    return name.strip(), given.strip()


def policy_label(name: str, values: dict[str, Any]) -> str:
    """As `--policy` takes it."""
    return ":".join(filter(None, [name, ",".join(f"{key}={format_value(value)}" for key, value in values.items())]))


def find_policies(game: Game, given: Sequence[Any]) -> tuple[PolicySpec, ...]:
    """Each of `given` is a `Policy` class, or a text such as `hold:at=25` or `mine.py:at=25`."""
    known = {policy_name(policy): policy for policy in game.policies}
    known |= {name: policy for name, policy in UNSCRIPTED.items() if name not in known}
    files: dict[Path, type[Policy]] = {}
    players = []
    for each in given:
        if isinstance(each, type) and issubclass(each, Policy):
            players.append(PolicySpec(each, {}, policy_name(each)))
            continue
        if not isinstance(each, str):
            raise InputError(f"the policy {shown(each)} is not allowed; give a name such as {next(iter(known))!r}")
        name, written = split_policy(each)
        if is_python_file(name):
            path = Path(name).resolve()
            policy = files[path] = files.get(path) or _policy_in(run_file(Path(name)), name)
        else:
            name = lookup(name, known, "policy")
            policy = known[name]
        with error_context(f"policy {name}"):
            pairs = assignments(split_commas(written, before_names=True) if written else [], "parameter")
            values = checked_values(parameters(policy), pairs, "parameter")
        players.append(PolicySpec(policy, values, policy_label(name, values)))
    return with_distinct_labels(game, players)


def find_kinds(game: Game, given: Sequence[Any]) -> tuple[PolicySpec, ...]:
    """As `find_policies`, but each once. `all` is the game's own and `learned`, unless one of its kind is given."""

    def is_all(each: Any) -> bool:
        return isinstance(each, str) and normalize_name(each) == "all" and "all" not in map(policy_name, game.policies)

    named = find_policies(game, [each for each in given if not is_all(each)])
    usual: list[Any] = [*game.policies] if any(map(is_all, given)) else []
    if usual and all(player.policy is not Learned for player in named):
        with game_error_context():
            can_learn = Build(game, []).has_legal_answers
        if can_learn:
            usual.append("learned")
        else:
            warn("--across all leaves out learned, which needs the legal answers to every decision.")
    everyone = with_distinct_labels(game, [*find_policies(game, usual), *named])
    return tuple({player.label: player for player in everyone}.values())


def distinct_names(game: Game, policies: Sequence[type[Policy]]) -> dict[type[Policy], str]:
    """Classes of one name become `mine`, `mine_2` and so on. The game's own keep theirs."""
    plain = {policy: policy_name(policy) for policy in sorted(policies, key=lambda each: each not in game.policies)}
    reserved = {*plain.values(), *map(policy_name, game.policies)}
    names: dict[type[Policy], str] = {}
    for policy, name in plain.items():
        numbered = (f"{name}_{number}" for number in itertools.count(2))
        free = (each for each in numbered if each not in reserved and each not in names.values())
        names[policy] = next(free) if name in names.values() else name
    return names


def with_distinct_labels(game: Game, players: Sequence[PolicySpec]) -> tuple[PolicySpec, ...]:
    """The players of one study, such that one label always means one policy. Results are keyed by their labels."""
    sources = [split_policy(player.label)[0] for player in players]
    by_name = [player.policy for player, source in zip(players, sources, strict=True) if not is_python_file(source)]
    names = distinct_names(game, by_name)
    files: dict[Path, type[Policy]] = {}  # a file that was run twice made its class twice
    return tuple(
        replace(player, policy=files.setdefault(Path(source).resolve(), player.policy))
        if is_python_file(source)
        else replace(player, label=policy_label(names[player.policy], dict(player.values)))
        for player, source in zip(players, sources, strict=True)
    )
