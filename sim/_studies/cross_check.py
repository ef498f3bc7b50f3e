"""Compiled play against plain Python. numba gives a few expressions another meaning, and would do so in silence."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable

from sim._engine.build import Build
from sim._engine.columns import ratios
from sim._engine.faults import blaming_the_game
from sim._engine.replay import Outcome
from sim._engine.runner import PlayFault, Runner, Watcher
from sim._engine.scrutiny import Enough, Scrutiny
from sim._engine.setup import Setup
from sim._engine.workers import Threads
from sim._errors import GameError
from sim._tally import Tally

DIFFERS = (
    "compiled play differs from plain Python on one seed. Look for ~ on a flag, the order of a set,"
    " or a say(...) that changes something"
)
_GAMES, _LINES = 20, 100_000


def agree(build: Build, setup: Setup, tally: Tally, outcome: Outcome) -> bool:
    """Whether the tally of one game is that of this outcome."""
    found = {name: tally.product(ratio.top) for name, ratio in ratios(build, setup).items()}
    winners = tuple(seat for seat in range(setup.seats) if found[f"win_seat{seat + 1}"])
    counted = all(found[name] == getattr(outcome.table.count, name) for name in build.game.counters)
    return counted and (winners, found["length"]) == (outcome.winners, outcome.rounds)


def first_difference(build: Build, play_block: Callable[..., None], setup: Setup, seed: int) -> int | None:
    """The index of one of the first few games that goes differently. A fault in plain Python is raised."""
    scrutiny, runner = Scrutiny(build, most_lines=_LINES), Runner(build, lambda _: Threads(play_block, 1), Watcher())
    with contextlib.closing(runner), contextlib.suppress(Enough):
        for index in range(_GAMES):
            try:
                with blaming_the_game(), contextlib.redirect_stdout(io.StringIO()):
                    outcome = scrutiny.play(setup, seed, index)
            except GameError as error:
                raise PlayFault(str(error), setup, index) from None
            if not agree(build, setup, runner.play([setup], seed, 1, first=index)[0], outcome):
                return index
    return None
