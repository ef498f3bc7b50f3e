"""A game's decisions, and the compiled code that puts each to the player in a seat."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from sim._engine.compile import piles
from sim._engine.compile.generated import generated
from sim._engine.compile.layout import Layout
from sim._engine.compile.policies import place_of
from sim._engine.compile.program import reachable
from sim._engine.kernel import questions, views
from sim._engine.thinking.records import CHECKED_REPLAY, REAL, REPLAY
from sim._errors import BrokenRule, GameError
from sim.kit import Game, Policy, _answers, _luck
from sim.kit._policy import Learned, Search, policy_name


@dataclass(frozen=True)
class Question:
    """One decision. `asked` is the function that the rules call."""

    number: int
    asked: FunctionType

    @property
    def name(self) -> str:
        return self.asked.__name__

    @property
    def sealed(self) -> bool:
        return vars(self.asked)["sealed"]

    @property
    def names(self) -> Any:
        return vars(self.asked)["names"]

    @functools.cached_property
    def legal_answers(self) -> FunctionType | None:
        """Its body, if that declares them. Any other body is never run."""
        body = vars(self.asked)["__wrapped__"]
        return body if set(reachable(body)) & set(_answers.DECLARING) else None

    def answer_name(self, g: Any, seat: int, answer: int) -> str:
        """In words. A flag must be given as one."""
        if callable(self.names):
            return str(self.names(g, seat, answer))
        if self.names and 0 <= answer < len(self.names):
            return self.names[answer]
        return (
            ("no", "yes")[answer]
            if isinstance(answer, bool)
            else "none"
            if self.names and answer == -1
            else str(answer)
        )


def require_answers(asked: Iterable[Question], policies: Sequence[type[Policy]]) -> None:
    """Where a policy has no method for a decision, it picks among the legal answers."""
    for question in (each for each in asked if not each.legal_answers):
        for policy in (each for each in policies if not hasattr(each, question.name)):
            raise GameError(
                f"{place_of(question.asked)}: the player {policy_name(policy)} needs the legal answers to"
                f" {question.name}. End that decision with a line such as `return yes_no()`, `return one_of(3)` or"
                " `return span(0, 10)`, or use policies that answer it."
            )


def dispatch(question: Question, policies: Sequence[type[Policy]], layout: Layout, game: Game) -> FunctionType:
    """A chain of `if`s over the policies, so that each answer can be inlined where it is asked."""
    parameters = list(inspect.signature(question.asked).parameters)
    g, seat, *details = parameters
    scope: dict[str, Any] = {f"_{function.__name__}": function for function in _HELPERS}
    scope |= {"_legal_answers": question.legal_answers, "_REAL": REAL}
    scope["_show_piles"] = piles.show_piles(game)
    seen = f"_show_piles(_table, {seat}, 1, _table)" if piles.owners_piles(game) else "_table"
    groups: dict[str, list[int]] = {}
    for number, (policy, view) in enumerate(zip(policies, layout.seat_views, strict=True)):
        answer = "" if thinks(policy) else f"_like(_legal.example, _random_answer(_table._seats[{seat}], _legal))"
        if method := getattr(policy, question.name, None):
            name = next((name for name, other in scope.items() if other is method), f"_answer{number}")
            scope[name] = method
            answer = f"{name}({', '.join([f'_table.{view}[{seat}]', f'_public_view({seen})', *details])})"
            answer = answer if seen == "_table" else f"_show_piles(_table, {seat}, -1, {answer})"
            answer = f"_checked(_legal, _like(_legal.example, {answer}))" if question.legal_answers else answer
        groups.setdefault(answer, []).append(number)
    tests = {answer: " or ".join(f"_policy == {n}" for n in numbers) for answer, numbers in groups.items() if answer}
    lines = [f"_table = _whole_table({g})"]
    if "" in groups and question.sealed and any(pile._seen_by == "owner" for pile in game._piles.values()):
        # In a trial, a rival chooses from a hand that is dealt anew, and keeps that hand until the answer is used.
        scope |= {"_redeal_piles": piles.redeal_piles(game), "_keep_hands": piles.keep_hands(game)}
        lines += [
            "_mind = _mind_of(_table)",
            f"if _mind.mode == _REAL: _mind.sealed_hands |= 1 << {seat}",
            f"elif (_mind.mode == {REPLAY} or _mind.mode == {CHECKED_REPLAY}) and {seat} != _mind.chooser:",
            "    if _mind.redraws and not _mind.redeals_early: _redeal_piles(_table, _mind.chooser, _mind)",
            f"    _keep_hands(_table, {seat})",
        ]
    if question.legal_answers:
        lines.append(f"_legal = _legal_answers({', '.join(['_table', seat, *details])})")
    if "" in groups:
        lines += [
            "_mind = _mind_of(_table)",
            f"if _needs_no_thought(_mind, {question.number}, {seat}, _legal):",
            "    return _like(_legal.example, _quick_answer(_table, _mind, _legal))",
            f"_policy, _given = _table._seats[{seat}]._policy if _mind.mode == _REAL else -1, 0",
            *(f"if {test}: _given = _whole({answer})" for answer, test in tests.items()),
            "_mind.detail_count = 0",
            *(f"_note_detail(_mind, {detail})" for detail in details),
            f"_is_answered = {' or '.join(tests.values()) or False}",
            f"return _like(_legal.example, _consult(_table, {question.number}, {seat}, _legal, _is_answered, _given))",
        ]
    else:
        lines.append(f"_policy = _table._seats[{seat}]._policy")
        lines += [f"if {test}: return {answer}" for answer, test in list(tests.items())[:-1]]
        lines.append(f"return {list(tests)[-1]}")
    function = generated(f"{question.name}({', '.join(parameters)})", lines, scope)
    function.__defaults__ = inspect.unwrap(question.asked).__defaults__
    return function


def thinks(policy: type[Policy]) -> bool:
    """Whether it chooses through `thinking/`."""
    return issubclass(policy, Search | Learned)


def checked(legal: _answers.Answers, answer: Any) -> Any:
    if not _answers.allows(legal, answer):
        raise BrokenRule("a policy gave an answer that is not legal")
    return answer


_HELPERS = (
    *(views.whole_table, views.public_view, views.mind_of, _answers.random_answer, _answers.like, _luck.whole, checked),
    *(questions.needs_no_thought, questions.quick_answer, questions.note_detail, questions.consult),
)
