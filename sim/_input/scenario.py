"""What a study is asked: a scenario file, or a bare game, with the caller's options laid over it."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim._engine.compile.cards import columns_read
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.faults import game_error_context
from sim._errors import InputError, error_context, lookup, normalize_name, shown
from sim._input import values
from sim._input.catalogue import find_game, find_kinds, find_policies, is_python_file, split_policy
from sim._input.goals import read_goal
from sim._input.parameters import find_parameter, refuse_as_rule, value_of, with_parameters
from sim._input.position import Position, place, read_position, texts_of
from sim._input.text import parse_toml
from sim._model.studies.tune import Goal
from sim._reading import read_text
from sim.kit import Game, Rule, Table
from sim.kit._policy import Learned, policy_name
from sim.kit._rule import exact_number, number_hint

FORMAT = 1
DEFAULT_SEED = 1
DEFAULT_TOLERANCE = 0.005
_KEYS = ["game", "title", "games", "seed", "policies", "fixed_seats", "precision", "from", "orders", "day"]
_KEYS += ["tolerance", "rules", "vary", "expect", "watch", "goals", "across", "format"]
# A path as Windows writes it. In "pos\train.toml", TOML has made a tab of the \t.
_SLASHES = str.maketrans({"\\": "/", "\t": "/t", "\n": "/n", "\r": "/r", "\b": "/b", "\f": "/f"})
# What the command line calls each key.
_OPTIONS = {"rules": "--set", "policies": "--policy", "goals": "--goal", "candidates": "--candidate"}


@dataclass(frozen=True)
class Scenario:
    """All checked, except whether the rules of each variant go together: `setup` finds that."""

    game: Game
    source: str  # the game's name or file, as a command takes it
    players: tuple[PolicySpec, ...]
    path: Path | None = None
    title: str = ""
    games: int | None = None
    seed: int = DEFAULT_SEED
    fixed_seats: bool = False
    precision: float | None = None
    position: Position | None = None
    orders: tuple[str, str] | None = None  # the file's name and its text
    announcements: tuple[str, ...] = ()
    day: int | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    parameters: Mapping[str, Rule] = field(default_factory=dict)  # those names in `vary` that are a policy's
    across: tuple[PolicySpec, ...] = ()  # the kinds of player for whom a sweep is repeated
    tolerance: float = DEFAULT_TOLERANCE
    expect: Mapping[str, tuple[float | None, float | None]] = field(default_factory=dict)
    watch: Mapping[str, float | None] = field(default_factory=dict)
    goals: Mapping[str, Goal] = field(default_factory=dict)
    names_policies: bool = False
    in_memory: bool = False  # a `Game` was given, which no command can name

    @property
    def given_rules(self) -> dict[str, Any]:
        return {**(self.position.rules if self.position else {}), **self.rules}

    @property
    def trains(self) -> bool:
        """Whether each new set of rules costs seconds of training."""
        return any(player.policy is Learned for player in self.players)

    @property
    def varied_parameters(self) -> list[str]:
        return [name for name in self.vary if name in self.parameters]

    def rule(self, name: str) -> Rule:
        """The declaration of a rule, a card's cell or a varied parameter."""
        return self.parameters.get(name) or self.game._rule(name)

    def base_values(self) -> dict[str, Any]:
        """Of all that is varied. Refused if the game forbids the rules as they stand."""
        rules = self.config().rules
        return {name: value_of(self.players, name) if name in self.parameters else rules[name] for name in self.vary}

    def refuse_parameters(self, reason: str) -> None:
        for name in self.varied_parameters:
            raise InputError(f"{name} is a policy's parameter, and {reason}")

    def config(self, changes: Mapping[str, Any] | None = None, players: Sequence[PolicySpec] = ()) -> VariantConfig:
        """The variant with these rules changed, and perhaps another line-up. Refused if the game forbids it."""
        of_rules = dict(changes or {})
        of_players = {name: of_rules.pop(name) for name in self.parameters if name in of_rules}
        with game_error_context():
            in_sheet = {name: self.game._rule(name).default for name in self.vary if name not in self.parameters}
            rules = self.game._full_rules({**in_sheet, **self.given_rules, **of_rules})
        if self.position and rules["players"] != len(self.position.seats):
            seats = len(self.position.seats)
            raise InputError(f"players={rules['players']} is not allowed: {self.position.source} has {seats} seats")
        return VariantConfig(
            rules,
            with_parameters(players or self.players, of_players),
            self.fixed_seats,
            self._start,
            fresh=not self.position,
        )

    @functools.cached_property
    def _start(self) -> Callable[[Table], None] | None:
        def start(g: Table) -> None:
            if self.position:
                place(self.game, self.position, g, self.day)
            if self.announcements:
                with error_context("--announce"):
                    texts_of(self.game, "it").read_announcements(g, self.announcements)
            if self.orders:
                with error_context(self.orders[0]):
                    texts_of(self.game, "--orders").read_orders(g, self.orders[1])

        return start if self.position or self.orders or self.announcements else None


