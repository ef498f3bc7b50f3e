"""A game in plain Python under watch: for a turn that never ends, a broken invariant, a policy that moves pieces."""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from sim._engine.compile.build import Build
from sim._engine.compile.policies import place_of
from sim._engine.config import VariantConfig
from sim._engine.faults import describe, is_user_code
from sim._engine.kernel import loop
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import PlayedGame, play_plainly
from sim._engine.python.tables import start_table
from sim._errors import BrokenRule, GameError

MOST_LINES_A_TURN = 5_000_000
_is_user_code = functools.cache(is_user_code)


class LineBudgetSpent(BaseException):
    """Ends a game that has had its share of lines."""


class EndlessTurn(GameError):
    """A turn ran past `MOST_LINES_A_TURN`."""


class CheckedPlay:
    """`lines` counts the game's own lines that were run, as a measure of work that does not depend on the machine."""

    def __init__(self, build: Build, most_lines: float = math.inf) -> None:
        self._build = build
        self._most_lines = most_lines
        self.lines = 0
        self._turn_ends_by = MOST_LINES_A_TURN
        self._start: tuple[VariantConfig, PlainStruct] | None = None

    def play(
        self,
        config: VariantConfig,
        seed: int,
        index: int,
        *,
        hear: Callable[[str], None] | None = None,
        watch: Callable[[PlainStruct, int], None] | None = None,
        dress: Callable[[PlainStruct], None] | None = None,
    ) -> PlayedGame:
        def guard(g: PlainStruct) -> None:
            self._guard(g)
            if dress:
                dress(g)

        def inspect(g: PlainStruct, moment: int) -> None:
            self._turn_ends_by = self.lines + MOST_LINES_A_TURN
            if moment == loop.TURN_ENDED and self._build.game.invariants:
                try:
                    self._build.game.invariants(g)
                except BrokenRule as error:
                    raise GameError(describe(error, "Play broke this invariant; mend the play.")) from None
            if watch:
                watch(g, moment)

        # `prepare` is no turn, and may take as long as it needs.
        if not self._start or self._start[0] is not config:
            self._start = config, start_table(self._build, config)
        self._turn_ends_by = self.lines + MOST_LINES_A_TURN
        earlier = sys.gettrace()
        sys.settrace(earlier or self._on_call)  # a debugger goes first
        try:
            return play_plainly(
                self._build, config, seed, index, hear=hear, watch=inspect, dress=guard, start=self._start[1]
            )
        except _TooManyLines as error:
            remedy = "Give the loop an end that it always reaches. If it is only long, --no-jit replays it to its end."
            raise EndlessTurn(describe(error, remedy)) from None
        finally:
            sys.settrace(earlier)

    def _on_call(self, frame: FrameType, event: str, detail: Any) -> Any:
        return self._on_line if _is_user_code(frame.f_code.co_filename) else None

    def _on_line(self, frame: FrameType, event: str, detail: Any) -> Any:
        self.lines += 1
        if self.lines > self._most_lines:
            raise LineBudgetSpent
        if self.lines > self._turn_ends_by:
            raise _TooManyLines(f"this turn never ends, it seems: it is still going after {MOST_LINES_A_TURN:,} lines")
        return self._on_line

    def _guard(self, g: PlainStruct) -> None:
        ask, shared = g._ask, g._memory.words[: self._build.layout.table.slots["_seats"].at]

        def guarded(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
            before = shared.tobytes()
            answer = ask(decision, seat, details)
            if shared.tobytes() != before:
                method = getattr(self._build.policies[g._seats[seat]._policy], decision)
                raise GameError(
                    f"{place_of(method)}: {method.__qualname__}"
                    " changed the table. A policy keeps its notes in Fields of its own."
                )
            return answer

        g.__dict__["_ask"] = guarded


class _TooManyLines(BrokenRule):
    pass
