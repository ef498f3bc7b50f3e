"""Everything that a game or a policy is written with. `docs/kit.md` is the reference."""

from sim._errors import InputError
from sim.kit._bits import bit_count, lowest_bit, nth_bit
from sim.kit._game import Game, Texts
from sim.kit._luck import best_by_lot, between, chance, fraction, pick, roll, shuffle, weighted
from sim.kit._play import finish, knock_out, require, say, win
from sim.kit._policy import Policy, decision
from sim.kit._position import Entry
from sim.kit._rule import Rule
from sim.kit._state import Deck, Field, Luck, Table

__all__ = [
    "Deck",
    "Entry",
    "Field",
    "Game",
    "InputError",
    "Luck",
    "Policy",
    "Rule",
    "Table",
    "Texts",
    "best_by_lot",
    "between",
    "bit_count",
    "chance",
    "decision",
    "finish",
    "fraction",
    "knock_out",
    "lowest_bit",
    "nth_bit",
    "pick",
    "require",
    "roll",
    "say",
    "shuffle",
    "weighted",
    "win",
]
