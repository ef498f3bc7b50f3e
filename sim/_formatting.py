"""Values as commands take them and messages give them. Reports use it too, so it imports nothing of ours."""

from __future__ import annotations

import math
from collections.abc import Mapping


def format_value(value: object) -> str:
    """A rule's value as `--set` takes it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(format_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def format_rules(rules: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={format_value(value)}" for name, value in rules.items())


def round_up(games: float) -> int:
    """To two leading digits."""
    unit = 10 ** max(0, len(str(int(games))) - 2)
    return math.ceil(games / unit) * unit


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
