"""Plain Python's and numpy's arithmetic, with the checks that compiled play has."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sim._engine.errors import LIMIT, NOT_A_NUMBER, OVERFLOW, ArithmeticFault

_GROWING = (np.add, np.subtract, np.multiply, np.power, np.square, np.matmul, np.floor_divide, np.remainder)
_NEARLY_INFINITE = 1e150


def strictly(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, stopping where numpy would only warn of a result that is infinite or no number."""

    def stop(problem: str, flag: int) -> None:
        raise ArithmeticFault(NOT_A_NUMBER if "invalid" in problem else OVERFLOW)

    # numpy counts the wrapping of np.uint64 as an overflow, and that is allowed.
    return np.errstate(invalid="call", divide="call", call=stop)(function)


def check_fraction(value: Any, before: float) -> None:
    """Python passes infinity and NaN on in silence, so they are caught as they reach the table."""
    if isinstance(value, complex) or (math.isnan(value) and not math.isnan(before)):
        raise ArithmeticFault(NOT_A_NUMBER)
    if math.isinf(value) and _NEARLY_INFINITE < abs(before) < math.inf:
        raise ArithmeticFault(OVERFLOW)


class CheckedArray(np.ndarray):
    """A slice of a row in plain Python. `on_dropped` is called when a fraction is put in whole numbers."""

    on_dropped: Callable[[], None] | None = None

    def __array_finalize__(self, source: Any) -> None:
        self.on_dropped = getattr(source, "on_dropped", None)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        inputs = tuple(map(_unchecked, inputs))
        operation = getattr(ufunc, method)
        with np.errstate(all="ignore"):
            if ufunc in _GROWING and method != "at" and all(np.asarray(each).dtype.kind in "bi" for each in inputs):
                twin = operation(*(np.asarray(each, float) for each in inputs), **(options | {"dtype": None}))
                _check_size(twin, LIMIT)
            result = operation(*inputs, **options, **({"out": tuple(map(_unchecked, out))} if out else {}))
        if np.asarray(result).dtype.kind == "f":
            _check_size(result, math.inf if all(np.isfinite(each).all() for each in inputs) else math.nan)
        return out[0] if out else result.view(CheckedArray) if isinstance(result, np.ndarray) else result

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.generic) else item  # Python's own numbers never wrap round

    def __setitem__(self, index: Any, value: Any) -> None:
        given = np.asarray(value)
        if given.dtype.kind == "c":
            raise ArithmeticFault(NOT_A_NUMBER)
        if given.dtype.kind == "f" and self.dtype.kind == "i":
            _check_size(given, LIMIT)
            if self.on_dropped and (given != np.trunc(given)).any():
                self.on_dropped()
        super().__setitem__(index, value)


def _unchecked(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, CheckedArray) else value


def _check_size(values: Any, limit: float) -> None:
    if np.isnan(values).any():
        raise ArithmeticFault(NOT_A_NUMBER)
    if (np.abs(values) >= limit).any():
        raise ArithmeticFault(OVERFLOW)
