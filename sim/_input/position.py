"""A position to start from: TOML for any game, or a game's own texts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim._errors import BrokenRule, GameError, InputError, error_context, lookup, normalize_name
from sim._input.text import parse_toml
from sim._reading import read_text
from sim.kit import Deck, Entry, Field, Game, Table, Texts
from sim.kit._piles import numbered
from sim.kit._rule import checked_values


@dataclass(frozen=True)
class Position:
    """A position file once read. `rules` are those that it fixes; the rest is checked when it is placed."""

    source: str
    rules: dict[str, Any]
    table: dict[str, Any]
    seats: list[dict[str, Any]]
    notes: dict[str, Any] = field(default_factory=dict)


def read_position(game: Game, path: Path) -> Position:
    with error_context(path):
        return parse_position(game, read_text(path), str(path), is_toml=path.suffix.lower() == ".toml")


def parse_position(game: Game, text: str, source: str, *, is_toml: bool) -> Position:
    if is_toml or not game.texts or re.search(r"^\s*\[\[", text, re.MULTILINE):
        document, notes = parse_toml(text), {}
    else:
        document = game.texts.read_state(text)
        notes = document.pop("notes", {})
    top = Entry(document)
    named, rules, seats = top.get("game", game.name), top._take("rules") or {}, top._take("seat")
    if normalize_name(named) != normalize_name(game.name):
        raise InputError(f"this is a position of {named!r}, not of {game.name!r}")
    if not isinstance(rules, dict):
        raise InputError("rules must be a table: [rules]")
    if not isinstance(seats, list) or not seats or not all(isinstance(seat, dict) for seat in seats):
        raise InputError("a position needs one [[seat]] table for each player")
    with error_context("[rules]"):
        rules = game._checked_rules(rules)
    if rules.get("players", len(seats)) != len(seats):
        raise InputError(f"[rules] has players = {rules['players']}, but there are {len(seats)} [[seat]] tables")
    with error_context("the number of seats"):
        rules |= checked_values(game.rules, {"players": len(seats)}, "rule")
    return Position(source, rules, document, seats, notes)


def place(game: Game, position: Position, g: Table, next_round: int | None = None) -> None:
    """Write the position onto a prepared table, and refuse it unless the game's invariants hold."""
    with error_context(position.source):
        if g.rules.players != len(position.seats):
            raise InputError(f"the position has {len(position.seats)} seats, but the rule players is {g.rules.players}")
        top = Entry(position.table)
        for key in ("game", "rules", "seat"):
            top._take(key)
        seats = [Entry(seat, f"seat {number}: ") for number, seat in enumerate(position.seats, 1)]
        g.notes.update(position.notes)
        if next_round:
            g.notes["round_given"] = True
        _place_turn(game, g, top, seats, next_round)
        _place_piles(game, g, top, seats)
        try:
            if game.position:
                game.position(g, top, seats)
            else:
                _place_fields(game, g, top, seats)
            for entry in (top, *seats):
                entry._refuse_unread()
            if game.invariants:
                game.invariants(g)
        except BrokenRule as error:
            raise InputError(str(error) or "the game's invariants do not hold") from None


def texts_of(game: Game, option: str) -> Texts:
    if game.texts is None:
        raise InputError(f"{option} is for games that are played by post, and {game.name} is not")
    return game.texts


def _place_turn(game: Game, g: Table, top: Entry, seats: Sequence[Entry], next_round: int | None) -> None:
    for seat, entry in enumerate(seats):
        g.names[seat] = entry.get("name", "") or g.names[seat]
        g.out[seat] = entry.get("out", False)
    if len({normalize_name(name) for name in g.names}) < len(seats):
        raise InputError("two seats have one name")
    if len(seats) - sum(g.out) < min(2, len(seats)):
        raise InputError("the game is over already: fewer than two players are in it")

    key = game.round_name if normalize_name(game.round_name) in top._values else "round"
    written = top.get(key, 1, range=(1, 10**7))
    g.round = (next_round or written) - 1
    if g.round >= g.rules._round_limit:
        limit = f"{game._limit_rule}={g.rules._round_limit}"
        raise InputError(f"the next {game.round_name} would be {g.round + 1}, but the game ends at {limit}")
    if game.turn:
        mover = top._take("to_move")
        if isinstance(mover, str) and not mover.strip().isdigit():
            with error_context("to_move"):
                g._first_seat = g.names.index(lookup(mover, g.names, "player"))
        else:
            g._first_seat = top.get("to_move", 1, range=(1, len(seats))) - 1
        if mover is not None and g.out[g._first_seat]:
            raise InputError(f"to_move: {g.names[g._first_seat]} is out of the game")


