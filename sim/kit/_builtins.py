"""Built-in functions as compiled play has them."""

from typing import Any


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110  # numba has no `any` or `all` of its own
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _sum(items: Any, start: Any = 0) -> Any:
    total = start
    for item in items:  # numba's own `sum` would overflow in silence
        total = total + item
    return total


BUILTINS = {"any": _any, "all": _all, "sum": _sum}
