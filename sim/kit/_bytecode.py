"""What a function's bytecode says, on every supported Python."""

from __future__ import annotations

import dis
import itertools
from types import CodeType


def returns_none(code: CodeType) -> set[bool]:
    """For the ways out of a function: whether each gives a plain None."""
    steps = list(dis.get_instructions(code))
    ends = {step.offset for step in steps if step.opname == "RETURN_VALUE"}
    return {
        # Which instruction loads a constant differs between versions; how `dis` shows None does not.
        step.argrepr == "None"
        if step.opname == "RETURN_CONST"
        else "CONST" in before.opname and before.argrepr == "None"
        for before, step in itertools.pairwise(steps)
        if step.opname in ("RETURN_VALUE", "RETURN_CONST") or (step.opname == "JUMP_FORWARD" and step.argval in ends)
    }
