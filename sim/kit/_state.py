"""What a game keeps on its table."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sim._errors import GameError
from sim.kit._luck import pick, whole

MAX_WORDS = 1_000_000


class Table:
    """The `g` that a game's functions receive: its state, with `g.rules`, `g.board` and `g.count`."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...


class Field:
    """A whole number, a fraction or a flag, as `start` is; with `sizes`, a row or grid of them.

    A size is a number, or the name of a rule such as "players". No policy may read a `hidden` field.
    """

    def __init__(self, start: int | float | bool, *sizes: int | str, hidden: bool = False) -> None:
        if not isinstance(start, int | float):
            raise GameError(f'a Field starts as one number or flag, not {start!r}; a row is Field(0, "players")')
        if isinstance(start, int) and not -(2**63) <= start < 2**63:
            raise GameError("a Field's first value must fit 64 bits: up to about 9.2e18")
        if not all(isinstance(size, str) or (type(size) is int and size > 0) for size in sizes):
            raise GameError(f"a Field's sizes are whole numbers above 0 or names of rules, not {sizes!r}")
        self.start = start
        self.sizes = sizes
        self.hidden = hidden

    if TYPE_CHECKING:

        def __get__(self, policy: object, owner: type) -> Any: ...

        def __set__(self, policy: object, value: Any) -> None: ...


class Luck:
    """A source of chance of its own. Variants that use it more or less often still share all other dice."""


class Deck:
    """A shuffled deck with a discard pile. Cards are whole numbers from 0; `room` is the most that it can hold."""

    size: int
    discards: int
    _cards: Any
    _pile: Any

    def __init__(self, cards: Iterable[int] = (), *, room: int = 0) -> None:
        most = MAX_WORDS // 2  # the deck and its discard pile each need the room
        start: tuple[Any, ...] = tuple(itertools.islice(cards, most + 1)) if isinstance(cards, Iterable) else (None,)
        if not all(isinstance(card, numbers.Integral) and 0 <= int(card) < 2**63 for card in start):
            raise GameError("a Deck's cards are whole numbers from 0, such as Deck([0, 0, 1, 2]) or Deck(range(52))")
        if not isinstance(room, numbers.Integral) or not 0 <= room <= most or len(start) > most:
            raise GameError(f"a Deck has room for at most {most:,} cards, and room= is a whole number up to that")
        self._start: tuple[int, ...] = tuple(map(int, start))
        self._room: int = max(int(room), len(start))
        if not self._room:
            raise GameError("a Deck needs cards, or room= for those that `prepare` will add")

    def draw(self) -> int:
        """Take a card. An empty deck is first refilled from the discards; with none there either, the result is -1."""
        if self.size == 0:
            self.reshuffle()
            if self.size == 0:
                return -1
        # Drawing at random is as good as shuffling first, and leaves no order for a policy to peek at.
        index = pick(self, self.size)
        card = self._cards[index]
        self.size -= 1
        self._cards[index] = self._cards[self.size]
        return card

    def discard(self, card: int) -> None:
        """Put a card on the discard pile."""
        if whole(card) < 0:
            raise ValueError("cards count from 0, so this is no card; an empty deck's draw() gives -1")
        if self.discards == len(self._pile):
            raise ValueError("the discard pile is full; give the Deck more room=")
        self._pile[self.discards] = card
        self.discards += 1

    def add(self, card: int, copies: int = 1) -> None:
        """Shuffle copies of a card into the deck."""
        if whole(card) < 0:
            raise ValueError("cards count from 0, so this is no card; an empty deck's draw() gives -1")
        if not 0 <= whole(copies) <= len(self._cards) - self.size:
            raise ValueError("the copies must be 0 or more, and fit in the deck; for more, give the Deck more room=")
        for _ in range(copies):
            self._cards[self.size] = card
            self.size += 1

    def reshuffle(self) -> None:
        """Shuffle the discards back into the deck."""
        for index in range(self.discards):
            self.add(self._pile[index], 1)
        self.discards = 0
