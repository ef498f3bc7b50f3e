"""Where each field of a game lies in its table, which is one flat array of 64-bit words.

Compiled play and plain Python both read the table through this layout, so either can take over from the other.
"""

from __future__ import annotations

import functools
import math
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

from sim._engine.compile.stocks import counted_by, has_own_decks
from sim._errors import GameError
from sim.kit import Deck, Field, Game, Luck, Pile, Policy, Rule
from sim.kit._policy import attributes_of, parameters
from sim.kit._state import MAX_WORDS


@dataclass(frozen=True)
class Size:
    """One dimension of a row: its room, and the word that holds its length if a rule sets that."""

    room: int
    length_at: int | None = None
    rule: str = ""
    least: int = 0


@dataclass(frozen=True)
class FieldLayout:
    """One field. `kind` is int, float, bool, choice, text (which compiled code cannot read) or part.

    A column of cards may also be word, tags or numbers.
    """

    kind: str
    at: int = 0
    sizes: tuple[Size, ...] = ()
    fixed: bool = False
    choices: tuple[str, ...] = ()
    part: Struct | None = None
    start: Any = 0
    span: tuple[int, int] | None = None  # of a whole number that was checked before play
    hidden: bool = False  # from policies
    width: int = 1  # the words of one item that is no part
    points_to: str = ""  # if it is an address: words or floats

    @property
    def item_words(self) -> int:
        return self.part.words if self.part else self.width

    @property
    def words(self) -> int:
        return self.item_words * math.prod(size.room for size in self.sizes)


@dataclass(eq=False)
class Struct:
    """The table, or a piece of it with fields of its own: the rules, a deck, a seat. Offsets count from its start."""

    label: str
    slots: dict[str, FieldLayout] = field(default_factory=dict)
    methods: dict[str, Any] = field(default_factory=dict)
    words: int = 0
    changing_words: int | None = None  # those that a new game resets, if not all
    journal_at: int = 0  # if compiled play lists its writes: so many words after the table's start
    mind_at: int = 0  # and then, the word of the table that holds the address of the players' mind
    readers: dict[str, str] = field(default_factory=dict)  # of a pile's `_listed` and `_counted`: all, owner or nobody

    def add(self, name: str, slot: FieldLayout) -> None:
        self.slots[name] = replace(slot, at=self.words)
        self.words += slot.words

    @property
    def has_secrets(self) -> bool:
        return any(slot.hidden for slot in self.slots.values())

    def secret(self, name: str) -> str:
        """Why a policy may not touch this field of the table; empty if it may."""
        if name == "_luck":
            return "draws the table's dice; a policy draws from `self`, as in roll(self)"
        if name.startswith("_") or self.slots[name].hidden:
            remedy = "let the game pass what this player may see to the decision"
            return f"reads {self.label}.{name}, which is hidden; {remedy}"
        return ""

    def pile_secret(self, name: str) -> str:
        """Why no policy may use this method or view of a pile; empty if one may."""
        name = {"count": "_counted", "top": "_listed"}.get(name, name)
        if name not in self.readers:
            return f"uses {name} on {self.label}, but may only look at a pile"
        if self.readers[name] == "nobody":
            allowed = "len(...)" if self.readers["_counted"] == "nobody" else "len(...), count(card) and `in`"
            return f"looks into {self.label}, which is face down; it may use {allowed}"
        return ""

    def add_struct(self, name: str, part: Struct, *sizes: Size) -> None:
        self.add(name, FieldLayout("part", sizes=sizes, part=part))


@dataclass(frozen=True)
class Layout:
    table: Struct
    seat_views: tuple[str, ...]  # for each policy, the slot that shows the seats as that policy sees itself
    streams: tuple[str, ...]  # the fields that are sources of chance

    def stream_words(self, name: str) -> range:
        """A row of piles has a stream for each seat."""
        slot = self.table.slots[name]
        return range(slot.at, slot.at + slot.words, slot.item_words)


