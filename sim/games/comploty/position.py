"""A position file's keys, and what must hold of any table between two turns."""

from collections import Counter
from collections.abc import Sequence

from sim.games.comploty.table import (
    BANK,
    DEFENCE,
    NONE,
    POSITIONS,
    Comploty,
    add_weapons,
    book_value,
    hand_over,
    set_cells,
    set_mortgaged,
)
from sim.kit import Entry, bit, has, require

# Above all that the longest game can bring, and far enough below 64 bits for any play that follows.
MOST_CASH = 10**12
MOST_ABILITIES = 10**6


def read_position(g: Comploty, table: Entry, seats: Sequence[Entry]) -> None:
    for seat, entry in enumerate(seats):
        g.cash[seat] = entry.get("cash", 0 if g.out[seat] else g.rules.start_cash, range=(0, MOST_CASH))
        g.abilities[seat] = entry.get("abilities", 0, range=(0, MOST_ABILITIES))
        _read_whereabouts(g, seat, entry)
        _read_property(g, seat, entry)
        for key, first in (("attacks", 0), ("defences", DEFENCE)):
            for kind, count in Counter(entry.get(key, [], range=(1, g.rules.weapon_kinds))).items():
                add_weapons(g, seat, first + kind - 1, count)


def _read_whereabouts(g: Comploty, seat: int, entry: Entry) -> None:
    captor = g.captor[seat] = entry.get("captor", NONE + 1, range=(1, g.rules.players)) - 1
    g.served[seat] = entry.get("served", 0, range=(0, 20))
    g.harsh[seat] = entry.get("harsh", False)
    usual = NONE if g.out[seat] else g.board.hq[seat if captor == NONE else captor]
    g.at[seat] = entry.get("field", usual + 1, range=(1, g.board.size)) - 1


def _read_property(g: Comploty, seat: int, entry: Entry) -> None:
    owned, mortgaged, cells = (entry.get(key, [], range=(1, POSITIONS)) for key in ("positions", "mortgaged", "cells"))
    for number in owned:
        if g.owner[number - 1] != BANK:
            raise entry.error(f"positions: {number} is listed already, for {g.names[g.owner[number - 1]]}")
        hand_over(g, number - 1, seat)
    for key, numbers in (("mortgaged", mortgaged), ("cells", cells)):
        for number in numbers:
            if number not in owned:
                raise entry.error(f"{key}: {number} is not among this seat's positions")
    for number, count in Counter(mortgaged).items():
        if count > 1:
            raise entry.error(f"mortgaged: {number} is listed twice")
        set_mortgaged(g, number - 1, True)
    for number, count in Counter(cells).items():
        set_cells(g, number - 1, count)


def invariants(g: Comploty) -> None:
    owners = list(g.owner)
    for number, owner in enumerate(owners):
        _check_position(g, number, owner)
    for seat in range(g.rules.players):
        _check_belongings(g, seat, [number for number, owner in enumerate(owners) if owner == seat])
        _check_whereabouts(g, seat)
    require(g.over or sum(g.out) < g.rules.players - 1, "the game is over when one player is left")


def _check_position(g: Comploty, number: int, owner: int) -> None:
    name, cells, most = f"position {number + 1}", g.cells[number], g.rules.cells_max
    mortgaged = has(g.mortgaged, number)
    require(BANK <= owner < g.rules.players, f"{name} belongs to no seat at the table")
    require(0 <= cells <= most, f"{name} has {cells} cells, but cells_max is {most}")
    require(owner != BANK or not (cells or mortgaged), f"{name} has no owner, so it can have no cells or mortgage")
    require(not (cells and mortgaged), f"{name} is mortgaged, so it can have no cells")
    marked = has(g.with_cells, number), has(g.built_up, number)
    require(marked == (cells > 0, cells == most), f"with_cells or built_up is wrong about {name}")


def _check_belongings(g: Comploty, seat: int, owned: list[int]) -> None:
    name, hand, kinds = g.names[seat], list(g.hands[seat]), g.rules.weapon_kinds
    require(min(g.cash[seat], g.abilities[seat], *hand) >= 0, f"{name} has less than no cash, abilities or weapons")
    require(not any(hand[kinds:DEFENCE] + hand[DEFENCE + kinds :]), f"{name} has a weapon of a kind above {kinds}")
    require(
        not g.out[seat] or not (g.cash[seat] or g.abilities[seat] or owned or any(hand)),
        f"{name} is out, so can have no cash, positions, weapons or abilities",
    )
    require(g.owned[seat] == sum(map(bit, owned)), f"owned is wrong about {name}")
    require(g.assets[seat] == sum(book_value(g, number) for number in owned), f"assets is wrong about {name}")
    held = g.weapons_held[seat], g.attacks_held[seat]
    require(held == (sum(hand), sum(hand[:DEFENCE])), f"weapons_held or attacks_held is wrong about {name}")


def _check_whereabouts(g: Comploty, seat: int) -> None:
    name, captor, served = g.names[seat], g.captor[seat], g.served[seat]
    if g.out[seat]:
        require(g.at[seat] == NONE and captor == NONE, f"{name} is out, so has no field and no captor")
    else:
        require(0 <= g.at[seat] < g.board.size, f"{name} must stand on a field from 1 to {g.board.size}")
    if captor == NONE:
        require(served == 0 and not g.harsh[seat], f"{name} has no captor, so served and harsh do not apply")
        return
    require(captor != seat and not g.out[captor], f"{name}'s captor must be a rival who is still in the game")
    chamber = g.board.hq[captor]
    require(g.at[seat] == chamber, f"{name} is a prisoner, so stands on field {chamber + 1}, {g.names[captor]}'s HQ")
    rule = "harsh_rounds" if g.harsh[seat] else "torture_max"
    term = getattr(g.rules, rule)
    require(0 <= served < term, f"{name} has served {served} turns, but with {rule}={term} it can be 0 to {term - 1}")
