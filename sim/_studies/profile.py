"""Where compiled play spends its time.

A build of its own notes in one word which function is running, and another thread looks at that word now and then.
"""

from __future__ import annotations

import math
import threading
import time
from collections import Counter
from dataclasses import dataclass

from sim._engine.compile.program import Function
from sim._engine.compile.rewriting import LOOP
from sim._engine.faults import is_user_code
from sim._engine.kernel import questions
from sim._model.interval import Z95
from sim._studies.context import StudyContext

_SAMPLES = 2000
_PAUSE_SECONDS = 0.001
_CALL_SECONDS = 0.2
_MOST_SECONDS = 10  # for a system whose shortest pause is far longer


@dataclass(frozen=True)
class FunctionShare:
    name: str
    file: str
    line: int
    share: float


@dataclass(frozen=True)
class Profile:
    """The shares add up to 1. A function's covers its use of the kit and of lists, but not its calls to others."""

    functions: list[FunctionShare]
    thinking: float  # of `search` and `learned`
    engine: float
    games: int
    samples: int

    @property
    def margin(self) -> float:
        """The widest that a share's 95% interval can be, on each side."""
        return Z95 * math.sqrt(0.25 / self.samples)


def _is_thinking(function: Function) -> bool:
    return (function.code.co_filename, function.code.co_name) == (questions.__file__, questions.consult.__name__)


def _is_theirs(function: Function) -> bool:
    return is_user_code(function.code.co_filename) and not function.code.co_name.startswith(LOOP)


def profile(context: StudyContext) -> Profile:
    watched = [each for each in context.build.program.functions if _is_theirs(each) or _is_thinking(each)]
    running, config = context.watch(watched), context.scenario.config()
    # The first games train the players who need it, and show how many make a call long enough to outweigh its start.
    games, seconds = 0, 0.0
    while seconds < _CALL_SECONDS:
        games, before = 2 * games or 1, context.runner.play_seconds
        context.play([config], games)
        seconds = context.runner.play_seconds - before
    seen, done, played = Counter[int](), threading.Event(), 0

    def sample() -> None:
        while not done.wait(_PAUSE_SECONDS):
            seen[running.value] += 1

    sampler, deadline = threading.Thread(target=sample, daemon=True), time.monotonic() + _MOST_SECONDS
    sampler.start()
    try:
        while not seen or (seen.total() < _SAMPLES and time.monotonic() < deadline):
            context.play([config], 2 * games, first=played)
            played += 2 * games
    finally:
        done.set()
        sampler.join()
    return _shares(watched, seen, played)


def _shares(watched: list[Function], seen: Counter[int], games: int) -> Profile:
    samples, thinking, places = seen.total(), 0, Counter[tuple[str, str, int]]()
    for number, function in enumerate(watched, 1):
        if _is_thinking(function):
            thinking += seen[number]
        else:
            places[function.title, function.code.co_filename, function.code.co_firstlineno] += seen[number]
    functions = [FunctionShare(*place, count / samples) for place, count in places.most_common() if count]
    return Profile(functions, thinking / samples, seen[0] / samples, games, samples)
