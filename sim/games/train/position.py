"""Positions in TOML, and what must hold of any table between two days."""

import unicodedata
from collections.abc import Sequence

from sim.games.train.rules import MAX_DAYS, MAX_GANG
from sim.games.train.table import NO_CELL, Train, gang, lock_up
from sim.kit import Entry, require

MAX_MONEY = 10**12
MAX_NAME = 60
NAME_RULE = f"a name has a letter or digit, at most {MAX_NAME} characters, none of , ; : | and no [[ in front"


def fit_name(name: str) -> bool:
    """Whether a forum text can carry this name."""
    if len(name) > MAX_NAME or not name.isprintable() or name.startswith("[["):
        return False
    return any(letter.isalnum() for letter in name) and not set(name) & set(",;:|")


def position(g: Train, table: Entry, seats: Sequence[Entry]) -> None:
    for seat, entry in enumerate(seats):
        g.names[seat] = " ".join(unicodedata.normalize("NFC", g.names[seat]).split())
        if not fit_name(g.names[seat]):
            raise entry.error(f"name: {NAME_RULE}")
        g.dollars[seat] = entry.get("dollars", g.rules.start_cash, range=(0, MAX_MONEY))
        g.gold[seat] = entry.get("gold", 0, range=(0, MAX_MONEY))
        g.free[seat] = entry.get("bandits", g.rules.bandits, range=(1, MAX_GANG))
        cells = entry.get("jail", [], range=(1, MAX_DAYS))
        if len(cells) > g.free[seat]:
            raise entry.error(f"jail lists {len(cells)} prisoners, but the whole gang is bandits = {g.free[seat]}")
        for cell in sorted(cells):
            lock_up(g, seat, cell)


def invariants(g: Train) -> None:
    for seat, name in enumerate(g.names):
        require(not g.out[seat], f"{name} cannot be out: everyone plays to the last day")
        require(g.dollars[seat] >= 0 and g.gold[seat] >= 0, f"{name} cannot be in debt")
        require(g.free[seat] >= 0 and g.jailed[seat] >= 0, f"{name} has more prisoners than bandits")
        require(
            1 <= gang(g, seat) <= g.rules.bandits_max,
            f"{name} has {gang(g, seat)} bandits; a gang has 1 to bandits_max={g.rules.bandits_max}",
        )
        days = list(g.jail[seat])
        cells = [day for day in days if day != NO_CELL]
        require(len(cells) == g.jailed[seat] and days == sorted(days), f"{name}'s prisoners do not match the cells")
        for cell in cells:
            require(
                1 <= cell <= g.round,
                f"{name} has a prisoner in the cell of day {cell}, so the next day cannot be day {g.round + 1}",
            )
    freed = g.count.sit_out_releases
    require(freed <= g.count.sit_outs, f"{g.count.sit_outs} sit-outs cannot free {freed} bandits")
