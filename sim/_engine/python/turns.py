"""One turn of a game in plain Python, recorded so that it can be played again with one thing changed."""

from __future__ import annotations

import contextlib
import io
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.kernel.views import numbers_in
from sim._engine.python.asking import legal_answers
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import Step, listening
from sim._engine.python.tables import copy_table
from sim.kit._answers import allows, in_words
from sim.kit._luck import mix, output, scale

STRATA = 6  # parts of a draw's range
_MOST_ACCESSES = 200_000  # a changed turn may never end


class Asked(NamedTuple):
    decision: str
    seat: int
    told: Any  # the arguments and the legal answers
    answer: Any = None


def asked_now(build: Build, g: PlainStruct, decision: str, seat: int, details: tuple[Any, ...]) -> Asked:
    legal = legal_answers(build.questions[decision], g, seat, details)
    return Asked(decision, seat, ([numbers_in(detail) for detail in details], legal and in_words(legal)))


def stream_words(build: Build) -> dict[int, bool]:
    """Where each source of chance is kept, and whether it is a hidden `Luck`."""
    layout, state = build.layout, build.game.state
    hidden = {at: getattr(state[name], "hidden", False) for name in layout.streams for at in layout.stream_words(name)}
    return {layout.table.slots["_luck"].at: False} | hidden


class Rerun(NamedTuple):
    words: np.ndarray
    lines: list[str]


class _Stop(BaseException):
    """Ends a rerun. Its argument says whether it got as far as the turn has."""


@dataclass
class Turn:
    """Setting up, the start of a round, or a seat's turn, as far as it has been played."""

    build: Build
    step: Step
    start: PlainStruct
    answered: list[Asked] = field(default_factory=list)
    waiting: Asked | None = None  # the question in hand
    draws: list[int] = field(default_factory=list)  # the word of each one's stream

    def rerun(
        self,
        seat: int,
        *,
        words: Mapping[int, int] | None = None,
        answers: Mapping[int, Any] | None = None,
        draw: tuple[int, int] | None = None,
    ) -> Rerun | None:
        """With other `words` at its start, other `answers`, or the `draw` of this number in this part of its range.

        None if it cannot go that way, or if `seat` would be asked something else.
        """
        g, lines = copy_table(self.build, self.start), list[str]()
        for at, value in (words or {}).items():
            g._memory.words[at] = value
        left = enumerate([*self.answered, self.waiting] if self.waiting else self.answered)

        def ask(decision: str, asker: int, details: tuple[Any, ...]) -> Any:
            number, real = next(left, (0, None))
            if real is None or real.decision != decision:
                raise _Stop(False)
            if seat in (asker, real.seat) and asked_now(self.build, g, decision, asker, details)[:3] != real[:3]:
                raise _Stop(False)
            if real is self.waiting:
                raise _Stop(True)
            answer = (answers or {}).get(number, real.answer)
            legal = legal_answers(self.build.questions[decision], g, asker, details)
            if legal and not allows(legal, int(answer)):
                raise _Stop(False)
            return answer

        g.__dict__["_ask"], g._memory.spy = ask, self._spy(g._memory.words, draw)
        try:
            with (
                listening(lambda text: lines.extend(str(text).splitlines())),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                self.step(g)
            has_arrived = next(left, None) is None
        except _Stop as stop:
            has_arrived = stop.args[0]
        except Exception:  # the change made a table that play cannot reach
            has_arrived = False
        return Rerun(g._memory.words, lines) if has_arrived else None

    def _spy(self, words: np.ndarray, draw: tuple[int, int] | None) -> Callable[[int, bool], None]:
        """A draw writes its stream's count and reads it back. Only that one reading is changed."""
        streams, accesses, draws = stream_words(self.build), itertools.count(), itertools.count()
        to_restore: dict[int, list[int]] = {}

        def spy(at: int, is_write: bool) -> None:
            if next(accesses) > _MOST_ACCESSES:
                raise _Stop(False)
            if at not in streams or draw is None:
                return
            if is_write and next(draws) == draw[0]:
                count = words.item(at)
                other = next(each for each in _counts(count) if scale(output(each), STRATA) == draw[1])
                to_restore[at] = [count, other]
            elif not is_write and to_restore.get(at):
                words[at] = to_restore[at].pop()

        return spy


def _counts(seed: int) -> Iterator[int]:
    return (mix(seed + step) for step in itertools.count(1))
