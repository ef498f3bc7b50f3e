"""One function that calls whichever of several a card names."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from sim._errors import GameError
from sim.kit._bytecode import returns_none


def check_effects(functions: Sequence[Any]) -> list[str]:
    """The arguments that they all take."""
    if not functions or not all(inspect.isfunction(each) and each.__name__.isidentifier() for each in functions):
        raise GameError("effects takes functions made with def, as in CARDS.effects(attack, draw_two)")
    arguments = list(inspect.signature(functions[0]).parameters)
    for each in functions:
        if list(inspect.signature(each).parameters) != arguments or "card" not in arguments[1:]:
            raise GameError(
                "all effects take the same arguments, with g first and one called card:"
                f" write def {each.__name__}(g, seat, card)"
            )
    return arguments


def dispatcher(column: str, functions: Sequence[Any], words: Sequence[str]) -> Callable[..., Any]:
    """A chain of `if`s over the column, so that each effect can be inlined. `words` has each function's word."""
    arguments = check_effects(functions)
    given = ", ".join(arguments)
    lines = [f"def effect({given}):", f"    _named = {arguments[0]}.cards.{column}[card]"]
    lines += [f"    if _named == {word!r}: return _effect{at}({given})" for at, word in enumerate(words)]
    lines += ["    return 0"] * any(map(_returns_value, functions))
    scope: dict[str, Any] = {f"_effect{at}": each for at, each in enumerate(functions)} | {"__name__": __name__}
    exec(compile("\n".join(lines), "<engine: effects>", "exec"), scope)
    return scope["effect"]


def _returns_value(function: Callable[..., Any]) -> bool:
    return False in returns_none(function.__code__)
