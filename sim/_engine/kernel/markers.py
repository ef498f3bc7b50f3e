"""How the engine's own functions ask to be compiled. All others get every check and reference counts.

A module that sets `UNCHECKED = True` sizes its arrays itself, and they outlive its functions. So its functions are
compiled without bounds checks, reference counts or overflow checks.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

Marked = TypeVar("Marked", bound=Callable[..., Any])


class Markers(NamedTuple):
    unchecked: bool = False
    vectorized: bool = False
    never_inlined: bool = False


def vectorized(function: Marked) -> Marked:
    """Optimise it apart from the game, whose short loops gain nothing from vector instructions."""
    vars(function)["is_vectorized"] = True
    return function


def never_inlined(function: Marked) -> Marked:
    """So that it and its caller do not compete for the processor's registers."""
    vars(function)["is_never_inlined"] = True
    return function


def markers_of(function: FunctionType) -> Markers:
    scope = function.__globals__
    is_ours = str(scope.get("__name__")).startswith("sim._engine.")
    marks = (vars(function).get(name, False) for name in ("is_vectorized", "is_never_inlined"))
    return Markers(is_ours and scope.get("UNCHECKED", False), *marks)
