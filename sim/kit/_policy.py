"""Players: the questions that a game asks, and the classes that answer them."""

from __future__ import annotations

import copy
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from sim._errors import GameError, error_context
from sim.kit._rule import Rule
from sim.kit._state import Field

Question = TypeVar("Question", bound=Callable[..., Any])


class Policy:
    """A way to play. The docstring says how, each `Rule` is a parameter and each `Field` its memory for one game.

    For a decision `holds(g, seat, points)` it has a method `holds(self, g, points)`. `self.seat` is where it sits, and
    `self` is its own source of luck. `BossRush` is called `boss_rush` on the command line.
    """

    seat: int

    def __init_subclass__(cls) -> None:
        # `at = 25` in a subclass is a new default for the parameter; any other plain number is memory.
        for name, value in list(vars(cls).items()):
            inherited = getattr(super(cls, cls), name, None)
            if isinstance(inherited, Rule) and not isinstance(value, Rule):
                rule = copy.copy(inherited)
                with error_context(f"{cls.__name__}.{name}"):
                    rule.default = inherited._parse(value)
                setattr(cls, name, rule)
            elif isinstance(value, int | float) and not name.startswith("__"):
                setattr(cls, name, Field(value))


def decision(question: Question) -> Question:
    """Mark `question(g, seat, ...)` as one that the policy in `seat` answers. Its body is only a docstring."""

    if not inspect.isfunction(question) or question.__code__.co_argcount < 2:
        raise GameError("a decision is a function of g and seat, as in: @decision def bids(g, seat, lot)")
    signature = inspect.signature(question)

    @functools.wraps(question)
    def ask(*given: Any, **named: Any) -> Any:
        if named or len(given) != len(signature.parameters):
            bound = signature.bind(*given, **named)
            bound.apply_defaults()
            given = bound.args
        return given[0]._ask(question.__name__, given[1], given[2:])

    ask.is_decision = True  # type: ignore[attr-defined]
    return cast(Question, ask)


def policy_name(policy: type[Policy]) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", policy.__name__).lower()


def policy_about(policy: type[Policy]) -> str:
    return " ".join((policy.__doc__ or "").split())


def attributes_of(policy: type, kind: Any) -> dict[str, Any]:
    """A class's attributes of one type, inherited ones first."""
    found = {name: value for base in reversed(policy.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in found.items() if isinstance(value, kind) and not name.startswith("__")}


def parameters(policy: type[Policy]) -> dict[str, Rule]:
    return attributes_of(policy, Rule)


def is_decision(value: object) -> bool:
    return inspect.isfunction(value) and hasattr(value, "is_decision")
