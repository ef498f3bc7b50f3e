"""What the compiler found wrong. It goes on past a function that fails, so that one run can tell of several."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Iterable, Sequence
from itertools import takewhile
from types import CodeType, FrameType
from typing import NamedTuple

# What numba is told in place of the type of such a function. It then goes on with all that does not need that type.
CALLEE_FAILED = "a function that this one calls did not compile"
_MAY_FOLLOW = re.compile(rf"{CALLEE_FAILED}|\bnone\b|undefined")


class Fault(NamedTuple):
    """The first error in one function."""

    compiling: CodeType
    error: Exception
    titles: tuple[str, ...]  # of the functions that led there
    places: tuple[tuple[str, int], ...] = ()  # the files and lines that led there


class CompileFailure(BaseException):
    """Carries faults past numba's handlers, which would bury them."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(faults)


def own_error(error: BaseException) -> Exception | None:
    """Of a function that calls one which failed: its first error that cannot be for want of that one's result."""
    every: Sequence[Exception] = getattr(error, "every_error", ())
    return next((each for each in every if not _MAY_FOLLOW.search(str(each))), None)


def being_typed(frames: Iterable[tuple[FrameType, int]]) -> tuple[tuple[str, int], ...]:
    """numba's frames know which calls it was typing, even where an error does not."""
    owners = (frame.f_locals.get("self") for frame, _ in frames)
    return tuple((loc.filename, loc.line) for each in owners if (loc := getattr(each, "loc", None)) and loc.line)


def being_typed_since(outer: CodeType) -> tuple[tuple[str, int], ...]:
    return being_typed(takewhile(lambda at: at[0].f_code is not outer, traceback.walk_stack(sys._getframe())))[::-1]
