"""Commands that say what there is."""

from __future__ import annotations

import contextlib
import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim._cli.options import AsJson, Target, shared_options
from sim._errors import InputError, printable
from sim._options import Options

_MOST_CARDS = 60


def _print_list(title: str, rows: Iterable[Sequence[str]]) -> None:
    """Two columns, of which the second wraps."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", overflow="fold")
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(printable(title))
    console.print(Padding(table, (0, 0, 1, 2), expand=False))


@shared_options()
def games(as_json: AsJson = False) -> None:
    """List the games."""
    from sim._input.catalogue import find_game, game_names

    about = {}
    for name in game_names():
        try:
            about[name] = find_game(name).about
        except InputError as error:
            print(printable(f"Warning: {error}"), file=sys.stderr)
    if as_json:
        print(json.dumps([{"name": name, "about": line} for name, line in about.items()], indent=1))
    else:
        _print_list("Games", about.items())
        print("`sim rules GAME` lists a game's rules and policies.")


@shared_options("rules")
def rules(target: Target, as_json: AsJson = False, *, options: Options) -> None:
    """List a game's rules, policies and counters."""
    from sim._engine.compile.build import Build
    from sim._formatting import format_value
    from sim._input.declared import declared, origin_note, unscripted
    from sim._input.scenario import open_scenario

    with contextlib.redirect_stdout(sys.stderr):
        scenario = open_scenario(target, {"rules": options.get("rules")}, as_flags=True)
    game, build = declared(scenario.game, scenario.given_rules), Build(scenario.game, [])
    game |= {"unscripted": unscripted(scenario.game)} if build.has_legal_answers else {}
    if as_json:
        print(json.dumps(game, indent=1))
        return

    def line(rule: dict[str, Any]) -> str:
        now = f"{format_value(rule['value'])} here; " if rule["value"] != rule["default"] else ""
        origin = origin_note(game, rule)
        return f"{rule['about']}\n{now}default {format_value(rule['default'])}; {rule['allowed']}{origin}".strip()

    _print_list(f"{game['name']}: {game['about']}\n\nRules", [(rule["name"], line(rule)) for rule in game["rules"]])
    if "cards" in game:
        _print_list(f"Cards, from {game['cards']['source']}", _cards(game["cards"]))
    rows = []
    for policy in [*game["policies"], *game.get("unscripted", [])]:
        rows.append((policy["name"], policy["about"] + " The default." * policy["default"]))
        rows += [(f"  {each['name']}", line(each)) for each in policy["parameters"]]
    if len(rows) > 1 or build.about.has_decisions:
        _print_list("Policies", rows)
    players = next(rule["value"] for rule in game["rules"] if rule["name"] == "players")
    if outcomes := list(_outcomes(game, players)):
        _print_list("Outcomes", outcomes)
    if game["counters"]:
        _print_list("Counters", _counters(game))
    if game["caveat"]:
        _print_list("Note", [("", game["caveat"])])


def _cards(cards: dict[str, Any]) -> Iterator[tuple[str, str]]:
    def some(texts: list[str]) -> str:
        return ", ".join(texts[:_MOST_CARDS]) + (f" and {len(texts) - _MOST_CARDS:,} more" * (len(texts) > _MOST_CARDS))

    yield "CARD", f"{some(cards['names'])}\nEach cell is a rule, such as {cards['names'][0]}.count."
    for column in (each for each in cards["columns"] if each["read"]):
        yield f"CARD.{column['name']}", textwrap.shorten(column["allowed"], 400)
    if unread := [each["name"] for each in cards["columns"] if not each["read"]]:
        yield "not read in play", some(unread)
    if cards["skipped_rows"]:
        yield "taken for no card", some([f"row {each['row']} ({each['text'][:40]})" for each in cards["skipped_rows"]])


def _outcomes(game: dict[str, Any], players: int) -> Iterator[tuple[str, str]]:
    """With the names that goals and limits take."""
    from sim._model.measure import WON, team_measure

    if "cooperative" in game or players == 1:
        yield WON, "How often the players win. They play against the game."
    for team in game.get("teams", []):
        yield team_measure(team), f"How often the team {team} wins."
    if "has_scores" in game:
        yield "score_seat1, ...", "Each seat's mean score." + " Studies rank and judge by score." * ("aim" in game)
    if "tracks" in game:
        yield "curves", f"Followed round by round: {', '.join(game['tracks'])}."


def _counters(game: dict[str, Any]) -> Iterator[tuple[str, str]]:
    from sim._model.measure import counter_measure

    for name, meaning in game["counters"].items():
        by = game.get("counter_rows", {}).get(name)
        if by is None:
            yield name, meaning
        else:
            first, each = ("seat1", "each seat") if by == "players" else (by[0], f"each of {len(by)} names")
            yield name, f"{meaning}\nOne for {each}, as in {counter_measure(name, first)}.".strip()
