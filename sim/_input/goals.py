"""What `tune` aims at: `length=30`, `seat_gap<=0.02`, and `:2` after either for twice the weight."""

from __future__ import annotations

import re
from collections.abc import Iterable

from sim._errors import InputError, normalize_name, shown
from sim._model.studies.tune import Goal
from sim.kit._rule import exact_number, number_hint

_FORM = "write length=30, seat_gap<=0.02 or length>=20, and :2 after it for twice the weight"


def read_goal(given: object) -> Goal:
    """From a number, or the text that follows the measure's name."""
    found = re.fullmatch(r"\s*(<=?|>=?|=?)([^:]*)(?::(.*))?", str(given), re.DOTALL)
    assert found
    target, weight = exact_number(found[2]), exact_number(found[3] or 1)
    if target is None or weight is None or not 0 < weight <= 10**6 or abs(target) > 10**30:
        hint = number_hint(found[2]) or number_hint(found[3])
        raise InputError(f"{shown(given)} is not allowed; {f'give a number{hint}' if hint else _FORM}")
    return Goal(found[1].rstrip("=") + "=", float(target), float(weight))


def split_goals(texts: Iterable[str]) -> dict[str, str]:
    goals: dict[str, str] = {}
    for text in texts:
        found = re.fullmatch(r"([^<>=]+)([<>=].*)", str(text), re.DOTALL)
        if not found:
            raise InputError(f"{shown(text)} is not allowed; {_FORM}")
        if normalize_name(found[1]) in goals:
            raise InputError(f"{found[1]} is given twice; give it once")
        goals[normalize_name(found[1])] = found[2]
    return goals
