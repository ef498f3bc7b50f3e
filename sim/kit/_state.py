"""What a game keeps on its table."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, overload

from sim._errors import GameError, normalize_name
from sim.kit._luck import pick, whole

MAX_WORDS = 1_000_000
MAX_COUNTED = 5000


Value = TypeVar("Value")
Number = TypeVar("Number", bool, int, float)

if TYPE_CHECKING:
    _Unchecked = Any

    class Row(Protocol[Value]):
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Value]: ...
        def count(self, value: Value) -> int: ...
        def index(self, value: Value) -> int: ...
        @overload
        def __getitem__(self, index: int) -> Value: ...
        @overload
        def __getitem__(self, index: slice) -> Any: ...
        @overload
        def __setitem__(self, index: int, value: Value) -> None: ...
        @overload
        def __setitem__(self, index: slice, value: Any) -> None: ...

    class Grid(Protocol[Value]):
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Row[Value]]: ...
        @overload
        def __getitem__(self, index: int) -> Row[Value]: ...
        @overload
        def __getitem__(self, index: tuple[int, int]) -> Value: ...
        @overload
        def __getitem__(self, index: slice | tuple[slice, int | slice] | tuple[int, slice]) -> Any: ...
        @overload
        def __setitem__(self, index: tuple[int, int], value: Value) -> None: ...
        @overload
        def __setitem__(self, index: slice | tuple[slice, int | slice] | tuple[int, slice], value: Any) -> None: ...

else:
    _Unchecked = object


class Table(_Unchecked):
    """The `g` of any game: its state, with `g.rules`, `g.board` and `g.count`. A type checker lets any name pass."""

    __slots__ = ()


class State:
    """The base of a class that declares a game's table, so that an editor and a type checker know each name in `g`.

    Its attributes are `Field`s, `Pile`s, `Deck`s and `Luck`s. `rules`, `board` and `count` are each an object of a
    plain class, whose attributes are `Rule`s, `Field`s and `Counter`s.
    """

    rules: Any
    board: Any
    cards: Any
    count: Any
    round: int
    over: bool
    out: Row[bool]
    names: list[str]
    notes: Any
    _won: Row[bool]
    _lost: bool
    _side: Any
    _has_rivals: Any


def distinct_names(given: Any, what: str, example: str, most: int) -> tuple[str, ...]:
    """Names that stay apart as parts of a measure's name."""
    names = (
        tuple(itertools.islice(given, most + 1)) if isinstance(given, Iterable) and not isinstance(given, str) else ()
    )
    are_texts = all(isinstance(name, str) and name.strip() for name in names)
    if not 0 < len(names) <= most or not are_texts or len(set(map(normalize_name, names))) < len(names):
        raise GameError(f"{what} a list of up to {most:,} different names, such as {example}")
    return names


class Counter(Generic[Value]):
    """A whole number that play adds to, and that becomes a measure. `about` says what it counts: "trains robbed".

    With `by`, it is a row of them: one for each name in that list, or with "players" one for each seat.
    """

    @overload
    def __init__(self: Counter[int], about: str) -> None: ...
    @overload
    def __init__(self: Counter[Row[int]], about: str, *, by: Iterable[str]) -> None: ...

    def __init__(self, about: str, *, by: Iterable[str] | None = None) -> None:
        if by is not None and by != "players":
            by = distinct_names(by, 'a Counter\'s by= is "players", or', '["mill", "farm"]', MAX_COUNTED)
        self.by = by
        if not isinstance(about, str):
            raise GameError(f'a Counter is given what it counts, as in Counter("trains robbed"), not {about!r}')
        self.about = about

    if TYPE_CHECKING:

        def __get__(self, holder: object, owner: type) -> Value: ...

        def __set__(self, holder: object, value: Value) -> None: ...


class Field(Generic[Value]):
    """A whole number, a fraction or a flag, as `start` is; with `sizes`, a row or grid of them.

    A size is a number, or the name of a rule such as "players". No policy may read a `hidden` field.
    """

    @overload
    def __init__(self: Field[Number], start: Number, *, hidden: bool = False) -> None: ...
    @overload
    def __init__(self: Field[Row[Number]], start: Number, size: int | str, /, *, hidden: bool = False) -> None: ...
    @overload
    def __init__(
        self: Field[Grid[Number]], start: Number, rows: int | str, columns: int | str, /, *, hidden: bool = False
    ) -> None: ...
    @overload
    def __init__(self: Field[Any], start: float, *sizes: int | str, hidden: bool = False) -> None: ...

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

        def __get__(self, holder: object, owner: type) -> Value: ...

        def __set__(self, holder: object, value: Value) -> None: ...


class Luck:
    """A source of chance of its own. Variants that use it more or less often still share all other dice.

    No player sees what a `hidden` one draws, so a player that looks ahead draws this turn's results anew.
    """

    hidden = False

    def __init__(self, *, hidden: bool = False) -> None:
        self.hidden = hidden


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
