"""One game in plain Python, by the functions that compiled play is made from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.kernel.details import EXACT_ROUNDS
from sim._engine.kernel.exact import bin_of
from sim._engine.python.minds import OpenMind, Tables
from sim._engine.python.plain import PlainStruct
from sim._engine.python.tables import copy_table, plain_engine, start_table
from sim._model.measure import counter_measure
from sim.kit._luck import wrap
from sim.kit._play import listener

# The game's own code for setting up, the start of a round or one seat's turn, to be played on any table.
Step = Callable[[PlainStruct], None]
Around = Callable[[PlainStruct, Step], AbstractContextManager[None]]


@dataclass(frozen=True)
class PlayedGame:
    table: PlainStruct
    winners: tuple[int, ...]
    rounds: int
    lead_changes: int
    counters: dict[str, int]  # by their measures' names
    scores: list[int]


@contextmanager
def listening(hear: Callable[[str], None] | None) -> Iterator[None]:
    token = listener.set(hear)
    try:
        yield
    finally:
        listener.reset(token)


def play_plainly(
    build: Build,
    config: VariantConfig,
    seed: int,
    index: int,
    *,
    hear: Callable[[str], None] | None = None,
    watch: Callable[[PlainStruct, int], None] | None = None,
    dress: Callable[[PlainStruct], None] | None = None,
    start: PlainStruct | None = None,
    around: Around | None = None,
) -> PlayedGame:
    """Game `index` of a run. `hear` gets what the game says; `watch` sees the table at each of `loop`'s moments."""
    engine = plain_engine(build, watch)
    game = build.game
    for blank, hook in {"setup": game.setup, "play_round": game.round, "play_turn": game.turn}.items():
        if around and hook:
            engine[blank] = _surrounded(engine[blank], hook, around)
    start = start or start_table(build, config)
    g = copy_table(build, start)
    if build.has_minds:
        seating = build.seating(config, seed)
        mind = OpenMind(seating, Tables(seating.shape))
        mind.attach(g._memory.words)
    if dress:
        dress(g)
    history = [0] * (g.rules._round_limit + 1)
    # Nobody reads these curves, but a fault in what is tracked must show here as it does in compiled play.
    points = bin_of(g.rules._round_limit, EXACT_ROUNDS) + 1 if build.about.tracks else 0
    tracked = np.zeros((points, len(build.about.tracks), config.seats), np.int64)
    with listening(hear):
        key = engine["game_key"](wrap(seed), index)
        won, rounds, changes = engine["play"](g, start, key, config.shuffle_seats, config.fresh, history, tracked)
    won = engine["seats_of"](g, won)
    scores = [engine["score_of"](g, seat) for seat in range(config.seats)] if build.game.score else []
    return PlayedGame(
        g,
        tuple(seat for seat in range(config.seats) if won >> seat & 1),
        rounds,
        int(changes),
        _counted(build, g),
        scores,
    )


def _surrounded(played: Callable[..., None], hook: Callable[..., None], around: Around) -> Callable[..., None]:
    def surrounded(g: PlainStruct, *seat: Any) -> None:
        with around(g, lambda table: hook(table, *seat)):
            played(g, *seat)

    return surrounded


def _counted(build: Build, g: PlainStruct) -> dict[str, int]:
    found: dict[str, int] = {}
    for name in build.about.counters:
        value, by = getattr(g.count, name), build.about.counter_rows.get(name)
        items = [f"seat{seat + 1}" for seat in range(g.rules.players)] if by == "players" else by
        found |= (
            {name: value}
            if items is None
            else {counter_measure(name, item): value[at] for at, item in enumerate(items)}
        )
    return found
