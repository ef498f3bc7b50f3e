"""One game in which a person takes a seat."""

from __future__ import annotations

import contextlib
import functools
import inspect
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.compile.policies import place_of
from sim._engine.config import PolicySpec
from sim._engine.faults import game_error_context
from sim._engine.kernel import loop
from sim._engine.python.asking import consulted, legal_answers
from sim._engine.python.piles import PlainPile, shown_piles
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import Step, play_plainly
from sim._engine.python.secrets import unredealt_fields
from sim._engine.python.tables import copy_table
from sim._engine.python.turns import Turn, asked_now, stream_words
from sim._engine.python.viewpoint import Viewpoint
from sim._errors import GameError, InputError
from sim._formatting import format_value
from sim._input.scenario import Scenario
from sim._model.lineup import Lineup
from sim._studies.context import StudyContext
from sim._studies.hint import Adviser
from sim._studies.menu import Menu
from sim._studies.replay import tell_ending
from sim.kit._answers import Answers
from sim.kit._policy import Random

_HELP = "Answer with an option's number or name. You can also type hint, table or quit."
_MOST_MISTAKES = 100  # in a row, as from a pipe that never ends
_WIDTH = 79
_MOST_NUMBERS = 200  # of one field


class Left(BaseException):
    """The person has quit, or their input has ended."""


def with_person(scenario: Scenario, seat: int) -> Scenario:
    """The policies sit in the other seats, in order. `random` holds the person's place, and is never asked."""
    with game_error_context():
        questions = Build(scenario.game).questions.values() if Random not in scenario.game.policies else ()
    for question in (each for each in questions if not each.legal_answers):
        raise GameError(
            f"{place_of(question.asked)}: to offer you options, {question.name} needs its legal answers. End it with a"
            " line such as `return yes_no()`, `return one_of(3)` or `return span(0, 10)`."
        )
    seats = scenario.config(players=scenario.players[:1]).seats
    if len(scenario.players) > max(1, seats - 1):
        raise InputError(f"--policy gives the other players, and one seat is yours: give at most {max(1, seats - 1)}")
    if seat >= seats:
        raise InputError(f"--seat: {seat + 1} is not allowed; give 1 to {seats}")
    others = Lineup(scenario.players, seats - 1).by_seat
    return replace(scenario, players=(*others[:seat], PolicySpec(Random, {}, "you"), *others[seat:]), fixed_seats=True)


