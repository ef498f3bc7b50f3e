"""The results of a study of what each card and option is worth."""

from __future__ import annotations

from typing import Literal

import msgspec

from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.results import OneTableResult, Positive

# All allow for the many comparisons. An option that "misleads" is one without which its player does better.
Standing = Literal["helps", "misleads", "negligible", "open"]


class OptionWorth(msgspec.Struct, kw_only=True):
    decision: str
    option: str
    taken: Interval
    win_when_taken: Interval | None  # None if nobody took it
    worth: Interval
    verdict: Standing
    games: Positive


class Pair(msgspec.Struct, kw_only=True):
    """`extra` is how much of the first option's worth comes from having the second."""

    decisions: tuple[str, str]
    options: tuple[str, str]
    worth_without: Interval  # of the first, to a player who may not take the second
    extra: Interval
    verdict: Standing
    games: Positive


class Swap(msgspec.Struct, kw_only=True):
    """The game with all copies of a dealt card replaced, less the game as it is."""

    card: str
    swapped_for: str
    changes: dict[str, int]
    differences: dict[str, Interval]
    moved: list[str]  # the measures that changed beyond noise, and enough to matter
    worth: Interval | None  # only where a card can help the whole table
    games: Positive


class WorthResult(OneTableResult, kw_only=True):
    options: list[OptionWorth]  # the most valuable first
    pairs: list[Pair]
    swaps: list[Swap]
    never_offered: list[str]  # options, cards and whole decisions
    unnamed: list[str]  # decisions whose answers have no fixed names
    usual: Interval  # what the player gets when nothing is barred
    comparisons: int
    score_spread: float = 0

    @property
    def aim(self) -> Aim:
        return Aim(self.about, self.players, self.score_spread)