def lay_out(
    game: Game, policies: Sequence[type[Policy]], decisions: Sequence[str], cards: Struct | None, has_minds: bool
) -> Layout:
    """The rules come first, then the board and the cards; all that changes in play follows in one piece."""
    table = Struct("g")
    rules = Struct("g.rules")
    for name, rule in game.rules.items():
        rules.add(name, _rule_slot(rule))
    rules.slots["_round_limit"] = rules.slots[game._limit_rule]
    table.add_struct("rules", rules)

    def sizes_from(origin: int | None) -> Callable[[int | str], Size]:
        def size(given: int | str) -> Size:
            if isinstance(given, int):
                return Size(given)
            if given not in game.rules or game.rules[given]._kind != "int" or game.rules[given].range[0] < 0:
                raise GameError(f"a Field's size '{given}' must name a whole-number rule that is never below 0")
            least, most = game.rules[given].range
            room = max(1, int(most))
            return Size(room, None if origin is None else rules.slots[given].at - origin, given, int(least))

        return size

    board = Struct("g.board")
    for name, declared in game.board.items():
        board.add(name, replace(_field_slot(declared, sizes_from(table.words)), fixed=True))
    table.add_struct("board", board)
    if cards:
        table.add_struct("cards", cards)
    if has_minds:
        table.add("_mind", FieldLayout("int", fixed=True))
    fixed_words = table.words

    size = sizes_from(0)
    own = {"round": Field(0), "over": Field(False), "out": Field(False, "players"), "_won": Field(False, "players")}
    own |= {"_standing": Field(0.0, "players")} if has_minds else {}
    if has_minds and has_own_decks(game._piles):
        own["_owned"] = Field(0, "players", game._kinds_of_card)
    for name, kept in {"_luck": Field(0), "_first_seat": Field(0), "_lost": Field(False), **own, **game.state}.items():
        table.add(name, _pile_slot(name, game, size) if isinstance(kept, Pile) else _state_slot(name, kept, size))
    counters = Struct("g.count")
    for name in game.counters:
        by = game._counter_rows.get(name)
        sizes = () if by is None else (sizes_from(table.words)(by if by == "players" else len(by)),)
        counters.add(name, FieldLayout("int", sizes=sizes))
    table.add_struct("count", counters)
    views = _add_seats(table, policies, decisions, size("players"), sizes_from(None))
    table.changing_words = table.words - fixed_words
    if table.words > MAX_WORDS:
        raise GameError(f"the state holds {table.words:,} numbers at the largest rules; the limit is {MAX_WORDS:,}")
    if has_minds:
        _keep_journal(table, 1 << (table.words + 8).bit_length(), table.slots["_mind"].at)
    unshuffled = {name for name, pile in game._piles.items() if pile._seen_by != "nobody"}
    streams = (name for name, kept in game.state.items() if not isinstance(kept, Field) and name not in unshuffled)
    return Layout(table, views, tuple(streams))


def _keep_journal(part: Struct, journal_at: int, mind_at: int) -> None:
    part.journal_at, part.mind_at = journal_at, mind_at
    for slot in part.slots.values():
        if slot.part:
            _keep_journal(slot.part, journal_at, mind_at)


@functools.cache
def record_struct(record: type) -> Struct:
    """The layout of one of `thinking/records.py`."""
    part = Struct(record.__name__)
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        kind, *sizes = getattr(hint, "__metadata__", (hint,))
        is_address = isinstance(kind, str)
        slot = FieldLayout("int", points_to=kind) if is_address else FieldLayout(kind.__name__)
        part.add(name, replace(slot, sizes=tuple(map(Size, sizes))))
    return part


def _rule_slot(rule: Rule) -> FieldLayout:
    if rule._kind == "list":
        return FieldLayout("int", sizes=(Size(rule._length),), fixed=True)
    span = (int(rule.range[0]), int(rule.range[1])) if rule._kind == "int" else None
    return FieldLayout(rule._kind, fixed=True, choices=rule.choices, span=span)