class Sitting:
    """`read` gives the next line that the person types, or None at the end of their input."""

    def __init__(
        self, context: StudyContext, seat: int, index: int, tell: Callable[[str], None], read: Callable[[], str | None]
    ) -> None:
        self._context, self._build, self._game = context, context.build, context.scenario.game
        self._seat, self._index, self._tell, self._read = seat, index, tell, read
        self._config = context.scenario.config()
        if not self._build.questions:
            raise InputError(f"{self._game.name} has no decisions, so there is nothing to play; `sim replay` shows it")
        self._view = Viewpoint(self._build, seat, unredealt_fields(self._game, self._config.rules))
        self._answers: list[Any] = []
        self._explained: set[str] = set()
        self._unshown: list[tuple[str, bool]] = []  # this turn's lines, and whether a rival had sealed an answer
        self._withheld: list[str] = []
        self._has_sealed = False
        self._turn: Turn

    def play(self) -> None:
        context, game = self._context, self._game
        context.seat_players(self._config)
        with game_error_context():
            outcome = play_plainly(
                self._build,
                self._config,
                context.scenario.seed,
                self._index,
                hear=lambda text: self._unshown.extend((line, self._has_sealed) for line in str(text).splitlines()),
                watch=self._watch,
                dress=self._sit_down,
                around=self._around,
            )
        if self._withheld:
            self._tell(f"\nKept from you during the game, by {game.round_name}:")
            self._tell("\n".join(self._withheld))
        tell_ending(self._build.about, outcome, self._index, self._tell)

    def _watch(self, g: PlainStruct, moment: int) -> None:
        if moment == loop.ROUND_BEGINS:
            self._tell(f"\n{self._game.round_name.capitalize()} {g.round}")

    @contextlib.contextmanager
    def _around(self, g: PlainStruct, step: Step) -> Iterator[None]:
        self._turn, self._has_sealed = Turn(self._build, step, copy_table(self._build, g)), False
        yield
        self._show_lines(g)
        self._withheld += [f"  {g.round}: {line}" for line, _ in self._unshown]
        self._unshown.clear()

    def _show_lines(self, g: PlainStruct) -> None:
        """A line that is held back is judged again as the turn goes on."""
        is_sealing = self._view.is_sealing(self._turn)
        due = [line for line, is_after_seal in self._unshown if not (is_sealing and is_after_seal)]
        telling = set() if g.over else self._view.telling(self._turn, g, due)
        shown = [line for line in due if line not in telling]
        for line in shown:
            self._tell(f"  {line}")
        self._unshown = [each for at, each in enumerate(self._unshown) if at >= len(due) or each[0] in telling]

    def _sit_down(self, g: PlainStruct) -> None:
        build, ask, streams = self._build, g._ask, stream_words(self._build)
        self._tell(f"{self._game.name}, game {self._index} of seed {self._context.scenario.seed}")
        for seat, (name, player) in enumerate(zip(g.names, self._config.players, strict=True)):
            self._tell(f"You are {name}." if seat == self._seat else f"{name} plays {player.label}.")
        self._tell(_HELP)
        self._turn = Turn(build, lambda table: None, g)

        def count_draws(at: int, is_write: bool) -> None:
            if is_write and at in streams:
                self._turn.draws.append(at)

        def asked(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
            turn, question = self._turn, build.questions[decision]
            waiting = turn.waiting = asked_now(build, g, decision, seat, details)
            self._view.note_question(turn, g, details)
            if seat == self._seat:
                legal = legal_answers(question, g, seat, details)
                assert legal
                answer = consulted(
                    build, question, g, seat, details, legal, int(self._ask(g, decision, details, legal))
                )
            else:
                answer = ask(decision, seat, details)
                self._has_sealed |= question.sealed
                if not build.narrates and not self._view.has_secrets:
                    self._tell(f"  {g.names[seat]}, {decision}: {question.answer_name(g, seat, answer)}")
            turn.answered.append(waiting._replace(answer=answer))
            turn.waiting = None
            self._answers.append(answer)
            return answer

        g._memory.spy, g.__dict__["_ask"] = count_draws, asked

    def _ask(self, g: PlainStruct, decision: str, details: tuple[Any, ...], legal: Answers) -> Any:
        question = self._build.questions[decision]
        menu = Menu(legal, functools.partial(question.answer_name, g, self._seat))
        for answer in menu.only_answers:
            return answer
        self._show_lines(g)
        if not self._build.narrates:
            self._show_table(g)
        else:
            hands = [name for name, pile in self._game._piles.items() if pile._seen_by == "owner"]
            for name in hands:
                self._paragraph(f"Your {name}: {getattr(g, name)[self._seat]}")
        names = list(inspect.signature(question.asked).parameters)[2:]
        told = ", ".join(f"{name}={_in_words(detail)}" for name, detail in zip(names, details, strict=False))
        self._tell(f"Your decision: {decision}" + f" ({told})" * bool(told))
        if decision not in self._explained and question.asked.__doc__:
            self._paragraph(question.asked.__doc__)
        self._explained.add(decision)
        self._tell("\n".join(_packed(menu.items)))
        for _ in range(_MOST_MISTAKES):
            typed = self._next_line()
            command = "" if menu.has_name(typed) else typed.casefold()
            if command in ("quit", "exit"):
                raise Left("You have left the game.")
            try:
                if command == "hint":
                    self._paragraph(f"Hint: {self._adviser.hint(self._answers).advice}")
                elif command == "table":
                    self._show_table(g)
                elif command in ("help", "?"):
                    self._paragraph(f"{question.asked.__doc__ or ''} {_HELP}")
                else:
                    return menu.answer(typed)
            except InputError as error:
                self._paragraph(f"{'No hint: ' * (command == 'hint')}{error}")
        raise InputError(f"{_MOST_MISTAKES} lines in a row gave no answer to {decision}")

    def _next_line(self) -> str:
        while (line := self._read()) is not None:
            if line.strip():
                return line.strip()
        raise Left("The input has ended, so the game stops here.")

    @functools.cached_property
    def _adviser(self) -> Adviser:
        return Adviser(self._context, self._index)

    def _paragraph(self, text: str) -> None:
        self._tell(textwrap.fill(" ".join(text.split()), _WIDTH, initial_indent="  ", subsequent_indent="  "))

    def _show_table(self, g: PlainStruct) -> None:
        (shown, names, own), game = self._view.table(self._turn, g), self._game
        labels = {**game.win_rates_by, **game.teams}
        items = [f"{name}={_in_words(getattr(shown, name), labels.get(name))}" for name in names]
        items += [f"your {name}={_in_words(getattr(shown, name)[self._seat], labels.get(name))}" for name in own]
        items += shown_piles(game, shown, self._seat)
        if items:
            self._tell("\n".join(["The table:", *_packed(items)]))


def _in_words(value: Any, labels: Any = None) -> str:
    if isinstance(value, PlainPile):
        return f"[{value}]"
    if hasattr(value, "__len__") and not isinstance(value, str):
        items = list(value)
        more = ["..."] * (len(items) > _MOST_NUMBERS)
        return f"[{' '.join([*(_in_words(each, labels) for each in items[:_MOST_NUMBERS]), *more])}]"
    value = value.item() if isinstance(value, np.generic) else value
    if labels and 0 <= value < len(labels):
        return str(labels[value])
    return f"{value:g}" if isinstance(value, float) else format_value(value)


def _packed(items: list[str]) -> Iterator[str]:
    """Lines of as many items as fit. Only an item that fills a line is broken."""
    line = ""
    for item in items:
        if line and len(line) + 3 + len(item) > _WIDTH - 2:
            yield textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="    ")
            line = ""
        line += "   " * bool(line) + item
    yield textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="    ")