def _place_fields(game: Game, g: Table, top: Entry, seats: Sequence[Entry]) -> None:
    """Without a `position` hook, the keys are the state's own fields; those sized by `players` go under each seat."""
    for name, kept in game.state.items():
        if isinstance(kept, Deck):
            _place_deck(getattr(g, name), name, top)
        elif isinstance(kept, Field) and not kept.sizes:
            setattr(g, name, top.get(name, getattr(g, name)))
        elif isinstance(kept, Field) and kept.sizes[0] == "players":
            row = getattr(g, name)
            for seat, entry in enumerate(seats):
                if len(kept.sizes) == 1:
                    row[seat] = entry.get(name, row[seat])
                else:
                    _place_row(row[seat], name, kept, entry)
        elif isinstance(kept, Field):
            _place_row(getattr(g, name), name, kept, top)


def _place_row(row: Any, name: str, kept: Field, entry: Entry) -> None:
    def fill(row: Any, values: Any) -> None:
        if not isinstance(values, list) or len(values) != len(row):
            raise entry.error(f"{name}: give a list of {len(row)} items")
        for index, value in enumerate(values):
            if hasattr(row[index], "__len__"):
                fill(row[index], value)
            else:
                row[index] = Entry({name: value}, entry._place).get(name, kept.start)

    given = entry._take(name)
    if given is not None:
        fill(row, given)


def _place_deck(deck: Any, name: str, top: Entry) -> None:
    cards = top.get(name, list(deck._cards)[: deck.size], range=(0, 2**53))
    discards = top.get(f"{name}_discards", [], range=(0, 2**53))
    if len(cards) + len(discards) > len(deck._cards):
        raise top.error(f"{name}: the deck and its discards hold at most {len(deck._cards)} cards")
    deck.size = deck.discards = 0
    for card in cards:
        deck.add(card)
    for card in discards:
        deck.discard(card)


def _place_piles(game: Game, g: Table, top: Entry, seats: Sequence[Entry]) -> None:
    """A pile that is not listed has its starting cards, less those that are listed elsewhere: a seat's own go first."""
    taken: Counter[int] = Counter()
    for seat, entry in enumerate(seats):
        own = {name: getattr(g, name)[seat] for name, pile in game._piles.items() if pile._per_player}
        taken += _fill_piles(game, own, entry, Counter())
    _fill_piles(
        game, {name: getattr(g, name) for name, pile in game._piles.items() if not pile._per_player}, top, taken
    )


def _fill_piles(game: Game, piles: dict[str, Any], entry: Entry, taken: Counter[int]) -> Counter[int]:
    """Gives the listed cards that none of these piles started with."""
    given = {name: entry._take(name) for name in piles}
    for name, listed in given.items():
        if listed is not None:
            with error_context(f"{entry._place}{name}"):
                if not isinstance(listed, list | dict):
                    raise InputError("give a list of cards in [ ], or each card's copies in { }")
                try:
                    cards = numbered(listed, game.cards, game._kinds_of_card)
                except GameError as error:
                    raise InputError(str(error)) from None
                taken.update(cards)
                taken.subtract(piles[name])
                piles[name]._fill(cards)
                piles[name]._loose *= piles[name]._is_face_down()
    for pile in (piles[name] for name in piles if given[name] is None):
        for card in pile:
            if taken[card] > 0:
                pile.remove(card)
                taken[card] -= 1
    return +taken
