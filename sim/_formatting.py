"""Values as commands take them and messages give them. Reports use it too, so it imports nothing of ours."""

from __future__ import annotations

import math
import re
import shlex
import sys
from collections.abc import Iterable, Mapping


def format_value(value: object) -> str:
    """A rule's value as `--set` takes it."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(format_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def format_rules(rules: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={format_value(value)}" for name, value in rules.items())


def shell_line(words: Iterable[str]) -> str:
    """A command as this system's shell takes it. On Windows, both cmd.exe and PowerShell read it."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w+=:./\\-]+", word) else _double_quoted(word) for word in words)


def _double_quoted(word: str) -> str:
    # A program halves the backslashes before a quote, and takes two quotes for one.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def round_up(games: float) -> int:
    """To two leading digits."""
    unit = 10 ** max(0, len(str(int(games))) - 2)
    return math.ceil(games / unit) * unit


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