def option_label(key: str, as_flag: bool) -> str:
    return _OPTIONS.get(key, f"--{key.replace('_', '-')}") if as_flag else key


def open_scenario(target: Any, options: Mapping[str, Any], *, as_flags: bool = False) -> Scenario:
    """`options` has the scenario's keys. With `as_flags`, errors call them as the command line does."""
    if isinstance(target, Game):
        scenario = replace(_bare(target, target.name), in_memory=True)
    elif not isinstance(target, str | os.PathLike):
        raise InputError(f"{shown(target)} is no target; give a game's name, a .toml or .py file, or a Game")
    elif Path(target).suffix.lower() == ".toml":
        scenario = read_scenario(Path(target))
    else:
        scenario = _bare(find_game(os.fspath(target).strip()), os.fspath(target).strip())

    label = functools.partial(option_label, as_flag=as_flags)
    scenario = _overlaid(scenario, {key: value for key, value in options.items() if value is not None}, label, Path())
    if scenario.day and not scenario.position:
        raise InputError(f"{label('day')} needs a position, from {label('from')}")
    return scenario


def read_scenario(path: Path) -> Scenario:
    with error_context(path):
        return replace(parse_scenario(read_text(path), path.parent), path=path)


def parse_scenario(text: str, folder: Path) -> Scenario:
    document: dict[str, Any] = {}
    for written, value in parse_toml(text).items():
        if normalize_name(written) == "seat":
            raise InputError("this is a position, not a scenario; give it with --from")
        key = lookup(written, _KEYS, "table" if isinstance(value, dict) else "key")
        if key in document:
            raise InputError(f"{key} is given twice; give it once")
        document[key] = value
    if document.pop("format", FORMAT) != FORMAT:
        raise InputError(f"format: this version reads scenarios of format {FORMAT}; upgrade balance-sim")
    source = document.pop("game", None)
    if not isinstance(source, str):
        raise InputError('it needs a line such as game = "pig", or game = "mygame.py", above any [table]')
    source = str(_beside(folder, source)) if is_python_file(source.strip()) else source.strip()
    with error_context("game"):
        scenario = _bare(find_game(source), source)
    return _overlaid(scenario, document, lambda key: f"[{key}]" if isinstance(document[key], dict) else key, folder)


def _bare(game: Game, source: str) -> Scenario:
    with game_error_context():
        columns_read(game)  # what the code does with a column decides which values its cells take
    return Scenario(
        game, source if is_python_file(source) else normalize_name(source), find_policies(game, game.policies[:1])
    )


