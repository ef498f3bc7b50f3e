"""Piles in plain Python, as the rules and as a policy see them. `compile/native/piles.py` is the compiled twin."""

from __future__ import annotations

import functools
import numbers
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from sim._engine.compile.layout import FieldLayout, Struct
from sim._engine.errors import PEEK, Peek
from sim._engine.python.cards import Cells
from sim._engine.python.plain import Memory, PlainStruct
from sim._errors import GameError, InputError
from sim.kit import Game, Table, _piles

_OF_A_CARD = (_piles.LACKING, _piles.NO_CARD)
_OF_A_PILE = (_piles.EMPTY, _piles.FULL, _piles.NOT_FACE_DOWN, _piles.NO_LOOKER, _piles.ITSELF)


def card_name(game: Game, card: Any) -> str:
    return game.cards[int(card)] if game.cards and 0 <= card < len(game.cards) else str(card)


def in_words(game: Game, cards: Iterable[int]) -> str:
    """As "Mill, 3 × Copper", in the order in which each first comes."""
    return ", ".join(f"{copies} × " * (copies > 1) + card_name(game, card) for card, copies in Counter(cards).items())


def _require_room(label: str, cards: int, room: int) -> None:
    if cards > room:
        remedy = f"give the Pile more room=, up to {_piles.MOST_ROOM:,}"
        raise InputError(f"{label} would start with {cards:,} cards, but has room for {room:,}; {remedy}")


class PlainPile(PlainStruct):
    def __init__(self, memory: Memory, slot: FieldLayout, at: int, label: str, game: Game) -> None:
        assert slot.part
        self.__dict__.update(_memory=memory, _part=slot.part, _at=at, _label=label, _game=game)

    def __getattr__(self, name: str) -> Any:
        if name in self._part.methods:
            self.__dict__[name] = functools.partial(self._call, self._part.methods[name])
            return self.__dict__[name]
        if name.startswith("__"):
            raise AttributeError(name)
        return super().__getattr__(name)

    def _call(self, method: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """Compiled play has no texts, so the pile and the card are named here."""
        try:
            return method(self, *arguments, **named)
        except ValueError as error:
            if str(error) in _OF_A_CARD:
                card = card_name(self._game, arguments[0] if arguments else named["card"])
                raise ValueError(f"{self._label}, card {card}: {error}") from None
            if str(error) in _OF_A_PILE:
                raise ValueError(f"{self._label}: {error}") from None
            raise

    @property
    def _listed(self) -> Cells:
        return Cells(self._label, self._size, self._cards.__getitem__)

    @property
    def _counted(self) -> Any:
        return self._counts

    @property
    def _answers(self) -> tuple[int, list[int]]:
        """For `among`: a set of bits and a list, of which one is empty."""
        return self._held, [] if self._held else list(self)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._listed))

    def __contains__(self, card: Any) -> bool:
        if not isinstance(card, numbers.Integral):
            raise TypeError('a card is a whole number; name it at the top of the file: MILL = CARDS["Mill"]')
        return 0 <= int(card) < len(self._counted) and self._counted[card] > 0

    def __getitem__(self, place: int) -> int:
        if self._is_face_down():
            raise TypeError(f"{self._part.label} {_piles.NO_PLACES}")
        return self._listed[place]

    def __repr__(self) -> str:
        """For `say`. The order of a face-down pile is not told."""
        return in_words(self._game, sorted(self) if self._is_face_down() or self._loose else self) or "nothing"

    def _fill(self, cards: list[int]) -> None:
        room = len(self._cards)
        _require_room(self._part.label, len(cards), room)
        counts = Counter(cards)
        self._cards[:] = cards + [0] * (room - len(cards))
        self._counts[:] = 0
        self._size, self._loose, self._held, self._lookers = len(cards), len(cards), 0, 0
        for card, copies in counts.items():
            self._tally(card, copies)


class PublicPile:
    """A pile as a policy sees it."""

    def __init__(self, pile: PlainPile) -> None:
        self.__pile = pile

    def __allowed(self, name: str) -> PlainPile:
        pile = self.__pile
        if secret := pile._part.pile_secret(name):
            raise Peek(secret)
        if pile._part.readers.get(name) == "owner" and not pile._shown:
            raise Peek(f"looks into {pile._label}, {PEEK}")
        return pile

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self.__pile._part.methods and not name.startswith("_"):
            return getattr(self.__pile, name)  # which says that there is none
        return getattr(self.__allowed({"count": "_counted", "top": "_listed"}.get(name, name)), name)

    def __len__(self) -> int:
        return len(self.__pile)

    def __iter__(self) -> Iterator[int]:
        return iter(self.__allowed("_listed"))

    def __contains__(self, card: int) -> bool:
        return card in self.__allowed("_counted")

    def __getitem__(self, place: int) -> int:
        return self.__allowed("_listed")[place]

    def __repr__(self) -> str:
        return repr(self.__allowed("_listed"))


