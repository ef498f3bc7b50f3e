"""One game in plain Python, by the functions that compiled play is made from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.python.plain import PlainStruct
from sim._engine.python.tables import copy_table, plain_engine, start_table
from sim.kit._luck import wrap
from sim.kit._play import listener


@dataclass(frozen=True)
class PlayedGame:
    table: PlainStruct
    winners: tuple[int, ...]
    rounds: int
    lead_changes: int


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
) -> PlayedGame:
    """Game `index` of a run. `hear` gets what the game says; `watch` sees the table at each of `loop`'s moments."""
    engine = plain_engine(build, watch)
    start = start or start_table(build, config)
    g = copy_table(build, start)
    if dress:
        dress(g)
    history = [0] * (g.rules._round_limit + 1)
    with listening(hear):
        key = engine["game_key"](wrap(seed), index)
        won, rounds, changes = engine["play"](g, start, key, config.shuffle_seats, config.fresh, history)
    return PlayedGame(g, tuple(seat for seat in range(config.seats) if won >> seat & 1), rounds, int(changes))