def _field_slot(declared: Field, size: Callable[[int | str], Size]) -> FieldLayout:
    kind = "bool" if isinstance(declared.start, bool) else "int" if isinstance(declared.start, int) else "float"
    return FieldLayout(
        kind, sizes=tuple(size(given) for given in declared.sizes), start=declared.start, hidden=declared.hidden
    )


def _state_slot(name: str, kept: Field | Deck | Luck, size: Callable[[int | str], Size]) -> FieldLayout:
    if isinstance(kept, Field):
        return _field_slot(kept, size)
    part = Struct(f"g.{name}")
    part.add("_luck", FieldLayout("int"))
    if isinstance(kept, Deck):
        room = (Size(kept._room),)
        part.add("size", FieldLayout("int", start=len(kept._start)))
        part.add("discards", FieldLayout("int"))
        part.add("_cards", FieldLayout("int", sizes=room, start=kept._start + (0,) * (kept._room - len(kept._start))))
        part.add("_pile", FieldLayout("int", sizes=room))
        part.methods = attributes_of(Deck, FunctionType)
    return FieldLayout("part", part=part, hidden=True)


def _pile_slot(name: str, game: Game, size: Callable[[int | str], Size]) -> FieldLayout:
    pile = game._piles[name]
    is_face_down = pile._seen_by == "nobody"
    part = Struct(f"g.{name}", readers={"_listed": pile._seen_by, "_counted": counted_by(game._piles)[name]})
    part.add("_luck", FieldLayout("int"))
    part.add("_size", FieldLayout("int", span=(0, pile._room)))
    for word in ("_held", "_loose", "_lookers", "_kept", "_shown"):
        part.add(word, FieldLayout("int"))
    part.add("_counts", FieldLayout("int", sizes=(Size(game._kinds_of_card),), hidden=True))
    part.add("_cards", FieldLayout("int", sizes=(Size(pile._room),), hidden=True))
    part.methods = {key: each for key, each in vars(Pile).items() if isinstance(each, FunctionType) and key[1] != "_"}
    part.methods |= {"_is_face_down": _yes, "top": Pile._look} if is_face_down else {"_is_face_down": _no}
    return FieldLayout("part", sizes=(size("players"),) * pile._per_player, part=part)


def _yes(pile: Any) -> bool:
    return True


def _no(pile: Any) -> bool:
    return False


def _add_seats(
    table: Struct,
    policies: Sequence[type[Policy]],
    decisions: Sequence[str],
    players: Size,
    size: Callable[[int | str], Size],
) -> tuple[str, ...]:
    """Seats are one row that each policy reads its own way. Policies that read it alike share compiled code."""
    parts = {"_seats": _seat_struct({}, {})}
    views = []
    for policy in policies:
        slots = {name: _rule_slot(rule) for name, rule in parameters(policy).items()}
        slots |= {name: _field_slot(kept, size) for name, kept in attributes_of(policy, Field).items()}
        if "seat" in slots:
            raise GameError(f"{policy.__name__}: the name 'seat' is taken by the engine; choose another")
        methods = attributes_of(policy, FunctionType)
        called = {name for method in methods.values() for name in method.__code__.co_names}
        helpers = {name: method for name, method in methods.items() if name not in decisions or name in called}
        part = _seat_struct(slots, helpers)
        alike = (name for name, other in parts.items() if (other.slots, other.methods) == (part.slots, part.methods))
        views.append(next(alike, f"_seats{len(parts)}"))
        parts.setdefault(views[-1], part)
    words = max(part.words for part in parts.values())
    for name, part in parts.items():
        part.words = words
        table.slots[name] = FieldLayout("part", table.words, (players,), part=part)
    table.words += words * players.room
    return tuple(views)


def _seat_struct(slots: Mapping[str, FieldLayout], helpers: dict[str, Any]) -> Struct:
    part = Struct("self", methods=helpers)
    for name in ("_luck", "_policy", "_entry", "seat"):
        part.add(name, FieldLayout("int"))
    for name, slot in slots.items():
        part.add(name, slot)
    return part