def _beside(folder: Path, given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{shown(given)} is not allowed; give a file's path")
    path = folder / Path(os.fspath(given).strip())
    return path if os.path.exists(path) else Path(str(path).translate(_SLASHES))  # noqa: PTH110  # never raises


def _overlaid(scenario: Scenario, given: Mapping[str, Any], label: Callable[[str], str], folder: Path) -> Scenario:
    # A rule that is set is no longer varied, unless it is varied here too: so the rules go first.
    # A varied parameter may be that of a policy given here.
    for key in sorted(given, key=lambda key: (key != "rules", key != "policies")):
        with error_context(label(key)):
            scenario = replace(scenario, **_read_key(scenario, key, given[key], folder))
    return scenario


def _read_key(scenario: Scenario, key: str, value: Any, folder: Path) -> dict[str, Any]:
    game = scenario.game
    if key in _SIMPLE:
        return {key: _SIMPLE[key](value)}
    if key == "from":
        return {"position": read_position(game, _beside(folder, value))}
    if key == "orders":
        texts_of(game, "this")
        with error_context(path := _beside(folder, value)):
            return {"orders": (str(path), read_text(path))}
    if key in ("policies", "across"):
        listed = [value] if isinstance(value, str | type | os.PathLike) else value
        if not isinstance(listed, list | tuple) or not 0 < len(listed) <= 100:
            raise InputError(f'give a list of policies, such as ["{policy_name(game.policies[0])}"]')
        listed = [_policy_beside(folder, each) for each in listed]
        if key == "across":
            return {key: find_kinds(game, listed)}
        return {"players": find_policies(game, listed), "names_policies": True}
    if not isinstance(value, Mapping):
        raise InputError(f"{shown(value)} is not allowed; give a table of name = value")
    if key == "rules":
        _refuse_misplaced(game, value)
        for name in _flattened(value, game):
            refuse_as_rule(game, scenario.players, name)
        rules = game._checked_rules(value)
        vary = {name: axis for name, axis in scenario.vary.items() if name not in rules}
        return {"rules": {**scenario.rules, **rules}, "vary": vary}
    if key == "vary":
        _refuse_misplaced(game, value)
        return _read_vary(scenario, value)
    if key == "goals":
        return {key: {**scenario.goals, **_read_table(value, normalize_name, lambda _, given: read_goal(given))}}
    return {key: _read_table(value, normalize_name, _limits if key == "expect" else _relative_tolerance)}


def _refuse_misplaced(game: Game, table: Mapping[str, Any]) -> None:
    for name, _ in game._dotted(table):
        if name in _KEYS and name not in game.rules:
            raise InputError(f"{name} is not a rule; in a scenario, put it above the first [table]")


def _policy_beside(folder: Path, given: Any) -> Any:
    if not isinstance(given, str | os.PathLike):
        return given
    name, written = split_policy(os.fspath(given))
    return f"{_beside(folder, name)}:{written}" if is_python_file(name) else given


def _read_table(table: Mapping[str, Any], name_of: Callable[[str], str], read: Callable[[str, Any], Any]) -> Any:
    found = {}
    for written, value in table.items():
        name = name_of(written)
        if name in found:
            raise InputError(f"{name} is given twice; give it once")
        with error_context(name):
            found[name] = read(name, value)
    return found


def _read_vary(scenario: Scenario, table: Mapping[str, Any]) -> dict[str, Any]:
    game, parameters = scenario.game, dict(scenario.parameters)

    def name_of(written: str) -> str:
        if found := find_parameter(game, scenario.players, written):
            parameters.update([found])
        return found[0] if found else game._rule_name(written)

    def read(name: str, given: Any) -> Sequence[Any]:
        return values.axis_values(parameters.get(name) or game._rule(name), given)

    axes = _read_table(_flattened(table, game), name_of, read)
    kept = {name: axis for name, axis in scenario.vary.items() if name not in axes}
    return {"vary": kept | axes, "parameters": parameters}


def _flattened(table: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """TOML reads `hold.at = 4` as a table `hold`."""
    found: dict[str, Any] = {}
    for key, value in game._dotted(table):
        is_table = isinstance(value, Mapping) and value and normalize_name(key) not in game.rules
        found |= {f"{key}.{inner}": each for inner, each in value.items()} if is_table else {key: value}
    return found


def _limits(name: str, given: Any) -> tuple[float | None, float | None]:
    if not isinstance(given, Mapping) or not given:
        raise InputError("give limits such as { max = 0.02 } or { min = 30, max = 70 }")
    limits = _read_table(given, lambda key: lookup(key, ("min", "max"), "limit"), lambda _, value: _finite(value))
    if limits.get("min", -float("inf")) > limits.get("max", float("inf")):
        raise InputError("min is above max")
    return limits.get("min"), limits.get("max")


def _finite(value: object) -> float:
    number = exact_number(value)
    if number is None or abs(number) > 10**30:
        raise InputError(f"{shown(value)} is not allowed; give a number{number_hint(value)}")
    return float(number)


def _relative_tolerance(name: str, given: Any) -> float | None:
    if given is False:
        return None
    number = exact_number(given)
    if number is None or not 0 < number <= 10:
        hint = number_hint(given) or ", such as 0.05, or false"
        raise InputError(f"{shown(given)} is not allowed; give a part of the old value{hint}")
    return float(number)


def _title(value: object) -> str:
    if not isinstance(value, str) or len(value) > 500:
        raise InputError('give a text in "quotes", of at most 500 letters')
    return " ".join(value.split())


_SIMPLE: dict[str, Callable[[Any], Any]] = {
    "title": _title,
    "games": values.game_count,
    "seed": values.seed_number,
    "fixed_seats": Rule(False)._parse,
    "precision": values.small_share,
    "tolerance": values.small_share,
    "day": lambda value: values.whole_number(value, 1, 10**6),
    "announcements": tuple,
}
