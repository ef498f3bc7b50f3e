"""A game's decisions, and the compiled code that puts each to the player in a seat."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from sim._engine.compile.generated import generated
from sim._engine.compile.layout import Layout
from sim._engine.compile.policies import place_of
from sim._engine.compile.program import reachable
from sim._engine.kernel import views
from sim._errors import BrokenRule, GameError
from sim.kit import Policy, _answers
from sim.kit._policy import policy_name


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


def require_answers(questions: Iterable[Question], policies: Sequence[type[Policy]]) -> None:
    """Where a policy has no method for a decision, it picks among the legal answers."""
    for question in (each for each in questions if not each.legal_answers):
        for policy in (each for each in policies if not hasattr(each, question.name)):
            raise GameError(
                f"{place_of(question.asked)}: the player {policy_name(policy)} needs the legal answers to"
                f" {question.name}. End that decision with a line such as `return yes_no()`, `return one_of(3)` or"
                " `return span(0, 10)`, or use policies that answer it."
            )


def dispatch(question: Question, policies: Sequence[type[Policy]], layout: Layout) -> FunctionType:
    """A chain of `if`s over the policies, so that each answer can be inlined where it is asked."""
    parameters = list(inspect.signature(question.asked).parameters)
    g, seat, *details = parameters
    groups: dict[tuple[FunctionType | None, str], list[int]] = {}
    for number, (policy, view) in enumerate(zip(policies, layout.seat_views, strict=True)):
        groups.setdefault((getattr(policy, question.name, None), view), []).append(number)
    scope: dict[str, Any] = {
        "_whole_table": views.whole_table,
        "_public_view": views.public_view,
        "_legal_answers": question.legal_answers,
        "_random_answer": _answers.random_answer,
        "_like": _answers.like,
        "_checked": _checked,
    }
    lines = [f"_table = _whole_table({g})", f"_policy = _table._seats[{seat}]._policy"]
    if question.legal_answers:
        lines.append(f"_legal = _legal_answers({', '.join(['_table', seat, *details])})")
    for at, ((method, view), numbers) in enumerate(groups.items(), 1):
        scope[f"_answer{at}"] = method
        answer = f"_answer{at}({', '.join([f'_table.{view}[{seat}]', '_public_view(_table)', *details])})"
        if method is None:
            answer = f"_like(_legal.example, _random_answer(_table._seats[{seat}], _legal))"
        elif question.legal_answers:
            answer = f"_checked(_legal, _like(_legal.example, {answer}))"
        test = f"if {' or '.join(f'_policy == {n}' for n in numbers)}: " if at < len(groups) else ""
        lines.append(f"{test}return {answer}")
    function = generated(f"{question.name}({', '.join(parameters)})", lines, scope)
    function.__defaults__ = inspect.unwrap(question.asked).__defaults__
    return function


def _checked(legal: _answers.Answers, answer: Any) -> Any:
    if not _answers.allows(legal, answer):
        raise BrokenRule("a policy gave an answer that is not legal")
    return answer
