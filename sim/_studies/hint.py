"""What `search` would answer in a person's place."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim._engine.config import PolicySpec
from sim._engine.faults import game_error_context
from sim._engine.python.asking import consulted, legal_answers
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import play_plainly
from sim._studies.choices import Choice, choice_made
from sim._studies.context import StudyContext
from sim.kit._policy import Search

_ADVISER = PolicySpec(Search, {"effort": 2000}, "search")


class _Found(BaseException):
    pass


class Adviser:
    """It follows the game on a table of its own, so a hint changes nothing, and is compiled only if asked for."""

    def __init__(self, context: StudyContext, index: int) -> None:
        self._context, self._index = context.of(replace(context.scenario, players=(_ADVISER,))), index

    def hint(self, answers: Sequence[Any]) -> Choice:
        """For the question that follows these answers of all seats."""
        build, scenario, left = self._context.build, self._context.scenario, iter(answers)

        def follow(g: PlainStruct) -> None:
            def ask(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
                question, given = build.questions[decision], next(left, None)
                legal = legal_answers(question, g, seat, details)
                assert legal
                answer = consulted(build, question, g, seat, details, legal, None if given is None else int(given))
                if given is None:
                    raise _Found(choice_made(build, question, g, seat, answer))
                return answer

            g.__dict__["_ask"] = ask

        self._context.seat_players(scenario.config())
        try:
            with game_error_context(), contextlib.redirect_stdout(io.StringIO()):
                play_plainly(build, scenario.config(), scenario.seed, self._index, dress=follow)
        except _Found as found:
            choice: Choice = found.args[0]
            return choice
        raise AssertionError("the same answers led to another game")
