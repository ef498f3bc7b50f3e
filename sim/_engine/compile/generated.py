"""The small functions that are written anew for each game, since they name its fields."""

from __future__ import annotations

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from sim._engine.compile.layout import Layout
from sim._engine.kernel import details, loop
from sim._engine.kernel.columns import Columns
from sim._model.measure import counter_measure, group_measure, seats_column, side_column, team_measure
from sim.kit import Game, _luck


def generated(header: str, lines: Sequence[str], scope: dict[str, Any] | None = None) -> FunctionType:
    scope = {**(scope or {}), "__name__": __name__}
    exec(compile("\n    ".join([f"def {header}:", *(lines or ["pass"])]), "<engine>", "exec"), scope)
    return scope.pop(header.partition("(")[0])


def table_methods(game: Game) -> dict[str, FunctionType]:
    """A *side* wins or loses as one: a seat, a team, or everyone."""
    side = "0" if game.cooperative else "seat"
    for field, teams in game.teams.items():  # it may hold anything until it is dealt
        side = f"min(max(g.{field}[seat], 0), {len(teams) - 1})"
    return {
        "_side": generated("_side(g, seat)", [f"return {side}"]),
        "_has_rivals": generated("_has_rivals(g)", [f"return {not game.cooperative} and g.rules.players > 1"]),
    }


def seed_streams(layout: Layout) -> FunctionType:
    lines = []
    for number, name in enumerate(layout.streams, 1):
        if layout.table.slots[name].sizes:
            lines.append("for seat in range(g.rules.players):")
            lines.append(f"    g.{name}[seat]._luck = advance(luck, {number} + {len(layout.streams)} * seat, STRIDE)")
        else:
            lines.append(f"g.{name}._luck = advance(luck, {number}, STRIDE)")
    scope = {"advance": _luck.advance, "STRIDE": loop.STREAM_STRIDE}
    return generated("seed_streams(g, luck)", ["g._luck = luck", *lines], scope)


def record_game(game: Game, columns: Columns) -> FunctionType:
    """`won` holds the seats that won, and `share` is what each of them gets."""
    at, step = columns.numerator, columns.seat_width
    lines = [f"sheet[{at(name)}, row] = g.count.{name}" for name in game.counters if name not in game._counter_rows]
    for name, by in game._counter_rows.items():
        first, stride = (
            (at(counter_measure(name, "seat1")), step) if by == "players" else (at(counter_measure(name, by[0])), 1)
        )
        lines += [
            f"for item in range(len(g.count.{name})):",
            f"    sheet[{first} + {stride} * item, row] = g.count.{name}[item]",
        ]
    for field, labels in (*game.win_rates_by.items(), *game.teams.items()):
        lines += [
            "for seat in range(g.rules.players):",
            f"    if not 0 <= g.{field}[seat] < {len(labels)}:",
            f"        raise IndexError('g.{field} must end as 0 to {len(labels) - 1}, one for each of its names')",
        ]
    for field, labels in game.win_rates_by.items():
        wins = group_measure(field, labels[0])
        lines += [
            "for seat in range(g.rules.players):",
            f"    sheet[{at(wins)} + 2 * g.{field}[seat], row] += share * (won >> seat & 1)",
            f"    sheet[{at(seats_column(wins))} + 2 * g.{field}[seat], row] += 1",
        ]
    for field, labels in game.teams.items():
        wins = team_measure(labels[0])
        lines += [
            "for seat in range(g.rules.players):",
            f"    sheet[{at(wins)} + 2 * g.{field}[seat], row] = share * (won >> seat & 1)",
            f"    sheet[{at(seats_column(wins))} + 2 * g.{field}[seat], row] += 1",
            f"    sheet[{at(side_column(0))} + {step} * seat, row] = g.{field}[seat]",
        ]
    return generated("record_game(g, sheet, row, won, share)", lines)


def score(game: Game) -> FunctionType:
    # Through the larger number, so that the scores of all seats add up without overflow.
    lines = ["return whole(score(g, seat)) * 32 // 32" if game.score else "return 0"]
    return generated("score_of(g, seat)", lines, {"score": game.score, "whole": _luck.whole})


def track(game: Game) -> FunctionType:
    """Fills `values[track, seat]`, in parts of a whole, and with room to add up all seats."""
    scope = {f"track{number}": function for number, function in enumerate(game.track.values())}
    lines = [
        f"values[{number}, seat] = round({name}(g, seat) * {32 * details.CURVE_UNIT}) // 32"
        for number, name in enumerate(scope)
    ]
    return generated("track_seat(g, seat, values)", lines, scope)


def match_ups(game: Game) -> FunctionType:
    """Calls `add(groups, count, first cell, ...)` for each field of `win_rates_by`."""
    lines = [
        f"add(g.{field}, {len(game.win_rates_by[field])}, cells[{first}:], won, share)"
        for field, first in details.match_up_cells(game.win_rates_by)[0].items()
    ]
    return generated("record_match_ups(g, cells, won, share)", lines, {"add": details.add_match_ups})
