"""One variant as the engine takes it: checked rules, a line-up, and perhaps a position to start from."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim._engine.build import Build, seat_names
from sim._engine.plain import PlainPart
from sim._engine.policies import place_of
from sim._errors import GameError, InputError, shown
from sim.kit import Policy
from sim.kit._policy import parameters


@dataclass(frozen=True)
class Player:
    """One entry of a line-up: a policy, and the parameters that differ from its defaults."""

    policy: type[Policy]
    values: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""


@dataclass(frozen=True)
class Setup:
    """The last of `players` fills the seats left. `position` writes a position, or orders, onto the prepared table."""

    rules: Mapping[str, Any]
    players: tuple[Player, ...]
    fixed_seats: bool = False
    position: Callable[[PlainPart], None] | None = None
    fresh: bool = True  # the game's own `setup` is still to run

    def __post_init__(self) -> None:
        if len(self.players) > self.seats:
            raise InputError(
                f"{len(self.players)} policies are given for players={self.seats}; give at most one a seat"
            )

    @property
    def seats(self) -> int:
        return self.rules["players"]

    @property
    def dealt(self) -> bool:
        return len(self.players) > 1 and not self.fixed_seats and self.position is None

    @property
    def win_unit(self) -> int:
        """A whole win, as a number that any count of winners shares evenly."""
        return math.lcm(*range(1, self.seats + 1))

    def seats_of(self, entry: int) -> int:
        return self.seats - entry if entry == len(self.players) - 1 else 1


def start_table(build: Build, setup: Setup) -> PlainPart:
    """The table as every game of this variant begins."""
    g = build.table()
    for name, value in setup.rules.items():
        setattr(g.rules, name, value)
    g._set_starts()
    g.names.extend(seat_names(setup.seats))
    for seat in range(setup.seats):
        entry = min(seat, len(setup.players) - 1)
        player = setup.players[entry]
        number = g._seats[seat]._policy = build.declared.index(player.policy)
        me = build.seat(g, seat)
        me._set_starts()
        me._entry, me.seat = entry, seat
        for name, rule in parameters(build.policies[number]).items():
            setattr(me, name, player.values.get(name, rule.default))
    if build.game.prepare:
        build.game.prepare(g)
        if any(source._luck for source in (g, *(getattr(g, name) for name in build.layout.streams))):
            problem = (
                "prepare draws dice or cards, so every game gets the same draw. For a new one each game, use setup=."
            )
            build.warnings[problem] = None
    g._memory.locked = True
    if setup.position:
        setup.position(g)
    _check_standing(build, g)
    return g


def _check_standing(build: Build, start: PlainPart) -> None:
    """The engine compares standings, so a wrong kind would otherwise be reported as a fault in its own lines."""
    if not build.game.standing:
        return
    try:
        value = build.game.standing(copy_table(build, start), 0)
    except Exception:  # it may need the game's `setup`, and a real fault shows in play
        return
    if not isinstance(value, int | float | complex | np.number | np.bool_):
        raise GameError(
            f"{place_of(build.game.standing)}: standing must return one number, not {shown(value)}.\n"
            "For a tie-break, put both in it: 100 * points + cards."
        )


def copy_table(build: Build, start: PlainPart) -> PlainPart:
    g = build.table(np.array(start._memory.words))
    g._memory.texts = start._memory.texts
    g.names[:] = start.names
    g.notes.update(start.notes)
    return g
