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


def vectorized(function: Marked) -> Marked:
    """Optimise it apart from the game, whose short loops gain nothing from vector instructions."""
    vars(function)["is_vectorized"] = True
    return function


def markers_of(function: FunctionType) -> Markers:
    scope = function.__globals__
    is_ours = str(scope.get("__name__")).startswith("sim._engine.")
    return Markers(is_ours and scope.get("UNCHECKED", False), vars(function).get("is_vectorized", False))
