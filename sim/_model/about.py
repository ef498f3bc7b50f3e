"""What results keep of a game, so that a report can explain them without the game at hand."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from sim._model.cards import StoredCards


class AboutRule(msgspec.Struct):
    about: str
    assumed: bool
    default: Any


class About(msgspec.Struct, kw_only=True, omit_defaults=True):
    game: str
    caveat: str
    round_name: str
    rules: dict[str, AboutRule]
    policies: dict[str, str]  # what each label's policy does
    counters: dict[str, str]
    groups: dict[str, list[str]]  # the game's `win_rates_by`
    counter_rows: dict[str, list[str] | Literal["players"]] = {}  # each one's `by`
    teams: list[str] = []
    cooperative: bool = False
    can_lose: bool = False  # it calls `lose`
    has_scores: bool = False
    aim: Literal["win", "score"] = "win"
    tracks: list[str] = []
    has_standing: bool = True
    has_decisions: bool = True
    cards: StoredCards | None = None

    def is_cooperative(self, seats: int) -> bool:
        return self.cooperative or seats == 1