class _EachPlayers(Cells):
    """The rules are written after the table is made, so its length is read when it is needed."""

    def __init__(self, g: Table, label: str, pile: Callable[[int], Any]) -> None:
        self._g, self._label, self._cell = g, label, functools.cache(pile)

    @property
    def _length(self) -> int:  # type: ignore[override]
        return self._g.rules.players

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{self._label} is one pile for each player; write {self._label}[seat].{name}")


def add_piles(game: Game, g: PlainStruct, public: PlainStruct) -> None:
    def add(name: str, slot: FieldLayout) -> None:
        def pile(seat: int) -> PlainPile:
            label = f"g.{name}[{seat}]" if slot.sizes else f"g.{name}"
            return PlainPile(g._memory, slot, slot.at + seat * slot.item_words, label, game)

        for table, view in ((g, pile), (public, lambda seat: PublicPile(pile(seat)))):
            table.__dict__[name] = _EachPlayers(g, f"g.{name}", view) if slot.sizes else view(0)

    for name in game._piles:
        add(name, g._part.slots[name])


def pile_words(slot: FieldLayout, name: str) -> np.ndarray:
    """Where one field of a pile lies in the table: a row for each seat, or one for the table's pile."""
    assert slot.part
    inner = slot.part.slots[name]
    return np.arange(slot.at, slot.at + slot.words, slot.item_words)[:, None] + inner.at + np.arange(inner.words)


def hidden_words(game: Game, table: Struct, seat: int) -> tuple[list[int], list[int]]:
    """Of the hidden piles: the words that `seat` sees, and those of the cards that they do not."""
    seen, unseen = list[int](), list[int]()
    for name, pile in game._piles.items():
        seen += pile_words(table.slots[name], "_size").ravel().tolist()
        for owner, words in enumerate(pile_words(table.slots[name], "_cards") if pile._seen_by != "all" else ()):
            (seen if pile._seen_by == "owner" and owner == seat else unseen).extend(words.tolist())
    return seen, unseen


def shown_piles(game: Game, g: Table, seat: int) -> Iterator[str]:
    """Each pile, as `seat` sees it."""
    for name, declared in game._piles.items():
        for owner, pile in enumerate(piles_called(game, g, name)):
            is_own = declared._per_player and owner == seat
            whose = "your " if is_own else f"{g.names[owner]}'s " * declared._per_player
            is_seen = declared._seen_by == "all" or (is_own and declared._seen_by == "owner")
            yield f"{whose}{name}=[{pile if is_seen or not pile else f'{len(pile)} face down'}]"


def piles_called(game: Game, g: Table, name: str) -> list[PlainPile]:
    return list(getattr(g, name)) if game._piles[name]._per_player else [getattr(g, name)]


def fill_piles(game: Game, g: Table) -> None:
    """With the cards that they start with."""
    for name, declared in game._piles.items():
        if isinstance(declared._start, tuple):
            cards = _piles.numbered(declared._start, game.cards, game._kinds_of_card)
        else:
            assert game.cards
            column = _piles.quantity_column(declared, game.cards)
            copies = list(getattr(g.cards, column))
            if min(copies) < 0:
                cell = f"{game.cards._key(copies.index(min(copies)))}.{column}"
                raise InputError(f"{cell} is {min(copies)}, but it is the card's copies in g.{name}; give 0 or more")
            _require_room(f"g.{name}", sum(copies), declared._room)
            cards = [card for card, count in enumerate(copies) for _ in range(count)]
        for pile in piles_called(game, g, name):
            pile._fill(cards)


def all_cards(game: Game, g: Table) -> Counter[int]:
    words, found = g._memory.words, Counter[int]()
    for pile in (pile for name in game._piles for pile in piles_called(game, g, name)):
        found.update(words[pile._at + pile._part.slots["_cards"].at :][: len(pile)].tolist())
    return found


def require_same_cards(game: Game, g: Table, counted: dict[int, Counter[int]], index: int) -> None:
    """`counted` gets the cards of game `index` as they are first seen."""
    now = all_cards(game, g)
    if now != (before := counted.setdefault(index, now)):
        changes = (("vanished", before - now), ("appeared", now - before))
        told = " and ".join(f"{in_words(game, cards.elements())} {what}" for what, cards in changes if cards)
        raise GameError(
            f"the piles do not keep their cards: in {game.round_name} {g.round}, {told}.\n"
            "After setup, each card that is taken from a pile must be on a pile again when the turn returns."
            " For cards that leave or enter play, declare a pile such as a trash or a supply."
        )
