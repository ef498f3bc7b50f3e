"""What results keep of a game, so that a report can explain them without the game at hand."""

from __future__ import annotations

from typing import Any

import msgspec


class AboutRule(msgspec.Struct):
    about: str
    assumed: bool
    default: Any


class About(msgspec.Struct, kw_only=True):
    game: str
    caveat: str = ""
    round_name: str
    rules: dict[str, AboutRule]
    policies: dict[str, str]  # what each label's policy does
    counters: dict[str, str]
    groups: dict[str, list[str]]  # the game's `win_rates_by`
