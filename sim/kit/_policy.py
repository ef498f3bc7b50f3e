"""Players: the questions that a game asks, and the classes that answer them."""

from __future__ import annotations

import copy
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, ParamSpec, overload

from sim._errors import GameError, error_context
from sim.kit._rule import Rule
from sim.kit._state import MAX_COUNTED, Field, distinct_names

Asked = ParamSpec("Asked")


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


class Unscripted(Policy):
    """The base of the players that need only each decision's legal answers."""


class Random(Unscripted):
    """Gives any legal answer, each as likely."""


class Search(Unscripted):
    """Looks ahead from the rules alone, by trying each answer many times."""

    effort = Rule(200, "trials for one decision", range=(2, 1_000_000), plausible=(20, 2000))


class Learned(Unscripted):
    """Has taught itself the game by playing against itself."""

    effort = Rule(100, "training, in percent of the usual amount", range=(1, 10_000), plausible=(10, 400))
    seed = Rule(0, "another number gives a separately trained player", range=(0, 1_000_000))
    adapts = Rule(False, "it also trains against the other players at its table")


@overload
def decision(question: Callable[Asked, Any]) -> Callable[Asked, Any]: ...
@overload
def decision(*, names: Any = None, sealed: bool = False) -> Callable[[Callable[Asked, Any]], Callable[Asked, Any]]: ...


def decision(question: Any = None, *, names: Any = None, sealed: bool = False) -> Any:
    """Mark `question(g, seat, ...)` as one that the player in `seat` answers. Its body returns the legal answers.

    `names` says what the answers 0, 1, ... are called: a list, or a function of g, seat and the answer.
    Rivals do not learn a `sealed` answer until the turn or round returns.
    """
    if not isinstance(sealed, bool):
        raise GameError("a decision's sealed= is True or False")
    if names is not None and not callable(names):
        names = distinct_names(
            names, "a decision's names= is a function of g, seat and answer, or", '["fold", "call"]', MAX_COUNTED
        )
    if question is None:
        return functools.partial(decision, names=names, sealed=sealed)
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

    vars(ask).update(is_decision=True, names=names, sealed=sealed)
    return ask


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
