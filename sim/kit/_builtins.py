"""Built-in functions as compiled play has them."""

import math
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

# What `_engine/compile/rewriting.py` puts in place of built-in functions, which numba lacks or has in a slow form.
_HANDFUL = 20


def greatest(items: Any) -> Any:
    found = False
    for item in items:
        if not found:
            found, best = True, item
        elif item > best:
            best = item
    if not found:
        raise ValueError("max() of nothing")
    return best


def least(items: Any) -> Any:
    found = False
    for item in items:
        if not found:
            found, best = True, item
        elif item < best:
            best = item
    if not found:
        raise ValueError("min() of nothing")
    return best


def listed(items: Any) -> list[Any]:
    made = []
    for item in items:
        made.append(item)
    return made


def as_set(items: Any) -> set[Any]:
    return set(items)


def distinct(items: list[Any]) -> int:
    """`len(set(items))`."""
    if len(items) > _HANDFUL:
        in_order(items, False)
    count = 0
    for at in range(len(items)):
        is_new = True
        for before in range(max(0, at - _HANDFUL), at):
            is_new &= items[before] != items[at]
        count += is_new
    return count


def in_order(items: list[Any], reverse: bool) -> list[Any]:
    """Sorts in place: a handful without a branch that the processor could guess wrong, and more by Shell's method."""
    size = len(items)
    if size <= _HANDFUL:
        for at in range(1, size):
            item = items[at]
            for before in range(at):
                other = items[before]
                items[before], item = (item, other) if item < other else (other, item)
            items[at] = item
    else:
        gap = size
        while gap > 1:
            gap = gap * 4 // 9 | 1
            for at in range(gap, size):
                item, to = items[at], at
                while to >= gap and item < items[to - gap]:
                    items[to] = items[to - gap]
                    to -= gap
                items[to] = item
    for at in range(size // 2 if reverse else 0):
        items[at], items[size - 1 - at] = items[size - 1 - at], items[at]
    return items


def in_order_of(items: list[Any], keys: list[Any], reverse: bool) -> list[Any]:
    """Items with equal keys keep their order, also in reverse."""
    ranks, unsorted = [], listed(items)
    for at in range(len(keys)):
        ranks.append((keys[at], -at if reverse else at))
    for at, rank in enumerate(in_order(ranks, reverse)):
        items[at] = unsorted[abs(rank[1])]
    return items


def sort(items: Any) -> None:
    if_list(items, _sort_list, _sort_other)(items)


def _sort_list(items: list[Any]) -> None:
    in_order(items, False)


def _sort_other(items: Any) -> None:
    items.sort()


def if_list(items: Any, then: Any, otherwise: Any) -> Any:
    return then if isinstance(items, list) else otherwise


def keep_last(items: list[Any], wanted: bool) -> None:
    if not wanted:
        items.pop()


def only_read(row: Any) -> Any:
    """The same row, with a promise that nothing is written through it."""
    return row


def _factorial(n: int) -> int:
    if n < 0:
        raise ValueError("factorial() of a negative number")
    product = 1
    for factor in range(2, n + 1):
        product *= factor
    return product


def _comb(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError("comb() of a negative number")
    ways = int(k <= n)
    for chosen in range(1, min(k, n - k) + 1):
        shared = math.gcd(ways, chosen)  # so that no step is larger than the result
        ways = ways // shared * ((n - chosen + 1) // (chosen // shared))
    return ways


def _isqrt(n: int) -> int:
    root = int(math.sqrt(n))
    return root - 1 if root * root > n else root


MATH = {"factorial": _factorial, "comb": _comb, "isqrt": _isqrt}
