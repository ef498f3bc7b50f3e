"""Compiled play against plain Python. numba gives a few expressions another meaning, and would do so in silence."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Callable

from sim._engine.compile.build import Build
from sim._engine.config import VariantConfig
from sim._engine.execute.runner import PlayFault, Progress, Runner
from sim._engine.execute.sheet import ratios
from sim._engine.execute.workers import Threads
from sim._engine.faults import game_error_context
from sim._engine.python.checked_play import CheckedPlay, LineBudgetSpent
from sim._engine.python.replay import PlayedGame
from sim._errors import GameError
from sim._model.measure import SEAT_SCORE, score_measure
from sim._model.tally import Tally

DIFFERS = (
    "compiled play differs from plain Python on one seed. Look for ~ on a flag, the order of a set,"
    " or a say(...) that changes something"
)
_GAMES, _LINES = 20, 100_000


def agree(build: Build, config: VariantConfig, tally: Tally, outcome: PlayedGame) -> bool:
    """Whether the tally of one game is that of this outcome."""
    found = {name: tally.product(ratio.numerator) for name, ratio in ratios(build, config).items()}
    winners = tuple(seat for seat in range(config.seats) if found[f"win_seat{seat + 1}"])
    scores = {score_measure(SEAT_SCORE, seat): score for seat, score in enumerate(outcome.scores)}
    counted = all(found[name] == value for name, value in (outcome.counters | scores).items())
    return counted and (winners, found["length"]) == (outcome.winners, outcome.rounds)


def first_difference(build: Build, play_block: Callable[..., None], config: VariantConfig, seed: int) -> int | None:
    """The index of one of the first few games that goes differently. A fault in plain Python is raised."""
    checked_play, runner = (
        CheckedPlay(build, most_lines=_LINES),
        Runner(build, lambda _: Threads(play_block, 1), Progress()),
    )
    with contextlib.closing(runner), contextlib.suppress(LineBudgetSpent):
        for index in range(_GAMES):
            try:
                with game_error_context(), contextlib.redirect_stdout(io.StringIO()):
                    outcome = checked_play.play(config, seed, index)
            except GameError as error:
                raise PlayFault(str(error), config, index) from None
            if not agree(build, config, runner.play([config], seed, 1, first=index)[0], outcome):
                return index
    return None
