"""A game's tables in plain Python: blank, as a variant starts, and copied."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.diagnosis import refuse_own_dice
from sim._engine.compile.policies import place_of
from sim._engine.config import VariantConfig
from sim._engine.faults import caller, warning
from sim._engine.python.arithmetic import strictly
from sim._engine.python.asking import answer, policy_in
from sim._engine.python.cards import PlainCards
from sim._engine.python.piles import add_piles, fill_piles
from sim._engine.python.plain import Memory, PlainStruct, PublicStruct
from sim._errors import GameError, shown
from sim.kit._policy import parameters


def new_table(build: Build, words: np.ndarray | None = None) -> PlainStruct:
    """A table over these words, or over blank ones."""

    def warn(problem: str) -> None:
        build.warnings[warning(*caller(), problem)] = None

    def ask(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
        return answer(build, build.questions[decision], g, public, seat, details)

    memory = Memory(np.zeros(build.layout.table.words, np.int64) if words is None else words, warn)
    memory.locked = words is not None
    g = PlainStruct(memory, build.layout.table, names=[], notes={}, _ask=ask)
    g.names.extend(_seat_names(g.rules.players))
    public = PublicStruct(memory, build.layout.table, names=g.names, notes=g.notes, _ask=ask)
    if build.game.cards:
        g.__dict__["cards"] = public.__dict__["cards"] = PlainCards(
            memory, build.layout.table.slots["cards"], build.game
        )
    add_piles(build.game, g, public)
    return g


def plain_engine(build: Build, watch: Callable[..., None] | None = None) -> dict[str, Any]:
    refuse_own_dice(build.own_dice)
    engine = build.engine(functools.partial(new_table, build), watch)
    engine["play"] = strictly(engine["play"])
    return engine


def _seat_names(seats: int) -> list[str]:
    return [f"Seat {seat + 1}" for seat in range(seats)]


def start_table(build: Build, config: VariantConfig) -> PlainStruct:
    """The table as every game of this variant begins."""
    g = new_table(build)
    cells = {name: value for name, value in config.rules.items() if name not in build.game.rules}
    for name in config.rules.keys() - cells.keys():
        setattr(g.rules, name, config.rules[name])
    if build.game.cards:
        g.cards._fill(build.sheet_words, cells)
    g._set_starts()
    fill_piles(build.game, g)
    g.names.extend(_seat_names(config.seats))
    for seat in range(config.seats):
        entry = config.lineup.entry_at(seat)
        player = config.players[entry]
        number = g._seats[seat]._policy = build.declared.index(player.policy)
        me = policy_in(build, g, seat)
        me._set_starts()
        me._entry, me.seat = entry, seat
        for name, rule in parameters(build.policies[number]).items():
            setattr(me, name, player.values.get(name, rule.default))
    if build.game.prepare:
        build.game.prepare(g)
        if g._luck or any(g._memory.words[build.layout.stream_words(name)].any() for name in build.layout.streams):
            problem = (
                "prepare draws dice or cards, so every game gets the same draw. For a new one each game, use setup=."
            )
            build.warnings[problem] = None
    g._memory.locked = True
    if config.position:
        config.position(g)
    _check_numbers(build, g)
    return g


def _check_numbers(build: Build, start: PlainStruct) -> None:
    """The engine works with what these return, so a wrong kind would be reported as a fault in its own lines."""
    game = build.game
    hooks = [("score", game.score), ("standing", game.standing), *(("track", each) for each in game.track.values())]
    for name, hook in hooks:
        if hook is None:
            continue
        try:
            value = hook(copy_table(build, start), 0)
        except Exception:  # it may need the game's `setup`, and a real fault shows in play
            continue
        if name == "score" and not isinstance(value, int | np.integer | np.bool_):
            raise GameError(f"{place_of(hook)}: score must return a whole number, not {shown(value)}; divide with //.")
        if not isinstance(value, int | float | complex | np.number | np.bool_):
            hint = "\nFor a tie-break, put both in it: 100 * points + cards." * (name == "standing")
            raise GameError(f"{place_of(hook)}: {name} must return one number, not {shown(value)}.{hint}")


def copy_table(build: Build, start: PlainStruct) -> PlainStruct:
    g = new_table(build, np.array(start._memory.words))
    g._memory.texts = start._memory.texts
    g.names[:] = start.names
    g.notes.update(start.notes)
    return g
