"""Piles of cards. The methods run compiled and as plain Python; `_engine/compile/layout.py` lays out their words."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from sim._errors import GameError, InputError, lookup, shown
from sim.kit._cards.cards import Cards
from sim.kit._luck import pick, whole

if TYPE_CHECKING:
    from sim.kit._state import Row

MOST_ROOM = 20_000
MOST_KINDS = 5000
KINDS_IN_A_SET = 63
_SHORT = 8  # cards, for which a pass without branches beats a search
_TABLES_ROOM, _PLAYERS_ROOM = 1000, 200

EMPTY = "the pile is empty; check it first, as in `if len(pile):`"
FULL = "the pile is full; give the Pile more room="
LACKING = "the card is not in the pile; check it first, as in `if card in pile:`"
NO_CARD = "the game has no such card; check for -1, which is none"
NEGATIVE = "a number of cards is below 0"
NOT_FACE_DOWN = (
    'only a pile that is seen_by="nobody" is shuffled. Move the cards there first;'
    " or for any card of this one, write pile[pick(g, len(pile))]"
)
NO_LOOKER = "the pile is face down, so say which seat looks at its top card: top(seat)"
NO_PLACES = "is face down, so its cards have no places; use top(seat), draw() or a loop"
ITSELF = "a pile's cards cannot all move to that same pile"

Value = TypeVar("Value")
Start = Cards | str | Iterable[int | str] | Mapping[Any, int]
SeenBy = Literal["all", "owner", "nobody"]


class Pile(Generic[Value]):
    """A deck, a discard pile, a hand or a market row. `docs/cards.md` describes each argument.

    It starts with `cards`: the game's `Cards`, a column of quantities, a list of cards, or a dict of their copies.
    """

    _size: int
    _cards: Any  # from the bottom
    _counts: Any  # by card
    _held: int  # the cards as a set, if they fit one
    _loose: int  # so many at the bottom keep no order; face down, they are shuffled as they are drawn
    _lookers: int  # the seats that have seen the top card
    _kept: int  # so many at the bottom are left out of a redeal, until a card is taken
    _listed: Any  # `_cards` and `_counts`, for those who may see them
    _counted: Any
    _is_face_down: Any

    @overload
    def __init__(
        self: Pile[Pile[Any]],
        cards: Start = (),
        *,
        per_player: Literal[False] = False,
        seen_by: SeenBy = "all",
        room: int | None = None,
        mixed_with: str | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: Pile[Row[Pile[Any]]],
        cards: Start = (),
        *,
        per_player: Literal[True],
        seen_by: SeenBy = "all",
        room: int | None = None,
        mixed_with: str | None = None,
    ) -> None: ...

    def __init__(
        self,
        cards: Start = (),
        *,
        per_player: bool = False,
        seen_by: SeenBy = "all",
        room: int | None = None,
        mixed_with: str | None = None,
    ) -> None:
        if not isinstance(per_player, bool):
            raise GameError("a Pile's per_player= is True or False")
        if seen_by not in ("all", "owner", "nobody"):
            raise GameError(f'a Pile is seen_by= "all", "owner" or "nobody", not {shown(seen_by)}')
        if seen_by == "owner" and not per_player:
            raise GameError('a Pile that is seen_by="owner" needs per_player=True')
        if room is not None and (type(room) is not int or not 0 < room <= MOST_ROOM):
            raise GameError(f"a Pile's room= is a whole number from 1 to {MOST_ROOM:,}")
        if mixed_with is not None and (not isinstance(mixed_with, str) or seen_by == "all"):
            raise GameError('mixed_with= is for a hidden Pile, and names another, as in mixed_with="deck"')
        if cards == "players" if isinstance(cards, str) else not isinstance(cards, Iterable):
            raise GameError(
                "a Pile is first given the cards that it starts with, as in Pile(CARDS) or Pile([1, 1, 2]);"
                " one for each player is Pile(per_player=True)"
            )
        self._start = cards if isinstance(cards, Cards | str) else _listed(cards)
        self._per_player, self._seen_by, self._mixed_with = per_player, seen_by, mixed_with
        listed = len(self._start) if isinstance(self._start, tuple) else 0
        self._room: int = room or max(listed, _PLAYERS_ROOM if per_player else _TABLES_ROOM)

    if TYPE_CHECKING:

        def __get__(self, holder: object, owner: type) -> Value: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[int]: ...
        def __contains__(self, card: int) -> bool: ...
        def __getitem__(self, place: int) -> int: ...

    def count(self, card: int) -> int:
        """How many copies of a card it has."""
        counts = self._counted
        if not 0 <= whole(card) < len(counts):
            raise ValueError(NO_CARD)
        return counts[card]

    def top(self, seat: int = -1) -> int:
        """The top card, which stays. Of a face-down pile, only `seat` sees it."""
        cards = self._listed
        if len(cards) == 0:
            raise ValueError(EMPTY)
        return cards[len(cards) - 1]

    def draw(self) -> int:
        """Take the top card."""
        at = self._size - 1
        if at < 0:
            raise ValueError(EMPTY)
        card = self._cards[at]
        if at < self._loose:
            self._loose = at
            if self._is_face_down():
                drawn = pick(self, at + 1)
                self._cards[drawn], card = card, self._cards[drawn]
        self._count_out(card)
        return card

    def add(self, card: int, copies: int = 1) -> None:
        """Put a card on top."""
        if not 0 <= whole(card) < len(self._counts):
            raise ValueError(NO_CARD)
        if whole(copies) < 0:
            raise ValueError(NEGATIVE)
        for _ in range(copies):
            self._put(card)

    def remove(self, card: int) -> None:
        """Take this card, wherever it lies. Of several copies, the highest."""
        if self.count(card) == 0:
            raise ValueError(LACKING)
        cards, top = self._cards, self._size - 1
        if top < _SHORT and self._loose == 0:
            above = cards[top]
            is_found = above == card
            for at in range(top - 1, -1, -1):
                here = cards[at]
                cards[at] = here if is_found else above
                is_found |= here == card
                above = here
        else:
            gap = top
            while cards[gap] != card:
                gap -= 1
            if gap < self._loose:
                self._loose -= 1
                cards[gap] = cards[self._loose]
                gap = self._loose
            for at in range(gap, top):
                cards[at] = cards[at + 1]
        self._count_out(card)

    def move(self, card: int, to: Pile[Any]) -> None:
        """Take this card, and put it on top of another pile."""
        self.remove(card)
        to._put(card)

    def deal(self, to: Pile[Any], cards: int = 1) -> None:
        """Draw cards onto another pile, one by one."""
        if whole(cards) < 0:
            raise ValueError(NEGATIVE)
        for _ in range(cards):
            to._put(self.draw())

    def move_all(self, to: Pile[Any]) -> None:
        """Put all the cards on top of another pile, in their order."""
        size = self._size
        if self._is_face_down():
            self._settle()
        for at in range(size):
            card = self._cards[at]
            to._put(card)
            self._counts[card] = 0
        if self._size != size:
            raise ValueError(ITSELF)
        self._size = self._held = self._loose = self._lookers = self._kept = 0

    def shuffle(self) -> None:
        """Shuffle a face-down pile. It starts shuffled."""
        if not self._is_face_down():
            raise ValueError(NOT_FACE_DOWN)
        self._loose, self._lookers = self._size, 0

    def _look(self, seat: int = -1) -> int:
        """`top`, of a face-down pile."""
        if not 0 <= whole(seat) < KINDS_IN_A_SET:
            raise ValueError(NO_LOOKER)
        if self._size == self._loose:
            self._put(self.draw())
        self._lookers |= 1 << seat
        return self._cards[self._size - 1]

    def _settle(self) -> None:
        """Give the loose cards an order."""
        for at in range(1, self._loose):
            other = pick(self, at + 1)
            self._cards[at], self._cards[other] = self._cards[other], self._cards[at]

    def _put(self, card: int) -> None:
        size = self._size
        if size >= len(self._cards):
            raise ValueError(FULL)
        self._cards[size] = card
        self._size = size + 1
        self._tally(card, 1)
        if self._is_face_down():
            self._lookers = 0

    def _count_out(self, card: int) -> None:
        self._size -= 1
        self._tally(card, -1)
        if self._is_face_down():
            self._lookers = 0
        elif self._kept:
            self._kept = 0

    def _tally(self, card: int, change: int) -> None:
        copies = self._counts[card] = self._counts[card] + change
        if len(self._counts) <= KINDS_IN_A_SET and not self._is_face_down():
            member = 1 << (card & KINDS_IN_A_SET)
            self._held = self._held | member if change > 0 or copies else self._held & ~member

    def _exchange(self, at: int, card: int) -> int:
        """Put a card in the place of another, which is returned."""
        old = self._cards[at]
        if old != card:
            self._cards[at] = card
            self._tally(old, -1)
            self._tally(card, 1)
        return old


def _listed(cards: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(cards, Mapping):
        if not all(type(copies) is int and copies >= 0 for copies in cards.values()):
            raise GameError('copies of a card are whole numbers from 0, as in {"Copper": 7, "Estate": 3}')
        cards = (card for card, copies in cards.items() for _ in range(copies))
    listed = tuple(itertools.islice(cards, MOST_ROOM + 1))
    if len(listed) > MOST_ROOM:
        raise GameError(f"a Pile has room for at most {MOST_ROOM:,} cards")
    return listed


def numbered(given: Iterable[Any], cards: Cards | None, kinds: int) -> list[int]:
    """The cards of a list, or of a dict of their copies. Each is given by its name or its number."""
    found = []
    for card in _listed(given):
        if cards and isinstance(card, str):
            card = cards[card]
        if not isinstance(card, numbers.Integral) or isinstance(card, bool) or not 0 <= int(card) < kinds:
            allowed = "its name in quotes" if cards else f"a whole number from 0 to {kinds - 1:,}"
            raise InputError(f"{shown(card)} is no card; give {allowed}")
        found.append(int(card))
    return found


def kinds_of_card(piles: Mapping[str, Pile[Any]], cards: Cards | None) -> int:
    """Without `Cards`, the cards are the numbers up to the highest that a pile starts with."""
    highest = -1
    for name, pile in piles.items():
        try:
            if isinstance(pile._start, tuple):
                highest = max([highest, *numbered(pile._start, cards, len(cards) if cards else MOST_KINDS)])
            elif not cards or (isinstance(pile._start, Cards) and pile._start is not cards):
                raise InputError("it starts with cards of a sheet, so give that sheet as Game(cards=...)")
            elif cards._readable(quantity_column(pile, cards)).kind != "int":
                raise InputError(f"the column {pile._start} must hold whole numbers: the copies of each card")
            if pile._mixed_with is not None:
                lookup(pile._mixed_with, [key for key, each in piles.items() if each._seen_by != "all"], "hidden pile")
        except InputError as error:
            raise GameError(f"the pile {name}: {error}") from None
    if piles and not cards and highest < 0:
        raise GameError("piles need Game(cards=...), or one pile that starts with the cards, as in Pile(range(52))")
    return len(cards) if cards else highest + 1


def quantity_column(pile: Pile[Any], cards: Cards) -> str:
    return cards._column_name(pile._start) if isinstance(pile._start, str) else "count"
