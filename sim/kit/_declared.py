"""Reads a table that is declared as a class into the dicts that a `Game` holds."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sim._errors import GameError
from sim.kit._policy import attributes_of
from sim.kit._state import State

Item = TypeVar("Item")

# Each part of a `State`, and the argument of `Game` that it stands for.
PARTS = {"rules": "rules", "board": "board", "count": "counters"}


class Declared(Generic[Item]):
    """For type checkers: an argument that is given as a dict or a class, and is read back as a dict."""

    if TYPE_CHECKING:

        def __get__(self, game: object, owner: type) -> Mapping[str, Item]: ...

        def __set__(self, game: object, value: Mapping[str, Any] | type) -> None: ...


def declarations(holder: object) -> dict[str, Any]:
    """What a class, or an object's class, declares, in order."""
    declaring = holder if isinstance(holder, type) else type(holder)
    found = attributes_of(declaring, object)
    for base in declaring.__mro__:
        for name in inspect.get_annotations(base):
            if base is not State and name not in found:
                example = f"{name} = {name.title()}()" if name in PARTS else "cash = Field(0)"
                raise GameError(f"{base.__name__}.{name} has a type but no value; declare it with =, as in {example}")
    return found


def part_of(state: type, name: str, part: object) -> dict[str, Any]:
    if not isinstance(part, type) and type(part).__module__.startswith(("builtins", "sim.kit.")):
        raise GameError(f"{state.__name__}.{name} is for a class of your own, as in {name} = {name.title()}()")
    return declarations(part)
